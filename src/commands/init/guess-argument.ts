// What to pass for a kernel's parameter.

import {
  type ElementType,
  isFloat,
  parseType,
  SCALARS,
  sizeOf,
  TYPE_NAMES,
} from '../../core/protocol/element.js';
import type { ParameterDescription } from '../../core/protocol/messages.js';
import { fieldsOf } from '../../core/protocol/struct.js';
import { type Item, type ItemMap, printArgument } from '../../pipeline/suite/yaml/print-yaml.js';
import type { Declarations } from './declarations.js';
import { guessInteger, imageDimensions, OFFSET_NAME, type Shape } from './guess-shape.js';
import type { KernelText } from './kernel-text.js';

/** The size of a `constant` buffer. A few of them fit into the 64 KiB that every device has. */
const CONSTANT_BYTES = 2 ** 14;
/** Integers may be indices, so they stay below the length of the shortest buffer. */
const SMALL_INTEGERS = { random: [0, 32] };
/** Positive data would hide a wrong sign, and cannot tell a rectifier from a copy. */
const SIGNED = { random: [-1, 1] };

export interface Guess {
  /** The entry of `args`. */
  argument: Item;
  isInteger?: boolean;
  /** `checked` is what a check can name: the buffer, or its first field. */
  buffer?: { name: string; written: boolean; checked?: string };
  /** Of `buffers`: that one, and any that shares its memory. */
  entries?: [name: string, keys: ItemMap][];
  /** Set where the next parameter is this pointer's offset: the `let` value that it gets. */
  offset?: string;
  /** What was guessed, worded as the end of a sentence. */
  said: string;
}

export interface Setting {
  shape: Shape;
  text: KernelText;
  declarations: Declarations;
  /** The expression for the items of a work-group. */
  groupItems: string;
}

function product(factors: (string | number)[]): string {
  return factors.filter((factor) => factor !== 1).join(' * ') || '1';
}

function guessImage(
  { name, readOnly }: ParameterDescription,
  dimensions: number,
  { text, declarations }: Setting,
): Guess {
  const own = declarations.claim(name);
  const type = `${text.channelOf(name)}4`;
  const sides = Array(dimensions).fill('n');
  return {
    argument: own,
    buffer: { name: own, written: !readOnly },
    entries: [[own, { type, image: sides, ...useOfImage(type, readOnly) }]],
    said: `is an image of ${sides.join(' × ')} ${type}`,
  };
}

function useOfImage(type: string, readOnly: boolean): ItemMap {
  return readOnly ? { fill: fillFor(parseType(type) as ElementType), access: 'read' } : { access: 'write' };
}

function guessImageOverBuffer(
  { name, readOnly }: ParameterDescription,
  { shape, text, declarations }: Setting,
): Guess {
  const [own, data] = [declarations.claim(name), declarations.claim(`${name}_data`)];
  const type = `${text.channelOf(name)}4`;
  const length = product([shape.slack, ...Array(shape.order).fill('n')]);
  return {
    argument: own,
    buffer: { name: data, written: !readOnly },
    entries: [
      [data, { type, length, ...useOfImage(type, readOnly) }],
      [own, { view: data, type, image: length }],
    ],
    said: `is an image over a buffer of ${length} ${type}`,
  };
}

function fillFor({ scalar, struct }: ElementType): Item {
  if (!struct) return isFloat(scalar) ? SIGNED : SCALARS[scalar].bytes === 1 ? 'random' : SMALL_INTEGERS;
  const fills = struct.members.map(({ name, type }) => [name, fillFor(type)] as const);
  const [first, ...others] = fills.map(([, fill]) => fill);
  if (others.every((fill) => fill === first) && !struct.members.some(({ type }) => type.struct)) return first;
  return { fields: Object.fromEntries(fills) };
}

function isOffset(parameter: ParameterDescription | undefined): parameter is ParameterDescription {
  const { scalar = 'float', width } = parameter?.layout?.element ?? {};
  return (
    parameter?.space === 'private' && !isFloat(scalar) && width === 1 && OFFSET_NAME.test(parameter.name)
  );
}

