// Compiles a folder of `native/` on first use, into the user's cache.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { split } from 'shlex';
import { InputError } from '../protocol/errors.js';
import { cacheFolder } from './user-cache.js';

const NATIVE = fileURLToPath(new URL('../../../native', import.meta.url));
const COMPILERS = { CC: 'cc', CXX: 'c++' };

export interface NativeBuild {
  /** The folder in `native/`. */
  name: string;
  /** The variable that may name the compiler. */
  variable: keyof typeof COMPILERS;
  /** They follow the sources. */
  flags: string[];
  /** Whether a kept build still works, where that depends on other libraries. */
  works?: (path: string) => boolean;
}

function digestOf(...parts: (string | Buffer)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

function isWhole(path: string): boolean {
  const files = [path, `${path}.sha256`];
  return files.every(existsSync) && digestOf(readFileSync(path)) === readFileSync(`${path}.sha256`, 'utf8');
}

/** Gives the path of the build, or throws an `InputError` with what the compiler said. */
export function buildNative({ name, variable, flags, works }: NativeBuild): string {
  const [compiler = COMPILERS[variable], ...given] = split(process.env[variable] ?? '');
  const files = readdirSync(join(NATIVE, name)).map((file) => join(NATIVE, name, file));
  const version = digestOf(
    [compiler, ...given, ...flags].join(' '),
    ...files.map((file) => readFileSync(file)),
  );
  const folder = cacheFolder();
  const path = join(folder, `${name}-${machine()}-${version.slice(0, 16)}`);
  if (isWhole(path) && (works?.(path) ?? true)) return path;

  mkdirSync(folder, { recursive: true });
  const partial = `${path}.${process.pid}`;
  const sources = files.filter((file) => !file.endsWith('.h'));
  const { error, status, stderr } = spawnSync(compiler, [...given, ...sources, ...flags, '-o', partial], {
    encoding: 'utf8',
  });
  if (error) throw new InputError(`cannot start the compiler \`${compiler}\`, which ${variable} can name`);
  if (status !== 0) throw new InputError(`\`${compiler}\` cannot build ${path}:\n${stderr.trimEnd()}`);
  writeFileSync(`${partial}.sha256`, digestOf(readFileSync(partial)));
  for (const suffix of ['', '.sha256']) renameSync(partial + suffix, path + suffix);
  return path;
}
