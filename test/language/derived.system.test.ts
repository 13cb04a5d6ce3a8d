import { expect, test } from 'vitest';
import { FLOAT_FUNCTIONS } from '../../src/core/expression/operations/mathematics.js';
import { runSuite } from '../support/bench.js';
import { testOutcomes } from './outcomes.js';

testOutcomes('derived.yaml');

test("every function of floats agrees with the device's own", async ({ skip }) => {
  const special = { smoothstep: '-1.0, 2.0, x', ldexp: 'x, -3' };
  const calls = Object.entries(FLOAT_FUNCTIONS).map(
    ([name, { length }]) => `${name}(${special[name] ?? ['x', 'y', '0.25'].slice(0, length)})`,
  );
  calls.push('fmin(x, y)', 'fmax(x, y)', 'trunc(x)', 'erfc(4 * x)', 'rint(floor(2 * x) / 2)');
  const suite = {
    benchmarks: {
      functions: {
        code: `kernel void apply(global const double *a, global double *out) {
          size_t k = get_global_id(0);
          double x = a[2 * k], y = a[2 * k + 1];
          ${calls.map((call, at) => `out[k * ${calls.length} + ${at}] = ${call};`).join('\n')}
        }`,
        buffers: {
          a: { type: 'double2', length: 500, fill: { random: [-6, 6] } },
          out: { type: 'double', length: 500 * calls.length },
        },
        run: { kernel: 'apply', global: 500 },
        iterations: 1,
        validate: calls.map((call, at) => ({
          for: { k: 500 },
          let: { x: 'a[2 * k]', y: 'a[2 * k + 1]', got: `out[k * ${calls.length} + ${at}]` },
          check: `if(isnan(${call}), isnan(got), got == ${call})`,
          tolerance: { rel: 1e-12, abs: call.startsWith('lgamma') ? 1e-14 : 0 },
        })),
      },
    },
  };
  const {
    cases: [only],
    results,
  } = await runSuite(JSON.stringify(suite), { args: ['--rounds', '1'] });
  skip(!results.devices[0].doubles, 'the device has no doubles');
  expect(only, JSON.stringify(only.message)).toMatchObject({ status: 'ok', validated: true });
});