/** A pointer that has an offset after it gets an arena, with its data as a view. */
function guessBuffer(
  parameter: ParameterDescription,
  next: ParameterDescription | undefined,
  { shape, text, declarations }: Setting,
): Guess {
  const { name, space, layout: { bytes: declared = 1, struct, element: pointee = struct } = {} } = parameter;
  const inArena = space === 'global' && isOffset(next);
  const cast = inArena && declared === 1 ? parseType(text.castOf(name) ?? '') : undefined;
  const [element, bytes] = cast ? [cast, sizeOf(cast)] : [pointee, declared];
  const own = declarations.claim(name);
  const readOnly = parameter.readOnly || space === 'constant';
  const count =
    space === 'constant'
      ? [Math.ceil(CONSTANT_BYTES / bytes)]
      : [shape.slack * text.strideOf(name), ...Array(shape.order).fill('n')];
  const type = element ? declarations.typeName(element) : 'uchar';
  const field = struct?.struct && fieldsOf(struct.struct)[0];
  const isOutput = !readOnly && text.onlyWrites(name);
  const length = product(element ? count : [...count, bytes]);
  const fill = isOutput ? undefined : element ? fillFor(element) : 0;
  const keys = { type, length, fill, access: readOnly ? 'read' : undefined };
  const contents = isOutput ? 'an output' : element ? 'random' : 'zeros';
  const guess = {
    buffer: { name: own, written: !readOnly, checked: field && `${own}.${field.path}` },
    said: `has ${product(count)} elements of ${element ? type : `${bytes} bytes`}: ${contents}`,
  };
  if (!inArena) return { ...guess, argument: own, entries: [[own, keys]] };
  const [arena, offset] = [declarations.claim(`${name}_arena`), declarations.declare('let', next.name, 0)];
  const inBytes = declared === 1 || !element || text.isCastToBytes(name);
  const whole = inBytes
    ? { type: 'uchar', length: `${offset} + ${product([...count, bytes])}` }
    : { type, length: `${offset} + ${length}` };
  return {
    ...guess,
    argument: arena,
    offset,
    entries: [
      [arena, whole],
      [own, { view: arena, at: offset, ...keys }],
    ],
  };
}

function valueFor(name: string, type: ElementType, text: KernelText): Item {
  const { scalar, struct } = type;
  if (!struct) return isFloat(scalar) ? 0.5 : guessInteger(name, type, text);
  return Object.fromEntries(struct.members.map((each) => [each.name, valueFor(each.name, each.type, text)]));
}

function guessValue(
  name: string,
  { bytes, struct, element = struct }: NonNullable<ParameterDescription['layout']>,
  { text, declarations }: Setting,
): Guess | string {
  if (!element) {
    const standIn = TYPE_NAMES.find((each) => sizeOf(parseType(each) as ElementType) === bytes);
    return standIn
      ? { argument: { type: standIn, value: 0 }, said: `is ${bytes} bytes of zeros` }
      : `its ${bytes} bytes are no plain struct; pass a pointer to them`;
  }
  const value = valueFor(name, element, text);
  return {
    argument: struct ? { type: declarations.typeName(struct), value } : value,
    isInteger: !struct && !isFloat(element.scalar),
    said: `is ${printArgument(value)}`,
  };
}

/** A guess, or why a suite cannot give this parameter. */
export function guessArgument(
  parameter: ParameterDescription,
  next: ParameterDescription | undefined,
  setting: Setting,
): Guess | string {
  const { type, space, layout } = parameter;
  const dimensions = imageDimensions(parameter);
  if (dimensions) return guessImage(parameter, dimensions, setting);
  if (type === 'image1d_buffer_t') return guessImageOverBuffer(parameter, setting);
  if (type === 'sampler_t') {
    const argument = { sampler: { normalized: false, addressing: 'clamp-to-edge', filter: 'nearest' } };
    return { argument, said: 'takes the nearest pixel, and clamps to the edge' };
  }
  if (!layout) return `a suite cannot pass a ${type}`;
  if (space === 'private') return guessValue(parameter.name, layout, setting);
  if (space !== 'local') return guessBuffer(parameter, next, setting);
  const count = product([setting.shape.slack * setting.text.strideOf(parameter.name), setting.groupItems]);
  return {
    argument: { local: product([count, layout.bytes]) },
    said: `is local memory for ${count} elements`,
  };
}
