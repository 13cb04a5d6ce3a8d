// The numbers of a NumPy array as components of another type, byte order or order of axes, a part at a time.

import { getFloat16 } from '@petamoriken/float16';
import { ROUNDING } from '../expression/compiler/rounding.js';
import { convert } from '../expression/evaluate.js';
import type { Page } from '../expression/scope.js';
import { isFloat, numpyCode, SCALARS, type ScalarName } from '../protocol/element.js';
import type { Scalar } from '../protocol/expression.js';
import type { FileFill, NumpyDecoding } from '../protocol/fills.js';
import type { Field } from '../protocol/struct.js';
import type { Refuse } from './decoded.js';
import { readInto } from './read-into.js';

export type NumpyFill = FileFill & { field: Field; decoding: NumpyDecoding };

/** About this many bytes of a file are in memory at a time. */
const PART_BYTES = 2 ** 20;
/** The components that are converted at a time, where all are wanted. */
const PART = 2 ** 17;

type Getter = (view: DataView, at: number, little: boolean) => number;

/** A BigInt for each value would be several times slower, so 64-bit integers are read as two words, and may be rounded. */
const GETTERS: Record<string, Getter> = {
  b1: (view, at) => Number(view.getUint8(at) !== 0),
  i1: (view, at) => view.getInt8(at),
  u1: (view, at) => view.getUint8(at),
  i2: (view, at, little) => view.getInt16(at, little),
  u2: (view, at, little) => view.getUint16(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i8: (view, at, little) =>
    view.getInt32(little ? at + 4 : at, little) * 2 ** 32 + view.getUint32(little ? at : at + 4, little),
  u8: (view, at, little) =>
    view.getUint32(little ? at + 4 : at, little) * 2 ** 32 + view.getUint32(little ? at : at + 4, little),
  f2: (view, at, little) => getFloat16(view, at, little),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

const float = new DataView(new ArrayBuffer(4));

/** A bfloat16 is the upper half of a float. */
const getBfloat: Getter = (view, at, little) => {
  float.setUint16(0, view.getUint16(at, little));
  return float.getFloat32(0);
};

export function isNumpyFill(fill: FileFill): fill is NumpyFill {
  return fill.decoding?.format === 'npy';
}

/** Whether the file's type is the buffer's, in either byte order. */
export function holdsBits(code: string, scalar: ScalarName): boolean {
  return code.slice(1) === numpyCode(scalar);
}

/** In components. */
export function countOf({ field, decoding }: NumpyFill): number {
  return decoding.shape.reduce((a, b) => a * b, field.offsets.length);
}

/** A float may be rounded, but an integer must stay what it is. Gives the reason where a value does not fit. */
function fitted(value: Scalar, scalar: ScalarName): Scalar | string {
  const result = convert(value, scalar);
  return typeof value === 'bigint' && typeof result === 'number' && BigInt(result) !== value
    ? `${value}, which \`${scalar}\` cannot hold exactly`
    : result;
}

/** As Python would name the item that the file holds at this place. */
function nameOf({ field, decoding: { shape, fortran } }: NumpyFill, item: number): string {
  let rest = item;
  const indices = (fortran ? shape : shape.toReversed()).map((size) => {
    const index = rest % size;
    rest = (rest - index) / size;
    return index;
  });
  return `[${(fortran ? indices : indices.toReversed()).join(', ')}]${field.path && ` in \`${field.path}\``}`;
}

/** Fills `page` with the components from `start` on, in the order of the file. */
export function readValues(fill: NumpyFill, page: Page, start: number, refuse: Refuse): void {
  const { scalar, stride, offsets } = fill.field;
  const { code } = fill.decoding;
  const [kind, little, whole] = [code.slice(1), code[0] !== '>', code[1] !== 'f'];
  const bits = scalar === 'bfloat16' && holdsBits(code, scalar);
  const get = bits ? getBfloat : (GETTERS[kind] as Getter);
  const info = SCALARS[scalar];
  const round = isFloat(scalar) ? ROUNDING[scalar] : Math.trunc;
  const rounds = isFloat(scalar) && !whole;
  const wide = info.kind === 'int' && info.bytes === 8;
  const most = Math.min(Number(info.max), rounds ? Infinity : Number.MAX_SAFE_INTEGER);
  const least = info.kind === 'int' ? Math.max(Number(info.min), -Number.MAX_SAFE_INTEGER) : -most;
  const end = Math.ceil((start + page.length) / offsets.length);
  let item = Math.floor(start / offsets.length);
  let place = start % offsets.length;
  const bytes = new Uint8Array(Math.min(end - item, Math.ceil(PART_BYTES / stride)) * stride);
  const view = new DataView(bytes.buffer);
  for (let to = 0, record = bytes.length; to < page.length; to++) {
    if (record === bytes.length) {
      readInto(bytes.subarray(0, (end - item) * stride), fill.path, fill.offset + item * stride);
      record = 0;
    }
    const at = record + (offsets[place] as number);
    const value = get(view, at, little);
    const rounded = round(value);
    if (value >= least && value <= most && (rounds || rounded === value))
      page[to] = wide ? BigInt(rounded) : rounded;
    else {
      const exact =
        kind === 'i8'
          ? view.getBigInt64(at, little)
          : kind === 'u8'
            ? view.getBigUint64(at, little)
            : whole && !bits
              ? BigInt(value)
              : value;
      const result = fitted(exact, scalar);
      if (typeof result === 'string')
        refuse(
          `has, at ${nameOf(fill, item)}, ${result}: change the buffer's type, or convert the array with \`.astype\``,
        );
      page[to] = result;
    }
    if (++place < offsets.length) continue;
    place = 0;
    record += stride;
    item++;
  }
}

/** Calls `take` with the components in the order of the file, in one array that is used over and over. */
function eachPart(fill: NumpyFill, take: (part: Page) => void, refuse: Refuse): void {
  const { scalar } = fill.field;
  const count = countOf(fill);
  const scratch = new (scalar === 'long' || scalar === 'ulong' ? BigInt64Array : Float64Array)(
    Math.min(count, PART),
  );
  for (let start = 0; start < count; start += PART) {
    const part = scratch.subarray(0, count - start);
    readValues(fill, part, start, refuse);
    take(part);
  }
}

/** Refuses the first value that the buffer's type cannot hold. */
export function requireFit(fill: NumpyFill, refuse: Refuse): void {
  if (!holdsBits(fill.decoding.code, fill.field.scalar)) eachPart(fill, () => {}, refuse);
}

/** Fills `all` from an array in Fortran order, in which the first index changes fastest. */
export function readInCOrder(fill: NumpyFill, all: Page, refuse: Refuse): void {
  const components = fill.field.offsets.length;
  const { shape } = fill.decoding;
  // The axes from the file's fastest to its slowest, and how far a step along each moves in C order.
  const sizes = [components, ...shape];
  const steps = [1, ...shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, components))];
  const indices = sizes.map(() => 0);
  let to = 0;
  const scatter = (part: Page): void => {
    let at = to;
    for (let from = 0; from < part.length; from++) {
      all[at] = part[from] as Scalar;
      for (let axis = 0; axis < sizes.length; axis++) {
        at += steps[axis] as number;
        if (++(indices[axis] as number) < (sizes[axis] as number)) break;
        at -= (steps[axis] as number) * (sizes[axis] as number);
        indices[axis] = 0;
      }
    }
    to = at;
  };
  eachPart(fill, scatter, refuse);
}
