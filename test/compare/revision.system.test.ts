// What `--against` copies, what it fetches, and what it leaves behind.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, test, vi } from 'vitest';
import { bench, DEVICE, scratch, start } from '../support/bench.js';
import { git, repository } from '../support/git.js';
import { countingSuite, until } from '../support/running.js';
import { OWN_WORKERS } from '../support/workers.js';
import { compareIn } from './support.js';

afterEach(() => void vi.unstubAllEnvs());

function write(cwd: string, files: Record<string, string | Uint8Array>) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(join(cwd, path, '..'), { recursive: true });
    writeFileSync(join(cwd, path), contents);
  }
}

function commit(cwd: string, files: Record<string, string | Uint8Array> = {}) {
  write(cwd, files);
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'next');
}

/** The files that the copy holds while the cases run, each with its text, or `link`. */
async function copied(cwd: string, ...args: string[]) {
  const temporary = scratch();
  const files: Record<string, string> = {};
  vi.stubEnv('TMPDIR', temporary);
  const ended = await compareIn(cwd, ['--against', ...args], () => {
    const copy = join(temporary, readdirSync(temporary)[0], 'tree');
    const walk = (folder: string) => {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) walk(path);
        else files[relative(copy, path)] = entry.isFile() ? readFileSync(path, 'latin1') : 'link';
      }
    };
    walk(copy);
    return undefined;
  });
  vi.stubEnv('TMPDIR', undefined);
  expect([ended.code, readdirSync(temporary)], ended.stderr).toEqual([0, []]);
  return files;
}

const suite = (keys: string) => `
benchmarks:
  k:
    buffers: { a: { type: int, length: 1 } }
    run: { kernel: k, args: [a], global: 1 }
    validate: a[i] == 1
${keys.replace(/^/gm, '    ')}
`;
const KERNEL = 'kernel void k(global int *a) { a[0] = V; }\n';
const withData = (file: string) =>
  suite('source: k.cl').replace('length: 1', `fill: { file: ${file}, format: raw }`);

test('only what the old suite reads is copied', async () => {
  const cwd = repository({
    'bench/s.yaml': 'include: [parts/part.yaml]',
    'bench/parts/part.yaml': suite('source: [../../cl/k.cl, ../../lib/]\noptions: -I inc'),
    'bench/parts/other.yaml': '',
    'cl/k.cl': `#include "gone.h"\n#include <far.h>\n#include "made.h"\n${KERNEL}`,
    'cl/other.cl': '',
    'lib/gone.h': '',
    'inc/far.h': '',
    'inc/other.h': '',
    'assets/large.bin': '',
    '.gitignore': 'made.h\nnode_modules',
    'cl/made.h': '',
    'node_modules/a.js': '',
  });
  write(cwd, { 'cl/k.cl': KERNEL });
  rmSync(join(cwd, 'lib/gone.h'));
  expect(Object.keys(await copied(cwd, 'HEAD', 'bench/s.yaml')).sort()).toEqual([
    'bench/parts/part.yaml',
    'bench/s.yaml',
    'cl/k.cl',
    'cl/made.h',
    'inc/far.h',
    'lib/gone.h',
  ]);
});

test("a file that only a device's facts name is copied once the device is known", async () => {
  const cwd = repository({
    's.yaml': suite('let: { units: device.computeUnits }\nsource: k$units.cl'),
    'k8.cl': KERNEL,
    'k9.cl': KERNEL,
  });
  expect(Object.keys(await copied(cwd, 'HEAD', 's.yaml')).sort()).toEqual(['k8.cl', 's.yaml']);
});

test("the revision's links are followed: within it to its own files, and out of it to today's", async () => {
  const outside = scratch({ 'out.h': '' });
  const cwd = repository({
    's.yaml': suite('source: current/k.cl'),
    'v1/k.cl': `#include "../shared/out.h"\n#include "../circle/x.h"\n${KERNEL}`,
    'v2/k.cl': KERNEL,
  });
  symlinkSync('v1', join(cwd, 'current'));
  symlinkSync('circle', join(cwd, 'circle'));
  symlinkSync(relative(cwd, outside), join(cwd, 'shared'));
  commit(cwd);
  rmSync(join(cwd, 'current'));
  symlinkSync('v2', join(cwd, 'current'));
  const files = await copied(cwd, 'HEAD', 's.yaml');
  expect([files['v1/k.cl'], files['v2/k.cl']]).toEqual([expect.stringContaining('out.h'), undefined]);
  const { notes } = await compareIn(cwd, ['--against', 'HEAD', 's.yaml'], () => undefined);
  expect(notes).toEqual([`Both sides read today's ${outside}/out.h, which did not come from HEAD.`]);
});

