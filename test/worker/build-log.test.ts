import { expect, test } from 'vitest';
import { placeLog } from '../../src/worker/opencl/build-log.js';

test("a log that ignores #line is given the user's file and line", () => {
  const source =
    '// hash\n#line 9 "a.yaml"\n#define T oops\n#line 1 "sp ace/k.cl"\nkernel void k() {\n  T x;\n}';
  expect(
    placeLog('<kernel>:6:3: error: unknown type\n<kernel>:3:11: note: expanded\n<kernel>:1:1', source),
  ).toBe('sp ace/k.cl:2:3: error: unknown type\na.yaml:9:11: note: expanded\n<kernel>:1:1');
});
