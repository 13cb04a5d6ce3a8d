// PoCL has doubles and images, so a device without them is made up.

import { expect, test } from 'vitest';
import { skipUnlessBuffersFit } from '../../src/worker/memory/limits.js';
import type { Session } from '../../src/worker/session.js';
import { benchmark, boundOf } from './support.js';

const facts = { doubles: false, images: false, maxAlloc: 1024, globalMemory: 1030 };

test.each([
  ['type: double, length: 4', '`c` holds doubles, which the device does not support'],
  ['type: float4, image: [2, 2]', '`c` is an image, and the device has no image support'],
  ['type: char, length: 1024', 'the buffers take 1040 bytes, and the device has 1030'],
])('a buffer with %s skips its case', (buffer, message) => {
  const { buffers } = boundOf(benchmark(`buffers: { c: { ${buffer} } }`)).job;
  expect(() => skipUnlessBuffersFit(buffers, { facts } as Session)).toThrow(
    expect.objectContaining({ failure: { status: 'skipped', message } }),
  );
});