test.each([
  ['one that is new', {}, { '.gitattributes': '*.bin text eol=crlf' }, 'ab\n\n\n\n\n\n'],
  [
    'one that has changed',
    { '.gitattributes': '*.bin -text' },
    { '.gitattributes': '*.bin text eol=crlf' },
    'ab\n\n\n\n\n\n',
  ],
  [
    'one that is gone',
    { 'data/.gitattributes': '*.bin text eol=crlf' },
    { 'data/.gitattributes': '' },
    'ab\r\n\r\n\r\n\r\n\r\n\r\n',
  ],
])("files are written under the revision's .gitattributes, and not %s", async (_, then, now, text) => {
  const cwd = repository({
    's.yaml': withData('data/d.bin').replace('type: int', 'type: char'),
    'k.cl': KERNEL,
    'data/d.bin': 'ab\n\n\n\n\n\n',
    ...then,
  });
  commit(cwd, now);
  expect((await copied(cwd, 'HEAD~1', 's.yaml'))['data/d.bin']).toBe(text);
});

test('a filter runs in the working tree, and only on what is read', async () => {
  const cwd = repository({
    's.yaml': withData('d.bin'),
    'k.cl': KERNEL,
    'd.bin': 'abcd',
    'other.bin': 'abcd',
    'unpack.sh': 'echo "$1" >> .git/unpacked; tr a-z A-Z',
    '.gitattributes': '*.bin filter=packed',
  });
  git(cwd, 'config', 'filter.packed.smudge', 'sh unpack.sh %f');
  expect((await copied(cwd, 'HEAD', 's.yaml'))['d.bin']).toBe('ABCD');
  expect(readFileSync(join(cwd, '.git/unpacked'), 'utf8')).toBe('d.bin\n');
});

/** A clone that lacks the first commit's files: a suite with 20 headers, and 20 files that it does not read. */
function partialClone(filter: string) {
  const names = Array.from({ length: 20 }, (_, at) => at);
  const version = (word: string) => ({
    'k.cl': `${names.map((at) => `#include "inc/${at}.h"\n`).join('')}// ${word}\n${KERNEL}`,
    ...Object.fromEntries(
      names.flatMap((at) => [`inc/${at}.h`, `inc/${at}.txt`]).map((path) => [path, `// ${word} ${path}\n`]),
    ),
  });
  const origin = repository({ 's.yaml': suite('source: k.cl'), ...version('old') });
  commit(origin, version('new'));
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const cwd = scratch();
  git(cwd, 'clone', `--filter=${filter}`, pathToFileURL(origin).href, '.');
  const fetches = () =>
    readdirSync(join(cwd, '.git/objects/pack')).filter((name) => name.endsWith('.pack')).length;
  const lacking = () => git(cwd, 'rev-list', '--objects', '--missing=print', 'HEAD~1').match(/^\?/gm)?.length;
  return { cwd, origin, fetches, lacking };
}

test.each([
  ['blob:none', 1],
  ['tree:0', 2],
])(
  'a clone with the filter %s fetches only the files that are read, and those at once',
  async (filter, count) => {
    const { cwd, fetches, lacking } = partialClone(filter);
    const before = fetches();
    expect((await copied(cwd, 'HEAD~1', 's.yaml'))['inc/19.h']).toBe('// old inc/19.h\n');
    expect([fetches() - before, lacking()]).toEqual([count, 20]);
  },
);

test('a fetch that fails is one message, and no comparison', async () => {
  const { cwd, origin } = partialClone('blob:none');
  rmSync(origin, { recursive: true });
  const { code, stdout, stderr } = await compareIn(cwd, ['--against', 'HEAD~1', 's.yaml']);
  expect([code, stdout, stderr]).toEqual([
    2,
    '',
    expect.stringMatching(/^error: --against: cannot copy HEAD~1: /),
  ]);
});

