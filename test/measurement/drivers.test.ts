import { expect, test } from 'vitest';
import { placeLog } from '../../src/opencl/build-log.js';
import { runSuite } from '../support/bench.js';

test("a log that ignores #line is given the user's file and line", () => {
  const source =
    '// hash\n#line 9 "a.yaml"\n#define T oops\n#line 1 "sp ace/k.cl"\nkernel void k() {\n  T x;\n}';
  expect(
    placeLog('<kernel>:6:3: error: unknown type\n<kernel>:3:11: note: expanded\n<kernel>:1:1', source),
  ).toBe('sp ace/k.cl:2:3: error: unknown type\na.yaml:9:11: note: expanded\n<kernel>:1:1');
});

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
