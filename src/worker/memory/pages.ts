// Between components as expressions see them, and bytes as devices do: 3-vectors are padded, and halves
// are 16 bits.

import type { Page } from '../../expression/scope.js';
import { type ElementType, lanes, SCALARS, type ScalarName } from '../../protocol/element.js';
import type { Scalar } from '../../protocol/job.js';
import { packHalves, unpackHalves } from './halves.js';

interface PageClass {
  new (length: number): Page;
  new (buffer: ArrayBufferLike, offset?: number, length?: number): Page;
}

export const PAGE_CLASSES: Record<ScalarName, PageClass> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  half: Float32Array,
  float: Float32Array,
  double: Float64Array,
};

/** Whether a page's bytes are the device's bytes. */
export function isPlain({ scalar, width }: ElementType): boolean {
  return scalar !== 'half' && width !== 3;
}

export function pageOf(scalar: ScalarName, values: Scalar[]): Page {
  const page = new PAGE_CLASSES[scalar](values.length);
  const big = page instanceof BigInt64Array || page instanceof BigUint64Array;
  (page as { set(values: Scalar[]): void }).set(big ? values.map(BigInt) : values.map(Number));
  return page;
}

function bytesIn({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Copies the first three components of each element from one stride to another. */
function restride(from: Uint8Array, size: number, fromLanes: number, toLanes: number): Uint8Array {
  const elements = from.length / size / fromLanes;
  const to = new Uint8Array(elements * size * toLanes);
  for (let element = 0; element < elements; element++) {
    for (let byte = 0; byte < 3 * size; byte++)
      to[element * size * toLanes + byte] = from[element * size * fromLanes + byte] as number;
  }
  return to;
}

/** The little-endian bytes of components, without padding. */
export function pack(page: Page, scalar: ScalarName): Uint8Array {
  return scalar === 'half' ? bytesIn(packHalves(page as Float32Array)) : bytesIn(page);
}

/** `bytes` must start at the start of its buffer. */
export function unpack(bytes: Uint8Array, scalar: ScalarName): Page {
  const count = bytes.length / SCALARS[scalar].bytes;
  if (scalar === 'half') return unpackHalves(new Uint16Array(bytes.buffer, 0, count));
  return new PAGE_CLASSES[scalar](bytes.buffer, 0, count);
}

/** For whole elements. */
export function encode(page: Page, type: ElementType): Uint8Array {
  const bytes = pack(page, type.scalar);
  return type.width === 3 ? restride(bytes, SCALARS[type.scalar].bytes, 3, lanes(type)) : bytes;
}

export function decode(bytes: Uint8Array, type: ElementType): Page {
  return unpack(
    type.width === 3 ? restride(bytes, SCALARS[type.scalar].bytes, lanes(type), 3) : bytes,
    type.scalar,
  );
}

export function copyInto(page: Page, from: Page): void {
  bytesIn(page).set(bytesIn(from));
}
