import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { bench, DEVICE, runSuite, scratch } from '../support/bench.js';
import { shared } from '../support/running.js';
import { tune } from '../tune/support.js';

function code(steps = 40, more = '') {
  return `
    float settle(float x) { for (int k = 0; k < ${steps}; k++) x = sin(x); return x; }
    kernel void first(global float *mid, global const float *x) { mid[get_global_id(0)] = settle(x[get_global_id(0)]); }
    kernel void second(global float *y, global const float *mid) { y[get_global_id(0)] = 2 * mid[get_global_id(0)]; }
    kernel void fused(global float *y, global const float *x) { y[get_global_id(0)] = 2 * settle(x[get_global_id(0)]); }
    ${more}`;
}

const launch = (kernel: string, args?: string[]) => ({ kernel, args, global: 256, local: 1 });
const floats = (more = {}) => ({ type: 'float', length: 256, ...more });
const CHECK = 'y[i] == 2 * fold(k, 40, t, x[i], sin(t))';
const buffers = { x: floats({ fill: 'random' }), mid: floats(), y: floats(), want: floats() };
const BASE = { code: code(), buffers, run: [launch('first'), launch('second')], validate: CHECK };
const REFERENCED = { reference: launch('fused', ['want', 'x']), validate: 'y == want' };
const NEAR_ZERO = { ...buffers, x: floats({ fill: { random: [0, 1e-4] } }) };

/** By name: what both sides change, what the new one changes, and the reason why it is not judged. */
const EDITS = {
  'a wider tolerance': [
    {},
    { code: code(38), validate: { check: CHECK, tolerance: { rel: 0.1 } } },
    'tolerance',
  ],
  'a check that follows the kernel': [
    {},
    { code: code(20), validate: CHECK.replace('40', '20') },
    'tolerance',
  ],
  'easier data': [{}, { code: code(1), buffers: NEAR_ZERO }, 'the starting contents of `x` changed'],
  'a shared helper': [REFERENCED, { code: code(20) }, 'the expected values in `want` changed'],
  'work in setup': [{}, { setup: launch('first'), run: launch('second') }, '`setup` now launches `first`'],
  'work in after': [
    {},
    { run: launch('first'), after: launch('second') },
    'no longer leaves a result in `y`',
  ],
  'work in a fill': [
    {},
    { buffers: { ...buffers, mid: floats({ fill: 'fold(k, 40, t, x[i], sin(t))' }) }, run: launch('second') },
    'starts with data in `mid`',
  ],
  'an output dropped': [
    { run: [launch('fused'), launch('first')] },
    { run: launch('fused') },
    'no longer leaves a result in `mid`',
  ],
  'a fusion': [{}, { run: launch('fused') }],
  'a further check': [{}, { validate: [CHECK, 'y[i] >= 0'] }],
  'a wider tolerance that is not needed': [
    {},
    { validate: { check: CHECK, tolerance: { rel: 1e-3 } } },
    undefined,
    'held',
  ],
  'other data that is not needed': [
    {},
    { buffers: { ...buffers, x: floats({ fill: 'normal' }) } },
    undefined,
    'held',
  ],
  'a comment beside a reference': [REFERENCED, { code: code(40, '// nothing') }],
};

const suiteOf = (edited: boolean) =>
  stringify({
    name: 's',
    defaults: { iterations: 4, warmup: 0 },
    benchmarks: Object.fromEntries(
      Object.entries(EDITS).map(([name, [both, own]]) => [name, { ...BASE, ...both, ...(edited && own) }]),
    ),
  });

const compared = shared(async () => {
  const cwd = scratch({ 'old.yaml': suiteOf(false), 'new.yaml': suiteOf(true) });
  const verdicts = async (...args: string[]) => {
    const { stdout, stderr, code } = await bench(['compare', ...args, '--strict', '--json'], { cwd });
    expect(code, stderr).toBe(1);
    return JSON.parse(stdout).cases;
  };
  const live = await verdicts('old.yaml', 'new.yaml', '--time', '1ms', '--save', 'saved', ...DEVICE);
  for (const side of ['old', 'new'])
    await bench(['run', `${side}.yaml`, '--out', side, '--rounds', '2', ...DEVICE], { cwd });
  return { live, saved: await verdicts('saved/base', 'saved/new'), stored: await verdicts('old', 'new') };
});

test.each(Object.keys(EDITS))('%s', async (name) => {
  const [, , reason, held] = EDITS[name];
  const found = Object.entries(await compared()).map(([way, cases]) => [
    way,
    cases.find(({ benchmark }) => benchmark === name),
  ]);
  for (const [way, entry] of found) {
    if (reason)
      expect(entry, way).toMatchObject({ verdict: 'unclear', reason: expect.stringContaining(reason) });
    // Only a case that was judged has an interval, whatever noise makes of its verdict.
    expect('interval' in entry, way).toBe(!reason && !(held && way === 'stored'));
    expect(entry.notes.includes("held to the base's data and checks"), way).toBe(
      Boolean(held) && way !== 'stored',
    );
  }
});

/** Rows of 100, added up in tiles without the rest. */
const tiled = (tiles: string, reference: string) => `
benchmarks:
  rows:
    code: |
      float tiles(global const float *row) {
        float total = 0;
        for (int t = 0; t < 100 / TILE; t++) {
          float part = 0;
          for (int k = 0; k < TILE; k++) part += row[t * TILE + k];
          total += part;
        }
        return total;
      }
      kernel void rows(global const float *x, global float *y) { y[get_global_id(0)] = tiles(x + 100 * get_global_id(0)); }
      kernel void plain(global const float *x, global float *y) { y[get_global_id(0)] = tiles(x + 100 * get_global_id(0)); }
    parameters: { TILE: ${tiles} }
    defines: [TILE]
    buffers:
      x: { type: float, length: 1600, fill: random }
      y: { type: float, length: 16 }
      want: { type: float, length: 16 }
    reference: { ${reference}, args: [x, want], global: 16, local: 1 }
    run: { kernel: rows, global: 16, local: 1 }
    items: 1600
    iterations: 2
    warmup: 0
    validate: y == want`;

test.each([
  ["the run's own kernel", '[10, 64]', 'kernel: rows', ['reference', 'reference']],
  ['only rounded otherwise', '[10, 25]', 'kernel: rows', ['validated', 'validated']],
  ['given defines of its own', '[10, 64]', 'kernel: rows, defines: { TILE: 1 }', ['validated', 'invalid']],
  [
    'the same for two values, and not for a third',
    '[1, 100, 64]',
    'kernel: plain',
    Array(3).fill('reference'),
  ],
  ['another for each value, as for another problem', '[60, 70]', 'kernel: plain', ['validated', 'validated']],
])('in a sweep, a reference that is %s', async (_, tiles, reference, outcomes) => {
  const { cases } = await runSuite(tiled(tiles, reference), { args: ['--rounds', '1'] });
  expect(
    cases.map(({ validated, warnings, status }) =>
      validated ? 'validated' : (warnings?.[0].code ?? status),
    ),
  ).toEqual(outcomes);
});

test('a search whose references disagree names no winner', async () => {
  const { searches, stdout, code } = await tune(DEVICE, {
    cwd: scratch({ 's.yaml': tiled('[10, 64]', 'kernel: plain') }),
  });
  expect([searches()[0].winners, code]).toEqual([[], 1]);
  expect(stdout).toContain('No winner: `reference` expects other results');
  expect(stdout).toMatch(/Best on .*\n.*its search has no winner/);
});
