import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { tune } from './support.js';

test('a wrong case cannot win, ties are called ties, and each size has its own search', async () => {
  const { code, stdout, cwd, results, searches } = await tune(['--per', 'n', ...DEVICE]);
  expect(searches().map(({ fixed, space, trials }) => [fixed, space, trials.length])).toEqual([
    [{ n: 4 }, 15, 15],
    [{ n: 8 }, 15, 15],
  ]);
  for (const { winners } of searches())
    expect(winners.map(({ x, y }) => `${x} ${y}`).sort()).toEqual(['3 1', '3 3']);
  expect(stdout).toMatch(
    /Winner of a tie of 2, by cost: 2\S* points\n +--set n=8 --set x=3 --set y=[13] --set gain=2\.0\n +-DGAIN=2\.0 '-DTYPE=unsigned int'\n$/,
  );
  const rounds = results().cases.map((each) => (each.status === 'ok' ? each.rounds.length : each.status));
  expect([1, 2, 'invalid'].map((kind) => rounds.filter((each) => each === kind).length)).toEqual([12, 16, 2]);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('progress of the search');
  expect(code).toBe(1);
});

test('hopeless cases are given up after two samples', async () => {
  const suite = `
benchmarks:
  spin:
    code: |
      kernel void k(global uint *out, int x) {
        uint state = x;
        for (int turn = 0; turn < (x % 2 ? 1 : 10000000); turn++) state ^= state * state + turn;
        out[0] = state;
      }
    parameters: { x: { from: 1, to: 20 } }
    buffers: { out: { type: uint, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 4
    warmup: 0
    metrics: { speed: { value: 1 / time, better: higher } }`;
  const { stdout, results } = await tune(DEVICE, { cwd: scratch({ 's.yaml': suite }) });
  const slow = results().cases.filter(({ parameters }) => Number(parameters.x) % 2 === 0);
  expect(slow.at(-1)).toMatchObject({ stopped: 'early', rounds: [2] });
  expect(stdout).toContain('the winner is unvalidated');
});

test('the export has the work-group that a winner requires', async () => {
  const suite = `
benchmarks:
  tiled:
    code: kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void k(global int *out) { out[get_global_id(0)] = 1; }
    parameters: { TILE: [4, 8] }
    defines: [TILE]
    buffers: { out: { type: int, length: 16 } }
    run: { kernel: k, global: 16 }
    iterations: 2`;
  const { cwd } = await tune(DEVICE, { cwd: scratch({ 's.yaml': suite }) });
  const { stdout } = await bench(['report', 'out', '--format', 'tuning'], { cwd });
  const [{ parameters, launches }] = JSON.parse(stdout).benchmarks[0].sizes[0].winners;
  expect(launches[0].local).toEqual([parameters.TILE]);
});
