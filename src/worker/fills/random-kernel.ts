// The data of random-data.ts, computed on the device: a gigabyte takes it a millisecond, and the host a second.

import type { Queue } from '../../opencl/queue.js';
import { SCALARS, type ScalarName } from '../../protocol/element.js';
import type { Storage } from '../memory/storage.js';
import type { Session } from '../session.js';
import { type Key, MIXERS } from './random-data.js';

/** Below this the host is done before the kernel would be built. */
export const SMALLEST_ON_DEVICE = 2 ** 22;

/** Kernels may not write to a read-only buffer, so the data passes through one of this size. */
const STAGING = 2 ** 22;

const STORES: Partial<Record<ScalarName, string>> = {
  half: 'vstore_half((high >> 21) * 0x1p-11f, at, out)',
  float: 'out[at] = (high >> 8) * 0x1p-24f',
  double: 'out[at] = (high * 0x1p21 + (low >> 11)) * 0x1p-53',
  long: 'out[at] = as_long(upsample(high, low))',
  ulong: 'out[at] = upsample(high, low)',
};

function sourceFor(scalar: ScalarName): string {
  const [golden, first, second] = MIXERS;
  return `${scalar === 'double' ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
uint word(uint index, uint mask) {
  uint x = (index * ${golden}u) ^ mask;
  x = (x ^ (x >> 16)) * ${first}u;
  x = (x ^ (x >> 13)) * ${second}u;
  return x ^ (x >> 16);
}
kernel void draw(global ${scalar} *out, uint4 key, uint start, uint lap) {
  size_t at = get_global_id(0);
  uint high = word(start + (uint)at + key.x, key.y + lap * ${golden}u);
  uint low = word(start + (uint)at + key.z, key.w + lap * ${golden}u);
  ${STORES[scalar] ?? `out[at] = (${scalar})high`};
}`;
}

export function drawOnDevice(
  session: Session,
  queue: Queue,
  { resource, bytes }: Storage & { kind: 'buffer' },
  scalar: ScalarName,
  key: Key,
): void {
  const kernel = session.ownKernel(sourceFor(scalar), 'draw');
  const staging = session.ownBuffer('staging', STAGING);
  const size = SCALARS[scalar].bytes;
  kernel.setResource(0, staging);
  kernel.setValue(1, Int32Array.from(key));
  for (let offset = 0; offset < bytes; offset += STAGING) {
    kernel.setValue(2, Uint32Array.of(offset / size));
    kernel.setValue(3, Uint32Array.of(offset / size / 2 ** 32));
    queue.launch(kernel, { global: [STAGING / size] })();
    queue.copy(staging, resource, Math.min(STAGING, bytes - offset), offset)();
  }
  queue.finish();
}
