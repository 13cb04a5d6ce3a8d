import { expect, test } from 'vitest';
import { runSuite } from '../support/bench.js';

test("a parameter may share a built-in function's name", async () => {
  const { cases } = await runSuite(`
benchmarks:
  names:
    code: kernel void mark(global int *step, int length) { *step = length; }
    let: { length: 7 }
    buffers: { step: { type: int, length: 1 } }
    run: { kernel: mark, global: 1 }
    iterations: 1
    validate: step == [7]
`);
  expect(cases).toMatchObject([{ status: 'ok', validated: true }]);
});
