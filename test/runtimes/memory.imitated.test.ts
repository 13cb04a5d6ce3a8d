// Buffers on a device with memory of its own, where each begins a large page after its allocation does.

import { expect, test } from 'vitest';
import { runWith } from './quirks.js';

test('guards, fills and checksums find a buffer behind its large margin', async () => {
  const suite = `
defaults:
  code: |
    kernel void shift(global float *out, global const float *a, int by) {
      out[(long)get_global_id(0) + by] = a[get_global_id(0)];
    }
  buffers:
    a: { type: float, length: 1Mi, fill: random, access: read }
    out: { type: float, length: 1Mi }
  run: { kernel: shift, global: 1Mi }
  validate: out == a
  iterations: 2
benchmarks:
  right: { let: { by: 0 } }
  before: { let: { by: -3 } }
  after: { let: { by: 2 } }
`;
  const { device, cases } = await runWith('discrete', suite);
  expect(device.unifiedMemory).toBe(false);
  expect(cases).toMatchObject({
    right: { validated: true },
    before: {
      status: 'invalid',
      message: expect.stringContaining('before the start of `out`: up to 12 bytes'),
    },
    after: { status: 'invalid', message: expect.stringContaining('past the end of `out`: up to 8 bytes') },
  });
});
