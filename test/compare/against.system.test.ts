// Real kernels, in real git repositories.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { git, repository } from '../support/git.js';
import { countingSuite } from '../support/running.js';
import { scripted } from '../support/scripted.js';
import { compareIn, costing } from './support.js';

async function verdicts(cwd: string, ...args: string[]) {
  const ended = await bench(['compare', ...args, '--json', '--time', '50ms', ...DEVICE], { cwd });
  return { ...ended, ...JSON.parse(ended.stdout) };
}

const SUITE = `
defaults:
  source: ../kernels/k.cl
  options: -I include
  buffers:
    a: { type: int, fill: { file: ../data.bin }, access: read }
    out: { type: int, length: 4 }
  validate: out[i] == a[i] + 1
benchmarks:
  near: { run: { kernel: k, global: 4, args: [out, a, 0] } }
  far: { run: { kernel: k, global: 4, args: [out, a, 1] } }
  module: { run: { kernel: k, global: 4, args: [out, a, 2] } }
`;
const KERNEL = `#include "near.h"
#include <far.h>
#include "../module/module.h"
kernel void k(global int *out, global const int *a, int which) {
  out[get_global_id(0)] = a[get_global_id(0)] + (which == 0 ? NEAR : which == 1 ? FAR : MODULE);
}`;

test("the old side has the revision's headers wherever they are, and the working tree is left alone", async () => {
  const cwd = repository({
    'suites/s.yaml': SUITE,
    'kernels/k.cl': KERNEL,
    'kernels/near.h': '#define NEAR 1\n',
    'include/far.h': '#define FAR 1\n',
    '.gitignore': '*.bin\n',
    'data.bin': new Uint8Array(16),
  });
  git(cwd, 'submodule', 'add', repository({ 'module.h': '#define MODULE 1\n' }), 'module');
  git(cwd, 'commit', '-m', 'second');
  for (const path of ['kernels/near.h', 'include/far.h', 'module/module.h'])
    writeFileSync(join(cwd, path), readFileSync(join(cwd, path), 'utf8').replace('1', '2'));
  const state = () => [readFileSync(join(cwd, '.git/index')), readdirSync(cwd, { recursive: true })];
  const before = state();
  const kept = scratch();
  const { cases, notes } = await verdicts(cwd, '--against', 'HEAD', 'suites/s.yaml', '--save', kept);
  expect(cases).toMatchObject(
    Array(3).fill({ base: { status: 'ok' }, new: { status: 'invalid' }, regression: true }),
  );
  expect(notes).toEqual(["Both sides read today's data.bin, which did not come from HEAD."]);
  expect(state()).toEqual(before);
  const [base, next] = ['base', 'new'].map((side) => readResults(join(kept, side)));
  const commit = git(cwd, 'rev-parse', 'HEAD');
  expect([base.run?.git, next.run?.git, base.cases[0].options]).toEqual([
    { commit, dirty: false },
    { commit, dirty: true },
    '-I include',
  ]);
});

test('equal kernels that include a header through a macro each get their own', async () => {
  const side = (name: string, value: number) => ({
    [`${name}/s.yaml`]: countingSuite('1').replace(
      'kernel void',
      '#define H "n.h"\n      #include H\n      kernel void',
    ),
    [`${name}/n.h`]: `#define get_global_id(d) (get_global_id(d) / ${value})\n`,
  });
  const { cases } = await verdicts(scratch({ ...side('a', 1), ...side('b', 2) }), 'a/s.yaml', 'b/s.yaml');
  expect(cases).toMatchObject([{ base: { status: 'ok' }, new: { status: 'invalid' } }]);
});

const queue = (body: string) => `
benchmarks:
  queue:
    code: |
      kernel void k(global int *out, global int *next) { ${body} }
    buffers:
      out: { type: int, length: 64 }
      next: { type: int, length: 1, fill: 0 }
    run: { kernel: k, global: 1 }
    validate: out[i] == i
`;

test('a side whose runs find the work done is timed from its starting contents, and only it is warned', async () => {
  const cwd = scratch({
    'old.yaml': queue('for (int i = 0; i < 64; i++) out[i] = i;'),
    'new.yaml': queue('for (; *next < 64; ++*next) out[*next] = *next;'),
  });
  await verdicts(cwd, 'old.yaml', 'new.yaml', '--save', 'kept');
  const resets = ['base', 'new'].map((side) =>
    readResults(join(cwd, 'kept', side)).cases[0].warnings?.some(({ code }) => code === 'reset'),
  );
  expect(resets).toEqual([false, true]);
});

test.each([
  ['nope', 's.yaml', 'has no commit `nope`'],
  ['--output=x', 's.yaml', 'has no commit `--output=x`'],
  ['HEAD', 'later.yaml', 'later.yaml did not exist at HEAD'],
  ['HEAD', 'missing.yaml', 'there is no file missing.yaml'],
  ['HEAD', 'mended.yaml', /^HEAD:mended\.yaml:1:/m],
])('--against %s %s says what is wrong', async (revision, suite, message) => {
  const cwd = repository({ 's.yaml': costing(1), 'mended.yaml': 'benchmarks: 3' });
  for (const name of ['later.yaml', 'mended.yaml']) writeFileSync(join(cwd, name), costing(1));
  const { code, stderr } = await compareIn(cwd, [`--against=${revision}`, suite]);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

test('a suite outside git is refused by --against, and its results name no commit', async () => {
  const cwd = scratch({ 's.yaml': costing(1) });
  expect((await compareIn(cwd, ['--against', 'HEAD', 's.yaml'])).stderr).toContain('not in a git repository');
  await bench(['run', 's.yaml', '-o', 'out'], { cwd, backend: scripted() });
  expect(readResults(join(cwd, 'out')).run).not.toHaveProperty('git');
});

test('a run is dirty for a changed or untracked file that it reads, and not for earlier results', async () => {
  const cwd = repository({ 's.yaml': costing(1), '.gitignore': 'vendor', 'vendor/s.yaml': costing(1) });
  const stateOf = async (suite: string) => {
    await bench(['run', suite, '-o', 'out', '--force'], { cwd, backend: scripted() });
    return readResults(join(cwd, 'out')).run?.git?.dirty;
  };
  writeFileSync(join(cwd, 'draft.yaml'), costing(1));
  expect([await stateOf('draft.yaml'), await stateOf('s.yaml'), await stateOf('vendor/s.yaml')]).toEqual([
    true,
    false,
    undefined,
  ]);
  writeFileSync(join(cwd, 's.yaml'), costing(2));
  expect(await stateOf('s.yaml')).toBe(true);
});

test("the compiler's warnings name the revision, and not its temporary copy", async () => {
  const cwd = repository({
    's.yaml': 'benchmarks:\n  k:\n    source: k.cl\n    run: { kernel: k, global: 1 }\n',
    'k.cl': '#warning unfinished\nkernel void k() {}\n',
  });
  const kept = scratch();
  await verdicts(cwd, '--against', 'HEAD', 's.yaml', '--save', kept);
  const [base, next] = ['base', 'new'].map((side) => readFileSync(join(kept, side, 'results.json'), 'utf8'));
  expect(base).toContain('"HEAD:k.cl:1:2: unfinished"');
  expect(base + next).not.toContain('bench-revision');
});
