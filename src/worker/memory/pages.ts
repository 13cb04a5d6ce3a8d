// Between components as expressions see them, and bytes as devices do: 3-vectors are padded, and halves
// are 16 bits.

import type { Page } from '../../core/expression/scope.js';
import { type ElementType, layoutOf, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Scalar } from '../../core/protocol/expression.js';
import { packBfloats, packHalves, unpackBfloats, unpackHalves } from './halves.js';

interface PageClass {
  BYTES_PER_ELEMENT: number;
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
  bfloat16: Float32Array,
  float: Float32Array,
  double: Float64Array,
};

/** How the types that a page holds as floats become their 16 bits, and come back. */
const NARROW: Partial<
  Record<ScalarName, { pack(floats: Float32Array): Uint16Array; unpack(bits: Uint16Array): Float32Array }>
> = {
  half: { pack: packHalves, unpack: unpackHalves },
  bfloat16: { pack: packBfloats, unpack: unpackBfloats },
};

/** Whether a page's bytes are the device's bytes. */
export function isPlain(type: ElementType): boolean {
  return !NARROW[type.scalar] && layoutOf(type).padding === 0;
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

/** Copies elements from one size to another, which adds or drops the padding at their ends. */
function restride(from: Uint8Array, fromSize: number, toSize: number): Uint8Array {
  if (fromSize === toSize) return from;
  const [elements, kept] = [from.length / fromSize, Math.min(fromSize, toSize)];
  const to = new Uint8Array(elements * toSize);
  for (let element = 0; element < elements; element++) {
    for (let byte = 0; byte < kept; byte++)
      to[element * toSize + byte] = from[element * fromSize + byte] as number;
  }
  return to;
}

/** The little-endian bytes of components, without padding. */
export function pack(page: Page, scalar: ScalarName): Uint8Array {
  return bytesIn(NARROW[scalar]?.pack(page as Float32Array) ?? page);
}

/** `bytes` must start at the start of its buffer. */
export function unpack(bytes: Uint8Array, scalar: ScalarName): Page {
  const count = bytes.length / SCALARS[scalar].bytes;
  return (
    NARROW[scalar]?.unpack(new Uint16Array(bytes.buffer, 0, count)) ??
    new PAGE_CLASSES[scalar](bytes.buffer, 0, count)
  );
}

/** For whole elements. */
export function encode(page: Page, type: ElementType): Uint8Array {
  const { size, padding } = layoutOf(type);
  return restride(pack(page, type.scalar), size - padding, size);
}

export function decode(bytes: Uint8Array, type: ElementType): Page {
  const { size, padding } = layoutOf(type);
  return unpack(restride(bytes, size, size - padding), type.scalar);
}

export function copyInto(page: Page, from: Page): void {
  bytesIn(page).set(bytesIn(from));
}
