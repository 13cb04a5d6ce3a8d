import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

const SUITE = `
benchmarks:
  sum:
    code: 'kernel void k(global int *out) { *out = STEP; }'
    parameters: { n: [1, 2, 3], step: [1, 2, 3] }
    defines: { STEP: $step }
    weight: if(n == 2, 10, 1)
    buffers: { out: { type: int, length: n } }
    run: { kernel: k, global: 1 }
    iterations: 4
    validate: out[0] == step
`;

test('a search times the heaviest case of a workload, and passes over a setting that is wrong in another', async () => {
  const backend = scripted(
    ({ values: { n, step } }) =>
      Number(n) === 3 && Number(step) === 3 ? 'invalid' : (1e6 * Number(n)) / Number(step),
    [scriptedDevice('a')],
  );
  const { stdout, stderr } = await bench(['tune', 's.yaml', '--json'], {
    cwd: scratch({ 's.yaml': SUITE }),
    backend,
  });
  expect(JSON.parse(stdout).searches).toMatchObject([{ fixed: {}, space: 3, winners: [{ n: 2, step: 2 }] }]);
  expect(stderr).toContain('n=3 step=3 led, but has a fault');
  expect(stderr).toMatch(/^ +--set step=2$/m);
});

test('a weight is not negative', async () => {
  const { code, stderr } = await bench(['plan', 's.yaml'], {
    cwd: scratch({ 's.yaml': SUITE.replace('10', '-1') }),
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('a weight is a finite number, 0 or more')]);
});
