// The types of elements. All that depends on how an element lies in memory is worked out here.

export type ScalarName =
  'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | FloatName;

export interface IntegerScalar {
  kind: 'int';
  bytes: number;
  signed: boolean;
  min: bigint;
  max: bigint;
}

export interface FloatScalar {
  kind: 'float';
  bytes: number;
  max: number;
  /** Bits of the significand, the hidden one included. */
  digits: number;
  /** The exponent of the smallest normal number. */
  minExponent: number;
}

function integer(bytes: number, signed: boolean): IntegerScalar {
  const size = 1n << BigInt(8 * bytes);
  const min = signed ? -size / 2n : 0n;
  return { kind: 'int', bytes, signed, min, max: min + size - 1n };
}

export const SCALARS = {
  char: integer(1, true),
  uchar: integer(1, false),
  short: integer(2, true),
  ushort: integer(2, false),
  int: integer(4, true),
  uint: integer(4, false),
  long: integer(8, true),
  ulong: integer(8, false),
  half: { kind: 'float', bytes: 2, max: 65504, digits: 11, minExponent: -14 },
  float: { kind: 'float', bytes: 4, max: 3.4028234663852886e38, digits: 24, minExponent: -126 },
  double: { kind: 'float', bytes: 8, max: Number.MAX_VALUE, digits: 53, minExponent: -1022 },
  bfloat16: { kind: 'float', bytes: 2, max: 3.3895313892515355e38, digits: 8, minExponent: -126 },
} as const satisfies Record<ScalarName, IntegerScalar | FloatScalar>;

/** OpenCL C has no `bfloat16`, so a kernel takes its bits as a `ushort`. */
export type FloatName = 'half' | 'float' | 'double' | 'bfloat16';

export function isFloat(scalar: ScalarName): scalar is FloatName {
  return SCALARS[scalar].kind === 'float';
}

/**
 * An OpenCL scalar or vector type, or a struct. For code that only moves or compares contents, a struct is its
 * bytes: its `scalar` is `uchar`, and each byte is a component. `struct.ts` reaches its fields.
 */
export interface ElementType {
  scalar: ScalarName;
  width: number;
  struct?: Struct;
}

export interface Struct {
  name: string;
  size: number;
  alignment: number;
  members: Member[];
}

export interface Member {
  name: string;
  type: ElementType;
  /** The sizes of an array, outermost first. Empty for a single value. */
  dimensions: number[];
  offset: number;
}

const TYPES = new Map<string, ElementType>(
  (Object.keys(SCALARS) as ScalarName[]).flatMap((scalar) =>
    (scalar === 'bfloat16' ? [''] : ['', '1', '2', '3', '4', '8', '16']).map((suffix) => [
      scalar + suffix,
      { scalar, width: Number(suffix || 1) },
    ]),
  ),
);

export const TYPE_NAMES: readonly string[] = [...TYPES.keys()];

export function parseType(name: string): ElementType | undefined {
  return TYPES.get(name);
}

export function typeName({ scalar, width, struct }: ElementType): string {
  if (struct) return struct.name;
  return width === 1 ? scalar : scalar + width;
}

/** How an element lies in a device's memory. */
export interface Layout {
  /** Bytes, padding included. */
  size: number;
  /** An element's address is a multiple of this. */
  alignment: number;
  /** How many components expressions see. */
  components: number;
  /** The bytes at its end that hold no component. */
  padding: number;
}

/** A 3-vector has the size and the alignment of a 4-vector. */
export function layoutOf({ scalar, width, struct }: ElementType): Layout {
  if (struct) return { size: struct.size, alignment: struct.alignment, components: struct.size, padding: 0 };
  const { bytes } = SCALARS[scalar];
  const size = bytes * (width === 3 ? 4 : width);
  return { size, alignment: size, components: width, padding: size - bytes * width };
}

export function sizeOf(type: ElementType): number {
  return layoutOf(type).size;
}

export interface ElementArray {
  type: ElementType;
  /** In elements. */
  length: number;
}

export function bytesOf({ type, length }: ElementArray): number {
  return sizeOf(type) * length;
}

export function componentsOf({ type, length }: ElementArray): number {
  return layoutOf(type).components * length;
}

/** How NumPy names a scalar type, without the byte order: `f4`, `u1`. It has no `bfloat16`, and takes the bits. */
export function numpyCode(scalar: ScalarName): string {
  if (scalar === 'bfloat16') return 'u2';
  const info = SCALARS[scalar];
  return (info.kind === 'float' ? 'f' : info.signed ? 'i' : 'u') + info.bytes;
}
