// What to pass for a kernel's parameter.

import {
  type ElementType,
  isFloat,
  parseType,
  SCALARS,
  sizeOf,
  TYPE_NAMES,
  typeName,
} from '../protocol/element.js';
import type { ParameterDescription } from '../protocol/messages.js';
import { imageDimensions, isSize, type Shape } from './guess-shape.js';
import type { KernelText } from './kernel-text.js';

/** The size of a `constant` buffer. A few of them fit into the 64 KiB that every device has. */
const CONSTANT_BYTES = 2 ** 14;
/** Integers may be indices, so they stay below the length of the shortest buffer. */
const SMALL_INTEGERS = '{ random: [0, 32] }';

export interface Guess {
  /** The entry of `args`, as YAML. */
  argument: string;
  buffer?: { name: string; fields: string; written: boolean };
  /** What was guessed, worded as the end of a sentence. */
  said: string;
}

export interface Setting {
  shape: Shape;
  text: KernelText;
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

function guessBuffer(parameter: ParameterDescription, { shape, text, claim }: Setting): Guess {
  const { name, space, layout: { bytes = 1, element } = {} } = parameter;
  const own = claim(name);
  const readOnly = parameter.readOnly || space === 'constant';
  const count =
    space === 'constant'
      ? [Math.ceil(CONSTANT_BYTES / bytes)]
      : [text.strideOf(name), ...Array(shape.order).fill('n')];
  const type = element ? typeName(element) : 'uchar';
  const random = element && (isFloat(element.scalar) || SCALARS[element.scalar].bytes === 1);
  const fill = random ? 'random' : element ? SMALL_INTEGERS : '0';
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
    buffer: { name: own, fields: fields.join(', '), written: !readOnly },
    said: `has ${product(count)} elements of ${element ? type : `${bytes} bytes`}: ${contents}`,
  };
}

function guessValue(
  parameter: ParameterDescription,
  { bytes, element }: NonNullable<ParameterDescription['layout']>,
): Guess | string {
  if (!element) {
    const standIn = TYPE_NAMES.find((name) => sizeOf(parseType(name) as ElementType) === bytes);
    return standIn
      ? { argument: `{ type: ${standIn}, value: 0 }`, said: `is ${bytes} bytes of zeros` }
      : `the fields of its struct of ${bytes} bytes are not known; declare them under \`structs\``;
  }
  const value = isSize(parameter) ? 'n' : isFloat(element.scalar) ? '0.5' : '1';
  const argument = parseType(parameter.type) ? value : `{ type: ${typeName(element)}, value: ${value} }`;
  return { argument, said: `is ${value}` };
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
  if (space === 'private') return guessValue(parameter, layout);
  if (space !== 'local') return guessBuffer(parameter, setting);
  const count = product([setting.text.strideOf(parameter.name), setting.groupItems]);
  return {
    argument: `{ local: ${product([count, layout.bytes])} }`,
    said: `is local memory for ${count} elements`,
  };
}
