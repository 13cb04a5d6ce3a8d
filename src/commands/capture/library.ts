// Compiles the library that enters a program, on first use.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { cacheFolder } from '../../core/cache/user-cache.js';
import { InputError } from '../../core/protocol/errors.js';
import { makeFolder, writing } from '../../pipeline/results/folder.js';
import { hashOf } from '../../pipeline/suite/files.js';

const NATIVE = fileURLToPath(new URL('../../../native', import.meta.url));
/** The library's `dlsym` needs the tail calls of `-O2`. `-Bsymbolic` keeps its own calls to itself. */
const FLAGS = ['-O2', '-std=gnu11', '-shared', '-fPIC', '-fvisibility=hidden', '-Wl,-Bsymbolic', '-pthread'];
const OTHER_CACHE = 'name another folder in XDG_CACHE_HOME';

/** The path of the library, in the user's cache. */
export function captureLibrary(): string {
  if (process.platform !== 'linux') throw new InputError('`bench capture` works only on Linux');
  const folder = cacheFolder();
  if (/[\s:]/.test(folder))
    throw new InputError(
      `Linux preloads no library from a path with a space or a colon, such as ${folder}\n  hint: ${OTHER_CACHE}`,
    );
  const files = readdirSync(NATIVE).map((name) => join(NATIVE, name));
  const version = hashOf(...FLAGS, ...files.map((file) => readFileSync(file, 'utf8')));
  const path = join(folder, `capture-${machine()}-${version}.so`);
  if (existsSync(path)) return path;

  writing(folder, () => makeFolder(folder), OTHER_CACHE);
  const [compiler = 'cc', ...given] = split(process.env.CC ?? '');
  const partial = `${path}.${process.pid}`;
  const sources = files.filter((file) => file.endsWith('.c'));
  const { error, status, stderr } = spawnSync(
    compiler,
    [...given, ...FLAGS, ...sources, '-o', partial, '-ldl'],
    {
      encoding: 'utf8',
    },
  );
  if (error)
    throw new InputError(
      `\`bench capture\` needs a C compiler once, and cannot start \`${compiler}\`\n  hint: install gcc or clang, or name one in CC`,
    );
  if (status !== 0) throw new InputError(`\`${compiler}\` cannot build ${path}:\n${stderr.trimEnd()}`);
  renameSync(partial, path);
  return path;
}
