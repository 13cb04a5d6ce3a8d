import { expect, test } from 'vitest';
import { runSuite } from '../support/bench.js';
import { testVerdicts } from './verdicts.js';

testVerdicts('large.yaml');

test('one wrong element is found and located in any case of a sweep, by a check that threads share', async () => {
  const n = 2 ** 20 + 5;
  const planted = [n - 1, -1, -2, 0, 2 ** 18, -3, n - 6, n - 1 - 2 ** 19];
  const { cases } = await runSuite(
    `
benchmarks:
  mix:
    code: |
      kernel void mix_bits(global uint *out, global const uint *a, int planted) {
        uint x = a[get_global_id(0)];
        for (int k = 0; k < 24; k++) x = (x ^ x >> 15) * 2654435761u;
        out[get_global_id(0)] = x ^ (get_global_id(0) == planted);
      }
    parameters: { planted: [${planted}] }
    buffers:
      a: { type: uint, length: ${n}, fill: random, access: read }
      out: { type: uint, length: ${n} }
    run: { kernel: mix_bits, global: ${n}, local: 1 }
    iterations: 1
    warmup: 0
    validate: out[i] == fold(k, 24, x, a[i], uint(xor(x, x >> 15) * 2654435761))
`,
  );
  expect(cases).toMatchObject(
    planted.map((i) =>
      i < 0
        ? { validated: true, coverage: { out: 1 }, checks: [{ points: n, failures: 0 }] }
        : { status: 'invalid', checks: [{ points: n, failures: 1, mismatches: [{ index: { i } }] }] },
    ),
  );
});
