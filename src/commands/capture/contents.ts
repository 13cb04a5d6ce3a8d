// The components of a buffer, or of one field of its structs, in a file of the device's bytes.

import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { getFloat16 } from '@petamoriken/float16';
import { fieldsIn, readNumpyHeader } from '../../core/data/numpy.js';
import { SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Field } from '../../core/protocol/struct.js';

/** How many bytes of a file are read at a time. */
const PAGE_BYTES = 2 ** 22;

export interface Contents {
  path: string;
  /** Where in the file the first element starts. */
  start: number;
  scalar: ScalarName;
  /** How many elements there are, and the bytes from one to the next. */
  length: number;
  stride: number;
  /** Where in an element each component is. */
  offsets: number[];
}

/** The same components, in a file that ends with them and has no gaps between them. */
export function packedIn(path: string, like: Contents): Contents {
  const { bytes } = SCALARS[like.scalar];
  const stride = like.offsets.length * bytes;
  const start = statSync(path).size - like.length * stride;
  return { ...like, path, start, stride, offsets: like.offsets.map((_, at) => at * bytes) };
}

/** The same field, in a NumPy file of records. */
export function fieldIn(path: string, field: string, like: Contents): Contents {
  const refuse = (why: string): never => {
    throw new Error(`${path} ${why}`);
  };
  const [head, file] = [Buffer.alloc(PAGE_BYTES), openSync(path, 'r')];
  readSync(file, head);
  closeSync(file);
  const array = readNumpyHeader(head, refuse);
  const [{ stride, offsets }] = fieldsIn(array, [{ ...like, path: field }], refuse) as [Field];
  return { ...like, path, start: array.offset, stride, offsets };
}

/** The bytes of the components, without gaps. Contents of one shape are cut at the same places. */
export function* pagesOf({ path, start, scalar, length, stride, offsets }: Contents): Generator<Buffer> {
  const { bytes } = SCALARS[scalar];
  const packed = stride === offsets.length * bytes && offsets.every((offset, at) => offset === at * bytes);
  const step = Math.ceil(PAGE_BYTES / (offsets.length * bytes));
  const file = openSync(path, 'r');
  try {
    for (let first = 0; first < length; first += step) {
      const count = Math.min(step, length - first);
      const read = Buffer.allocUnsafeSlow(count * stride);
      readSync(file, read, 0, read.length, start + first * stride);
      const page = packed ? read : Buffer.allocUnsafeSlow(count * offsets.length * bytes);
      for (let element = 0, to = 0; !packed && element < count; element++)
        for (const offset of offsets)
          for (let byte = 0; byte < bytes; byte++)
            page[to++] = read[element * stride + offset + byte] as number;
      yield page;
    }
  } finally {
    closeSync(file);
  }
}

/** The pages of several contents of one shape, side by side. */
export function* pagesTogether<All extends Contents[]>(
  ...all: All
): Generator<{ [At in keyof All]: Buffer }> {
  const readers = all.map(pagesOf);
  try {
    for (;;) {
      const pages = readers.map((reader) => reader.next().value);
      if (!pages[0]) return;
      yield pages as { [At in keyof All]: Buffer };
    }
  } finally {
    for (const reader of readers) reader.return(undefined);
  }
}

export function areEqual(a: Contents, b: Contents): boolean {
  if (a.path === b.path) return true;
  for (const [one, other] of pagesTogether(a, b)) if (!one.equals(other)) return false;
  return true;
}

/** The bytes of the one value that all components have, if they have one. */
export function constantOf(contents: Contents): Buffer | undefined {
  const { bytes } = SCALARS[contents.scalar];
  let value: Buffer | undefined;
  for (const page of pagesOf(contents)) {
    value ??= Buffer.from(page.subarray(0, bytes));
    if (!value.equals(page.subarray(0, bytes)) || !page.subarray(bytes).equals(page.subarray(0, -bytes)))
      return undefined;
  }
  return value;
}

export function floatsIn(page: Buffer, scalar: ScalarName): Float32Array | Float64Array {
  const { buffer, byteOffset, length } = page;
  if (scalar === 'double') return new Float64Array(buffer, byteOffset, length / 8);
  if (scalar === 'float') return new Float32Array(buffer, byteOffset, length / 4);
  const view = new DataView(buffer, byteOffset, length);
  return new Float32Array(length / 2).map((_, at) => getFloat16(view, 2 * at, true));
}

/** One component as an expression, in the fewest digits that give it back exactly. */
export function spellComponent(bytes: Buffer, scalar: ScalarName): string {
  const info = SCALARS[scalar];
  if (info.kind === 'int') {
    const bits = BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
    return String(info.signed ? BigInt.asIntN(8 * info.bytes, bits) : bits);
  }
  const value = floatsIn(Buffer.from(Uint8Array.from(bytes).buffer), scalar)[0] as number;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Object.is(value, -0)) return '-0.0';
  const shorter = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  const fits = (each: number): boolean => Math.abs(each) <= info.max && Math.fround(each) === value;
  const text = String((scalar === 'double' ? undefined : shorter.find(fits)) ?? value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
