// What to pass for a kernel's parameter.

import { type ElementType, isFloat, parseType, SCALARS, sizeOf, TYPE_NAMES } from '../protocol/element.js';
import type { ParameterDescription } from '../protocol/messages.js';
import { fieldsOf } from '../protocol/struct.js';
import { guessInteger, imageDimensions, type Shape } from './guess-shape.js';
import type { KernelText } from './kernel-text.js';
import type { StructLines } from './structs.js';
import { quoted } from './suite-text.js';

/** The size of a `constant` buffer. A few of them fit into the 64 KiB that every device has. */
const CONSTANT_BYTES = 2 ** 14;
/** Integers may be indices, so they stay below the length of the shortest buffer. */
const SMALL_INTEGERS = '{ random: [0, 32] }';

export interface Guess {
  /** The entry of `args`, as YAML. */
  argument: string;
  /** `checked` is what a check can name: the buffer, or its first field. */
  buffer?: { name: string; fields: string; written: boolean; checked?: string };
  /** What was guessed, worded as the end of a sentence. */
  said: string;
}

export interface Setting {
  shape: Shape;
  text: KernelText;
  structs: StructLines;
  /** The expression for the items of a work-group. */
  groupItems: string;
  /** A name for a buffer that nothing else in the benchmark has. */
  claim(name: string): string;
}

function product(factors: (string | number)[]): string {
  return factors.filter((factor) => factor !== 1).join(' * ') || '1';
}

function guessImage(
  { name, readOnly }: ParameterDescription,
  dimensions: number,
  { text, claim }: Setting,
): Guess {
  const own = claim(name);
  const type = `${text.channelOf(name)}4`;
  const sides = Array(dimensions).fill('n');
  const use = readOnly
    ? `fill: ${type === 'float4' ? 'random' : SMALL_INTEGERS}, access: read`
    : 'access: write';
  return {
    argument: own,
    buffer: { name: own, fields: `type: ${type}, image: [${sides.join(', ')}], ${use}`, written: !readOnly },
    said: `is an image of ${sides.join(' × ')} ${type}`,
  };
}

function fillFor({ scalar, struct }: ElementType): string {
  if (!struct) return isFloat(scalar) || SCALARS[scalar].bytes === 1 ? 'random' : SMALL_INTEGERS;
  const fills = struct.members.map(({ name, type }) => [name, fillFor(type)] as const);
  if (fills.every(([, fill]) => fill === 'random')) return 'random';
  return `{ fields: { ${fills.map(([name, fill]) => `${quoted(name)}: ${fill}`).join(', ')} } }`;
}

function guessBuffer(parameter: ParameterDescription, { shape, text, structs, claim }: Setting): Guess {
  const { name, space, layout: { bytes = 1, struct, element = struct } = {} } = parameter;
  const own = claim(name);
  const readOnly = parameter.readOnly || space === 'constant';
  const count =
    space === 'constant'
      ? [Math.ceil(CONSTANT_BYTES / bytes)]
      : [shape.slack * text.strideOf(name), ...Array(shape.order).fill('n')];
  const type = element ? structs.nameOf(element) : 'uchar';
  const fill = element ? fillFor(element) : '0';
  const field = struct?.struct && fieldsOf(struct.struct)[0];
  const isOutput = !readOnly && text.onlyWrites(name);
  const fields = [
    `type: ${type}`,
    `length: ${product(element ? count : [...count, bytes])}`,
    ...(isOutput ? [] : [`fill: ${fill}`]),
    ...(readOnly ? ['access: read'] : []),
  ];
  const contents = isOutput ? 'an output' : element ? 'random' : 'zeros';
  return {
    argument: own,
    buffer: {
      name: own,
      fields: fields.join(', '),
      written: !readOnly,
      checked: field && `${own}.${field.path}`,
    },
    said: `has ${product(count)} elements of ${element ? type : `${bytes} bytes`}: ${contents}`,
  };
}

/** As YAML. */
function valueFor(name: string, type: ElementType, text: KernelText): string {
  const { scalar, struct } = type;
  if (!struct) return isFloat(scalar) ? '0.5' : quoted(guessInteger(name, type, text));
  return `{ ${struct.members.map((each) => `${quoted(each.name)}: ${valueFor(each.name, each.type, text)}`).join(', ')} }`;
}

function guessValue(
  name: string,
  { bytes, struct, element = struct }: NonNullable<ParameterDescription['layout']>,
  { text, structs }: Setting,
): Guess | string {
  if (!element) {
    const standIn = TYPE_NAMES.find((each) => sizeOf(parseType(each) as ElementType) === bytes);
    return standIn
      ? { argument: `{ type: ${standIn}, value: 0 }`, said: `is ${bytes} bytes of zeros` }
      : `its ${bytes} bytes are no plain struct; pass a pointer to them`;
  }
  const value = valueFor(name, element, text);
  return {
    argument: struct ? `{ type: ${structs.nameOf(struct)}, value: ${value} }` : value,
    said: `is ${value}`,
  };
}

/** A guess, or why a suite cannot give this parameter. */
export function guessArgument(parameter: ParameterDescription, setting: Setting): Guess | string {
  const { type, space, layout } = parameter;
  const dimensions = imageDimensions(parameter);
  if (dimensions) return guessImage(parameter, dimensions, setting);
  if (type === 'sampler_t') {
    const argument = '{ sampler: { normalized: false, addressing: clamp-to-edge, filter: nearest } }';
    return { argument, said: 'takes the nearest pixel, and clamps to the edge' };
  }
  if (!layout) return `a suite cannot pass a ${type}`;
  if (space === 'private') return guessValue(parameter.name, layout, setting);
  if (space !== 'local') return guessBuffer(parameter, setting);
  const count = product([setting.shape.slack * setting.text.strideOf(parameter.name), setting.groupItems]);
  return {
    argument: `{ local: ${product([count, layout.bytes])} }`,
    said: `is local memory for ${count} elements`,
  };
}
