// The data of random-data.ts, computed on the device: a gigabyte takes it a millisecond, and the host a second.

import { SCALARS, type ScalarName } from '../../protocol/element.js';
import { inParts } from '../memory/staging.js';
import type { Storage } from '../memory/storage.js';
import type { FillContext } from './context.js';
import { type Key, MIXERS } from './random-data.js';

/** Below this the host is done before the kernel would be built. */
export const SMALLEST_ON_DEVICE = 2 ** 22;

/** A signed integer has the bits of the unsigned one. */
const STORES = {
  uchar: 'out[at] = (uchar)high',
  ushort: 'out[at] = (ushort)high',
  uint: 'out[at] = high',
  ulong: 'out[at] = upsample(high, low)',
  half: 'vstore_half((high >> 21) * 0x1p-11f, at, out)',
  bfloat16: 'out[at] = as_uint((high >> 24) * 0x1p-8f) >> 16',
  float: 'out[at] = (high >> 8) * 0x1p-24f',
  double: 'out[at] = (high * 0x1p21 + (low >> 11)) * 0x1p-53',
};

function sourceFor(doubles: boolean): string {
  const [golden, first, second] = MIXERS;
  const kernels = Object.entries(STORES)
    .filter(([type]) => (type === 'double') === doubles)
    .map(
      ([type, store]) => `
kernel void draw_${type}(global ${type === 'bfloat16' ? 'ushort' : type} *out, uint4 key, ulong skip, uint count, uint start, uint lap) {
  uint item = get_global_id(0);
  size_t at = skip + get_global_id(0);
  uint high = word(start + item + key.x, key.y + lap * ${golden}u);
  uint low = word(start + item + key.z, key.w + lap * ${golden}u);
  if (item < count) ${store};
}`,
    );
  return `${doubles ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
uint word(uint index, uint mask) {
  uint x = (index * ${golden}u) ^ mask;
  x = (x ^ (x >> 16)) * ${first}u;
  x = (x ^ (x >> 13)) * ${second}u;
  return x ^ (x >> 16);
}${kernels.join('')}`;
}

export function drawOnDevice(context: FillContext, storage: Storage, scalar: ScalarName, key: Key): void {
  const { session, queue } = context;
  const type = scalar in STORES ? scalar : `u${scalar}`;
  const kernel = session.ownKernel(sourceFor(scalar === 'double'), `draw_${type}`);
  const size = SCALARS[scalar].bytes;
  const group = Math.min(256, session.facts.maxWorkGroupSize);
  kernel.setValue(1, Int32Array.from(key));
  inParts(context, storage, 'write', storage.bytes, ({ buffer, at, offset, bytes }) => {
    kernel.setResource(0, buffer);
    kernel.setValue(2, BigUint64Array.of(BigInt(at / size)));
    for (const [place, value] of [bytes / size, offset / size, offset / size / 2 ** 32].entries())
      kernel.setValue(3 + place, Uint32Array.of(value));
    queue.launch(kernel, { global: [Math.ceil(bytes / size / group) * group], local: [group] })();
  });
}
