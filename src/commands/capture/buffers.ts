// A recorded memory object as a suite's buffer.

import {
  type ElementType,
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
import { areEqual, type Contents } from './contents.js';
import { LeftOut, type RecordedMemory } from './record.js';

/** Components that a check can name: a whole buffer, or one field of its structs. */
export interface Part {
  /** The fields that lead to it; none for a whole buffer. */
  fields: string[];
  before: Contents;
  after: Contents;
  /** Where a trial has shown that the kernel does not read it: what it starts with instead of `before`. */
  blank?: Contents | 'everywhere';
  /** Where it was seen to differ between two runs: how it can still be checked. */
  unsteady?: 'sorted' | 'unchecked';
  /** The name of the buffer that holds `after`, once a check has needed one. */
  expected?: string;
}

export interface CapturedBuffer {
  name: string;
  /** Its keys in a suite, but for `fill`, `access` and `reset`. */
  keys: ItemMap;
  /** The shape of its elements in a NumPy file. */
  sides: number[];
  parts: Part[];
  access?: 'read';
  /** Whether the kernel seems never to read it. */
  seemsOutput: boolean;
  note?: string;
}

const MEM_WRITE_ONLY = 1 << 1;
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

type Shape = Pick<CapturedBuffer, 'keys' | 'sides' | 'parts' | 'note'>;

function imageShape(memory: RecordedMemory, name: string): Shape {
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
function plainShape(memory: RecordedMemory, parameters: ParameterDescription[]): Shape {
  const [first, ...others] = parameters.map(({ layout }) => layout?.element);
  const shared = first && others.every((other) => other?.scalar === first.scalar) ? [first] : [];
  const whole = shared.filter((type) => others.every((other) => other?.width === type.width));
  const type = [...whole, ...shared.map(({ scalar }) => ({ scalar, width: 1 }))].find(
    (each) => memory.size % sizeOf(each) === 0,
  ) ?? { scalar: 'uchar', width: 1 };
  const { size } = layoutOf(type);
  return {
    keys: { type: typeName(type), length: memory.size / size },
    sides: [memory.size / size],
    parts: [partOf(memory, type.scalar, size, componentOffsets(type))],
  };
}

/** `parameters` are those to which the launch passes it. */
export function bufferOf(
  memory: RecordedMemory,
  name: string,
  parameters: ParameterDescription[],
  isOnlyAssigned: boolean,
  declarations: Declarations,
): CapturedBuffer {
  if (memory.size === 0)
    throw new LeftOut(`a suite cannot pass \`${name}\`, which is of type ${parameters[0]?.type}`);
  const shape = memory.shape
    ? imageShape(memory, name)
    : (structShape(memory, parameters, declarations) ?? plainShape(memory, parameters));
  const declaredRead = parameters.every(({ readOnly, space }) => readOnly || space === 'constant');
  const read = (declaredRead || memory.flags & MEM_READ_ONLY) && memory.before === memory.after;
  const seemsOutput = isOnlyAssigned || (memory.flags & MEM_WRITE_ONLY) !== 0 || memory.shape !== undefined;
  return { name, ...shape, access: read ? 'read' : undefined, seemsOutput: !read && seemsOutput };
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
