// Which cases build the same program and launch it alike, by the real preprocessor.

import { expect, test } from 'vitest';
import { twinSets } from '../../src/pipeline/results/twins.js';
import { bench, DEVICE, runSuite, scratch } from '../support/bench.js';

const writing = (value: string, parameters = '') =>
  `kernel void k(global int *out${parameters}) { out[get_global_id(0)] = ${value}; }`;

const PLAIN = {
  code: writing('1'),
  parameters: { X: [1, 2] },
  buffers: { out: { type: 'int', length: 4 } },
  run: { kernel: 'k', global: 4 },
  iterations: 2,
  warmup: 0,
};
const defined = (code: string, more = {}) => ({ code, defines: ['X'], ...more });
const withInput = (fill: string) => ({
  code: writing('in[0]', ', global const int *in'),
  buffers: { ...PLAIN.buffers, in: { type: 'int', length: 4, fill } },
});

const SAME = {
  redefined: defined(`#define X 16\n${writing('X')}`),
  'undefined-first': defined(`#ifdef X\n#undef X\n#endif\n#define X 16\n\n${writing('X')}`),
  'in-a-header': defined(`#include "own.h"\n${writing('X')}`),
  misspelt: defined(`#ifndef XX\n#define XX 16\n#endif\n${writing('XX')}`),
  'only-tested': defined(`#ifdef X\n${writing('1')}\n#endif`),
  'by-option': { code: `#define X 16\n${writing('X')}`, options: '-w -D X=$X' },
  'with-parameters': { defines: { 'F(a)': 'a + $X' }, options: '-Werror' },
  'never-passed': withInput('i'),
};

const DIFFERENT = {
  used: defined(writing('X')),
  'used-before': defined(`enum { first = X };\n#undef X\n#define X 16\n${writing('first')}`),
  'with-a-default': defined(`#ifndef X\n#define X 16\n#endif\n${writing('X')}`),
  compared: defined(`#if X == 1\n${writing('1')}\n#else\n${writing('2')}\n#endif`),
  pasted: defined(`#define J(a, b) a##b\n#define K(a, b) J(a, b)\n${writing('K(1, X)')}`),
  quoted: defined(`#define S(a) #a\n#define T(a) S(a)\n${writing('T(X)[0]')}`),
  'through-another': { code: writing('F(1)'), defines: { X: '$X', 'F(a)': 'a + X' } },
  unrolled: defined(
    'kernel void k(global int *out) {\n#pragma unroll X\nfor (int k = 0; k < 4; k++) out[k] = k; }',
  ),
  'before-an-unused-one': { code: writing('X'), defines: { X: '$X', Y: 1 } },
  'used-option': { code: writing('X'), options: '-DX=$X' },
  argument: { code: writing('X', ', int X') },
  launch: { run: { kernel: 'k', global: 4, local: 'X' } },
  data: withInput('i * X'),
  batch: { batch: 'X' },
};

const suiteOf = (benchmarks) =>
  JSON.stringify({
    benchmarks: Object.fromEntries(
      Object.entries(benchmarks).map(([name, own]) => [name, { ...PLAIN, ...own }]),
    ),
  });

test.each([
  ['are one case', SAME, 1],
  ['are two', DIFFERENT, 2],
])('cases that %s', { timeout: 300_000 }, async (_, benchmarks, count) => {
  const files = { 'own.h': '#undef X\n#define X 16\n' };
  const { cases } = await runSuite(suiteOf(benchmarks), { files, args: ['--rounds', '1'] });
  expect(cases.filter(({ status, output }) => status !== 'ok' || /error/.test(output ?? ''))).toEqual([]);
  const countIn = (name: string) =>
    twinSets(
      cases.filter(({ benchmark }) => benchmark === name),
      (each) => each,
    ).length;
  const names = Object.keys(benchmarks);
  expect(names.map((name) => [name, countIn(name)])).toEqual(names.map((name) => [name, count]));
});

test('a search over a macro that the source defines again names no winner, and a sweep no speed-up', async () => {
  const cwd = scratch({ 's.yaml': suiteOf({ k: { ...SAME.redefined, baseline: { X: 1 } } }) });
  const tuned = await bench(['tune', 's.yaml', ...DEVICE], { cwd });
  expect(tuned.stdout).toContain(
    'No winner: all 2 build the same program and launch it alike, so they are one case',
  );
  expect(tuned.stdout).not.toMatch(/Winner|--set/);
  const swept = await bench(['run', 's.yaml', '--rounds', '2', ...DEVICE], { cwd });
  expect(swept.stdout).toContain(
    '`X` makes no difference: cases that differ only in it build the same program',
  );
  expect(swept.stdout).toContain('No speed-up is given over X=1 for X=2: the baseline case is the same case');
  expect(swept.stdout).not.toContain('×');
});
