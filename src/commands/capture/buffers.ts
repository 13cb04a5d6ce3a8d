// A recorded memory object as a suite's buffer.

import {
  type ElementType,
  isFloat,
  layoutOf,
  SCALARS,
  type ScalarName,
  sizeOf,
  typeName,
} from '../../core/protocol/element.js';
import type { ParameterDescription } from '../../core/protocol/messages.js';
import { fieldsOf } from '../../core/protocol/struct.js';
import type { ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';
import type { Declarations } from '../init/declarations.js';
import type { RecordedMemory } from '../preload/recording.js';
import { areEqual, type Contents, pagesOf } from './contents.js';
import { LeftOut } from './left-out.js';
import { floatsBehindBytes, type NumberUse } from './numbers.js';

/** Contents in which all that a kernel writes is blank. */
export interface Blank {
  contents: Contents;
  everywhere: boolean;
}

/** Components that a check can name: a whole buffer, or one field of its structs. */
export interface Part {
  /** The fields that lead to it; none for a whole buffer. */
  fields: string[];
  before: Contents;
  after: Contents;
  /** Where a trial has shown that the kernel does not read it: what it starts with instead of `before`. */
  blank?: Blank;
  /** Where it was seen to differ between two runs: how it can still be checked. */
  unsteady?: 'sorted' | 'unchecked';
  /** Whether it is in the same order as the launch's other parts that say so. */
  together?: boolean;
  /** Whether its integers were rounded from floats. */
  rounded?: boolean;
}

export interface CapturedBuffer {
  name: string;
  /** Its keys in a suite, but for `fill`, `access` and `reset`. */
  keys: ItemMap;
  /** The shape of its elements in a NumPy file. */
  sides: number[];
  parts: Part[];
  access?: 'read';
  /** The image over it, where kernels get one. */
  view?: { name: string; keys: ItemMap };
  /** Whether it may hold data of several kinds, as an arena or a struct that is kept as bytes does. */
  mixed?: boolean;
  /** Whether its kernel's text shows it to be a list, which may keep one order in every trial and yet not later. */
  appended?: boolean;
  note?: string;
}

/** A parameter to which a buffer is passed. */
export interface Use {
  parameter: ParameterDescription;
  numbers: NumberUse;
}

const MEM_READ_ONLY = 1 << 2;

/** By `cl_channel_order`: where in a pixel the channels R, G, B and A are. */
const CHANNEL_ORDERS: Record<number, number[]> = {
  4272: [0],
  4274: [0, 1],
  4277: [0, 1, 2, 3],
  4278: [2, 1, 0, 3],
  4279: [1, 2, 3, 0],
};
/** By `cl_channel_type`, from its first value on. The first four are normalized, and the gaps are packed formats. */
const FIRST_CHANNEL_TYPE = 0x10d0;
const CHANNEL_TYPES = 'char short uchar ushort - - - char short int uchar ushort uint half float'.split(' ');

function componentOffsets({ scalar, width }: ElementType): number[] {
  return Array.from({ length: width }, (_, at) => at * SCALARS[scalar].bytes);
}

function partOf(
  memory: RecordedMemory,
  scalar: ScalarName,
  stride: number,
  offsets: number[],
  fields: string[] = [],
): Part {
  const shape = { start: 0, scalar, length: memory.size / stride, stride, offsets };
  return { fields, before: { ...shape, path: memory.before }, after: { ...shape, path: memory.after } };
}

export function isChanged({ before, after }: Part): boolean {
  return !areEqual(before, after);
}

type Shape = Pick<CapturedBuffer, 'keys' | 'sides' | 'parts' | 'note' | 'mixed'>;

export function imageShape(memory: RecordedMemory, name: string): Shape {
  const { format: [order, channelType] = [0, 0], shape = [] } = memory;
  const [places, kind] = [CHANNEL_ORDERS[order], channelType - FIRST_CHANNEL_TYPE];
  const scalar = CHANNEL_TYPES[kind] as ScalarName;
  if (!places || !(scalar in SCALARS))
    throw new LeftOut(
      `a suite has no format for the image \`${name}\` (channel order 0x${order.toString(16)}, type 0x${channelType.toString(16)})`,
    );
  const type = { scalar, width: places.length };
  return {
    keys: { type: typeName(type), image: shape, normalized: kind < 4 || undefined },
    sides: shape.toReversed(),
    parts: [
      partOf(
        memory,
        scalar,
        sizeOf(type),
        places.map((place) => place * SCALARS[scalar].bytes),
      ),
    ],
    note: places[0]
      ? `the image \`${name}\` is kept as RGBA, and the program orders its channels otherwise`
      : undefined,
  };
}

/** Nothing unless all the parameters point to one struct, and the buffer is a whole number of it. */
function structShape(
  memory: RecordedMemory,
  parameters: ParameterDescription[],
  declarations: Declarations,
): Shape | undefined {
  const [type, ...others] = parameters.map(({ layout }) => layout?.struct);
  const struct = type?.struct;
  if (
    !struct ||
    memory.size % struct.size !== 0 ||
    others.some((other) => other?.struct?.name !== struct.name)
  )
    return undefined;
  const length = memory.size / struct.size;
  return {
    keys: { type: declarations.typeName(type), length },
    sides: [length],
    parts: fieldsOf(struct).map(({ path, scalar, stride, offsets }) =>
      partOf(memory, scalar, stride, offsets, path.split('.')),
    ),
  };
}

/** The type that the parameters point to; or bytes, where they disagree or the buffer is no whole number of it. */
function plainShape(memory: RecordedMemory, uses: Use[]): Shape {
  const [first, ...others] = uses.map(({ parameter }) => parameter.layout?.element);
  const shared = first && others.every((other) => other?.scalar === first.scalar) ? [first] : [];
  const whole = shared.filter((type) => others.every((other) => other?.width === type.width));
  const declared = [...whole, ...shared.map(({ scalar }) => ({ scalar, width: 1 }))].find(
    (each) => memory.size % sizeOf(each) === 0,
  );
  const isBytes = !declared || SCALARS[declared.scalar].bytes === 1;
  const named = uses.map(({ parameter, numbers }): [string, NumberUse] => [parameter.name, numbers]);
  const floats = isBytes ? floatsBehindBytes(memory, named) : undefined;
  const type = (!floats && declared) || { scalar: floats ?? 'uchar', width: 1 };
  const { size } = layoutOf(type);
  return {
    keys: { type: typeName(type), length: memory.size / size },
    sides: [memory.size / size],
    parts: [partOf(memory, type.scalar, size, componentOffsets(type))],
    mixed: floats
      ? memory.before !== memory.after
      : isBytes && (!declared || named.some(([name, use]) => use.castOf(name))),
  };
}

/** A mask or a set of labels has no more values than this, and one of them is not near another. */
const MOST_LABELS = 8;

function hasManyValues(contents: Contents): boolean {
  const seen = new Set<number>();
  for (const page of pagesOf(contents))
    for (const byte of page) if (seen.add(byte).size > MOST_LABELS) return true;
  return false;
}

/** Pixels and other narrow integers of a kernel that computes in floats. Wider ones are likelier to be counts or indices. */
function isRounded({ after }: Part, { keys }: Shape, uses: Use[]): boolean {
  if (isFloat(after.scalar) || SCALARS[after.scalar].bytes > 2) return false;
  return (
    keys.normalized === true ||
    (uses.some(({ parameter, numbers }) => !parameter.readOnly && numbers.computes) && hasManyValues(after))
  );
}

export function bufferOf(
  memory: RecordedMemory,
  name: string,
  uses: Use[],
  declarations: Declarations,
): CapturedBuffer {
  const parameters = uses.map(({ parameter }) => parameter);
  if (memory.size === 0)
    throw new LeftOut(`a suite cannot pass \`${name}\`, which is of type ${parameters[0]?.type}`);
  const shape = memory.shape
    ? imageShape(memory, name)
    : (structShape(memory, parameters, declarations) ?? plainShape(memory, uses));
  const declaredRead = parameters.every(({ readOnly, space }) => readOnly || space === 'constant');
  const read = (declaredRead || memory.flags & MEM_READ_ONLY) && memory.before === memory.after;
  const parts = shape.parts.map((part) => ({ ...part, rounded: isRounded(part, shape, uses) }));
  const buffer: CapturedBuffer = { name, ...shape, parts, access: read ? 'read' : undefined };
  if (!memory.overBuffer) return buffer;
  const view = { name: declarations.claim(`${name}_image`), keys: { view: name, ...shape.keys } };
  return { ...buffer, keys: { type: shape.keys.type, length: memory.shape?.[0] }, view };
}

/** Sub-buffers become buffers of their own, which is the same only while the launch changes no byte that they share. */
export function sharesChangedBytes(a: RecordedMemory, b: RecordedMemory): boolean {
  const [from, to] = [Math.max(a.offset, b.offset), Math.min(a.offset + a.size, b.offset + b.size)];
  if (a.whole !== b.whole || from >= to) return false;
  const shared = {
    start: from - a.offset,
    scalar: 'uchar' as const,
    length: to - from,
    stride: 1,
    offsets: [0],
  };
  return !areEqual({ ...shared, path: a.before }, { ...shared, path: a.after });
}
