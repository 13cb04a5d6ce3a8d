// The framework's own kernels and build options, on devices that allow less than most.

import { expect, test } from 'vitest';
import { runWith } from './quirks.js';

const SUITE = `
benchmarks:
  copy:
    code: |
      kernel void copy(global const uint2 *a, global uint2 *b, global const void *wide) {
        b[get_global_id(0)] = a[get_global_id(0)];
      }
    buffers:
      a: { type: uint, length: 1Mi, fill: random, access: read }
      b: { type: uint, length: 1Mi }
      wide: { type: ulong, length: 512Ki, fill: random, access: read }
    run: { kernel: copy, global: 512Ki, local: 16 }
    iterations: 2
    validate: b == a
`;

test.each([
  ['a CPU whose kernels take only small groups', 'small-groups'],
  ['a GPU whose kernels take only small groups', 'small-groups gpu'],
  ['an embedded profile without 64-bit integers', 'embedded'],
])('large buffers are filled and checked on %s', async (_, quirks) => {
  const { cases } = await runWith(quirks, SUITE);
  expect(cases.copy.message).toBeUndefined();
  expect(cases.copy).toMatchObject({ status: 'ok', validated: true });
});

test("PoCL's CUDA device is not taken for one under NVIDIA's driver", async () => {
  const { device, cases } = await runWith('pocl-cuda', SUITE);
  expect(cases.copy).toMatchObject({ status: 'ok', validated: true });
  expect(device.extensions).toEqual(['cl_nv_device_attribute_query']);
  expect(device.computeCapability).toBeUndefined();
});
