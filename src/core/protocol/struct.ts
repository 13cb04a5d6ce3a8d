// How OpenCL C lays out a struct, and where the components of each of its fields lie.

import {
  type ElementArray,
  type ElementType,
  layoutOf,
  type Member,
  SCALARS,
  type ScalarName,
  type Struct,
  sizeOf,
} from './element.js';

export function countOf({ dimensions }: Pick<Member, 'dimensions'>): number {
  return dimensions.reduce((a, b) => a * b, 1);
}

/** `packed` and `aligned` are the attributes of those names on the struct. */
export function layOut(
  name: string,
  declared: Omit<Member, 'offset'>[],
  packed: boolean,
  aligned = 1,
): ElementType {
  const roundUp = (value: number, to: number): number => Math.ceil(value / to) * to;
  let [end, alignment] = [0, aligned];
  const members = declared.map((member) => {
    const own = packed ? 1 : layoutOf(member.type).alignment;
    const offset = roundUp(end, own);
    end = offset + sizeOf(member.type) * countOf(member);
    alignment = Math.max(alignment, own);
    return { ...member, offset };
  });
  return { scalar: 'uchar', width: 1, struct: { name, size: roundUp(end, alignment), alignment, members } };
}

/** The components of one field in an array of records. */
export interface Field {
  /** Its name, after those of the structs around it, as in `box.low`. */
  path: string;
  scalar: ScalarName;
  /** The bytes of a record, and where each component lies in it. */
  stride: number;
  offsets: number[];
}

const fields = new WeakMap<Struct, Field[]>();

/** The scalar and vector fields, at any depth, in the order declared. */
export function fieldsOf(struct: Struct): Field[] {
  const found =
    fields.get(struct) ??
    struct.members.flatMap((member): Field[] => {
      const { name, type, offset } = member;
      const starts = Array.from({ length: countOf(member) }, (_, place) => offset + place * sizeOf(type));
      const lanes = Array.from({ length: type.width }, (_, lane) => lane * SCALARS[type.scalar].bytes);
      const inner = type.struct ? fieldsOf(type.struct) : [{ path: '', scalar: type.scalar, offsets: lanes }];
      return inner.map(({ path, scalar, offsets }) => ({
        path: path ? `${name}.${path}` : name,
        scalar,
        stride: struct.size,
        offsets: starts.flatMap((start) => offsets.map((within) => start + within)),
      }));
    });
  fields.set(struct, found);
  return found;
}

/** A field as words: of four bytes where its components lie on those, and else of one. */
export function wordsOf({ scalar, stride, offsets }: Field): {
  Words: Uint8ArrayConstructor | Int32ArrayConstructor;
  stride: number;
  places: Int32Array;
} {
  const { bytes } = SCALARS[scalar];
  const size = [bytes, stride, ...offsets].every((each) => each % 4 === 0) ? 4 : 1;
  const places = offsets.flatMap((offset) =>
    Array.from({ length: bytes / size }, (_, word) => offset / size + word),
  );
  return {
    Words: size === 4 ? Int32Array : Uint8Array,
    stride: stride / size,
    places: Int32Array.from(places),
  };
}

export function fieldAt({ struct }: ElementType, path: string | undefined): Field | undefined {
  return struct && fieldsOf(struct).find((field) => field.path === path);
}

/** One field of a buffer as a buffer of its components. Without a path, the buffer itself. */
export function arrayOf(buffer: ElementArray, path: string | undefined): ElementArray {
  const field = fieldAt(buffer.type, path);
  return field
    ? { type: { scalar: field.scalar, width: 1 }, length: buffer.length * field.offsets.length }
    : buffer;
}

/** The distinct scalar types that an element holds. */
export function scalarsOf({ scalar, struct }: ElementType): ScalarName[] {
  return struct ? [...new Set(fieldsOf(struct).map((field) => field.scalar))] : [scalar];
}

/** As a suite writes a buffer, or a field of one: `bodies.mass`. */
export function fullName({ name, field }: { name: string; field?: string }): string {
  return field ? `${name}.${field}` : name;
}