test('a program gets the whole revision, with links to what is large and unchanged, or ignored', async () => {
  const large = (fill: number) => new Uint8Array(2 ** 22).fill(fill);
  const cwd = repository({
    's.yaml': suite('source: k.cl\nsetup: { program: [sh, tools/make.sh], out: a }'),
    'k.cl': KERNEL,
    'tools/make.sh': '',
    'lib/used.sh': 'old',
    'same.bin': large(1),
    'edited.bin': large(2),
    '.gitignore': 'node_modules',
    'node_modules/a.js': '',
  });
  git(cwd, 'submodule', 'add', repository({ 'm.sh': 'old' }), 'module');
  commit(cwd);
  write(cwd, { 'lib/used.sh': 'new', 'module/m.sh': 'new', 'edited.bin': large(3) });
  const files = await copied(cwd, 'HEAD', 's.yaml', '--allow-programs');
  expect({ ...files, 'edited.bin': files['edited.bin'][0] }).toMatchObject({
    'lib/used.sh': 'old',
    'module/m.sh': 'old',
    'edited.bin': '\x02',
    'same.bin': 'link',
    node_modules: 'link',
  });
});

test("the driver finds the revision's headers, although it looks in the working folder first", async () => {
  const including = (name: string, text: string, keys = '') =>
    suite(`code: ${JSON.stringify(`${text}\n${KERNEL}`)}\n${keys}`).replace(
      '\nbenchmarks:\n  k:',
      `  ${name}:`,
    );
  const cwd = repository({
    'v.h': '#define V 1\n',
    'inc/w.h': '#define V 1\n',
    'suites/own.h': '#include <v.h>\n',
  });
  const benchmarks = [
    including('here', '#include "v.h"'),
    including('dot', '#include <v.h>', 'options: -I .'),
    including('nested', '#include "own.h"'),
    including('macro', '#define H "v.h"\n#include H'),
    including('absolute', '#include <w.h>', `options: -I ${cwd}/inc`),
    including('value', '#include <w.h>', `let: { more: "'-I inc'" }\noptions: $more`),
    including('generated', '#include <made.h>', 'options: -I build'),
  ];
  commit(cwd, {
    'suites/s.yaml': `benchmarks:\n${benchmarks.join('')}`,
    '.gitignore': 'build',
    'build/made.h': '#include "../v.h"\n',
  });
  write(cwd, { 'v.h': '#define V 2\n', 'inc/w.h': '#define V 2\n' });
  const args = ['compare', '--against', 'HEAD', 'suites/s.yaml', '--json', '--time', '1ms', ...DEVICE];
  const { cases } = JSON.parse((await bench(args, { cwd, backend: OWN_WORKERS })).stdout);
  expect(cases).toMatchObject(benchmarks.map(() => ({ base: { status: 'ok' }, new: { status: 'invalid' } })));
});

test('a relative -I from outside the repository reaches a copy whose path has a space', async () => {
  const top = repository({ 'inc/v.h': '#define V 1\n' });
  commit(top, {
    's.yaml': suite(`code: ${JSON.stringify(`#include <v.h>\n${KERNEL}`)}\noptions: -I ${basename(top)}/inc`),
  });
  write(top, { 'inc/v.h': '#define V 2\n' });
  const env = { TMPDIR: join(scratch({ 'a b/file': '' }), 'a b') };
  const args = ['compare', '--against', 'HEAD', join(top, 's.yaml'), '--json', '--time', '1ms', ...DEVICE];
  const { cases } = JSON.parse((await start(args, { cwd: dirname(top), env }).done).stdout);
  expect(cases).toMatchObject([{ base: { status: 'ok' }, new: { status: 'invalid' } }]);
});

test.each(['SIGHUP', 'SIGTERM', 'SIGUSR2', 'SIGKILL'] as const)(
  '%s leaves no copy behind',
  async (signal) => {
    const [cwd, temporary] = [repository({ 's.yaml': countingSuite('1', 'true') }), scratch()];
    const args = ['compare', '--against', 'HEAD', 's.yaml', '--save', 'kept', ...DEVICE];
    const { child, done } = start(args, { cwd, env: { TMPDIR: temporary } });
    await until(() => existsSync(join(cwd, 'kept')));
    expect(readdirSync(temporary)).toEqual([expect.stringMatching(/^bench-revision-/)]);
    child.kill(signal);
    await done;
    expect(readdirSync(temporary)).toEqual([]);
  },
);
