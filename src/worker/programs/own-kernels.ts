// The framework's own kernels. They are one program, since much of a build's time is a fixed cost.

import type { ScalarName } from '../../core/protocol/element.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { MIXERS } from '../fills/random-data.js';
import { SHARES } from '../fills/uneven.js';

const [GOLDEN, FIRST, SECOND] = MIXERS;

const CALIBRATION = `kernel void empty(int unused) {}
kernel void spin(global uint *out) {
  uint x = get_global_id(0);
  for (int iteration = 0; iteration < 1024; iteration++) x = (x ^ x >> 15) * 2654435761u + 1;
  if (x == 0) *out = x;
}`;

// Reading leaves the cache full of clean lines; after writing, the timed run would pay to flush them.
const EVICTION = `
kernel void scatter(global uint4 *data) {
  uint x = (uint)get_global_id(0) * 2654435761u;
  data[get_global_id(0)] = (uint4)(x | 1, x * x, x ^ (x >> 13), x * 40503u);
}
kernel void sweep(global uint4 *data) {
  uint4 v = data[get_global_id(0)];
  if ((v.x | v.y | v.z | v.w) == 0) data[0] = v;
}
kernel void wipe(volatile local uint *words, uint count) {
  for (uint at = get_local_id(0); at < count; at += get_local_size(0)) words[at] = ~0u;
}
kernel void mispredict(volatile global uint *out) {
  uint x = get_global_id(0);
  for (int iteration = 0; iteration < 1 << 17; iteration++) {
    x = (x ^ x >> 15) * 2654435761u + 1;
    if (x >> 31) out[16 * get_global_id(0)] = x;
  }
}`;

/** How many words a checksum has. */
export const SUMS = 4;

export function checksumShape({ type }: DeviceFacts): { width: number; group: number } {
  return type === 'cpu' ? { width: 16, group: 1 } : { width: 4, group: 256 };
}

function checksumSource(width: number): string {
  const lanes = Array.from({ length: width }, (_, lane) => lane);
  const total = (vector: string): string =>
    lanes.map((lane) => `${vector}.s${lane.toString(16)}`).join(' + ');
  return `typedef uint${width} words;
kernel void checksum(global const words *data, uint skip, uint count, uint start, uint mark, global uint *sums) {
  local uint totals[${SUMS}];
  if (get_local_id(0) == 0) for (int k = 0; k < ${SUMS}; k++) totals[k] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  words lane = (words)(${lanes});
  words first = 0, second = 0, linear = 0, poison = 0;
  uint share = (count + get_num_groups(0) - 1) / get_num_groups(0), begin = share * get_group_id(0);
  for (uint at = begin + get_local_id(0); at < min(count, begin + share); at += get_local_size(0)) {
    words x = data[(size_t)skip + at], key = (start + at * ${width} + lane) * ${GOLDEN}u;
    key ^= key >> 15;
    words mixed = (x ^ key) * ${FIRST}u;
    mixed = (mixed ^ mixed >> 15) * ${SECOND}u;
    first += mixed ^ mixed >> 13;
    second += (mixed ^ mixed >> 17) * (key | 1);
    linear += x * (key | 1);
    poison -= as_uint${width}(x == mark);
  }
  ${['first', 'second', 'linear', 'poison'].map((name, k) => `atomic_add(totals + ${k}, ${total(name)});`).join('\n  ')}
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) for (int k = 0; k < ${SUMS}; k++) atomic_add(sums + k, totals[k]);
}`;
}

/** A signed integer has the bits of the unsigned one. */
const STORES = {
  uchar: 'out[at] = (uchar)high',
  ushort: 'out[at] = (ushort)high',
  uint: 'out[at] = high',
  ulong: 'out[at] = (uint2)(low, high)',
  half: 'vstore_half((high >> 21) * 0x1p-11f, at, out)',
  bfloat16: 'out[at] = as_uint((high >> 24) * 0x1p-8f) >> 16',
  float: 'out[at] = (high >> 8) * 0x1p-24f',
  double: 'out[at] = (high * 0x1p21 + (low >> 11)) * 0x1p-53',
};

/** What the kernels store in place of a type that a device may lack. An embedded profile need not have 64-bit integers. */
const STORED_AS: Record<string, string> = { bfloat16: 'ushort', ulong: 'uint2' };

export function drawingKernel(scalar: ScalarName): string {
  return `draw_${scalar in STORES ? scalar : `u${scalar}`}`;
}

/** The data of `fills/random-data.ts` and `fills/uneven.ts`. */
function drawingSource(doubles: boolean): string {
  const kernels = Object.entries(STORES)
    .filter(([type]) => doubles || type !== 'double')
    .map(
      ([type, store]) => `
kernel void draw_${type}(global ${STORED_AS[type] ?? type} *out, uint4 key, uint2 skip, uint count, uint start, uint wraps,
                         uint4 places, int8 shape) {
  uint item = get_global_id(0);
  size_t at = ((size_t)skip.y << 16 << 16) + skip.x + get_global_id(0);
  uint high = word(start + item + key.x, key.y + wraps * ${GOLDEN}u);
  uint low = word(start + item + key.z, key.w + wraps * ${GOLDEN}u);
  if (shape.s0 >= 0) high = uneven(high, low, start, item, places, shape);
  if (item < count) ${store};
}`,
    );
  return `${doubles ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
uint word(uint index, uint mask) {
  uint x = (index * ${GOLDEN}u) ^ mask;
  x = (x ^ (x >> 16)) * ${FIRST}u;
  x = (x ^ (x >> 13)) * ${SECOND}u;
  return x ^ (x >> 16);
}
uint uneven(uint bits, uint dice, uint start, uint at, uint4 places, int8 shape) {
  uint head = places.x, tail = places.y, last = places.z, loud = places.w;
  int halvings = shape.s0, shift = shape.s1, is_signed = shape.s2, quiet = shape.s3, zeros = shape.s4;
  uint large = ((bits >> 2) + ${SHARES.large}u) & (bits & 3 ? ~0u : 0xf0000000u);
  uint size = large >> (at < loud ? halvings + quiet : max(0, halvings - (int)clz(dice))), negative = dice & 1;
  if (zeros && ((start + at) & 0xf0) == 0x70) size = negative = 0;
  if (at < head || at >= tail) {
    size = (at == last ? ${SHARES.last}u : at >= tail ? ${SHARES.tail}u : ${SHARES.head}u) + (bits >> 6);
    negative = at < tail;
  }
  return size >> shift ^ -(negative & is_signed);
}${kernels.join('')}`;
}

export function ownSource(device: DeviceFacts): string {
  const { width } = checksumShape(device);
  return [CALIBRATION, EVICTION, checksumSource(width), drawingSource(device.doubles)].join('\n');
}
