// The sizes at which a kernel of unknown purpose is likely to run.

import { type ElementType, SCALARS } from '../../core/protocol/element.js';
import type { KernelDescription, ParameterDescription } from '../../core/protocol/messages.js';
import type { KernelText } from './kernel-text.js';

const SIZE_NAME =
  /^_*([nmkwhd]|n[xyz]|(n|num)_\w+|n(rows|cols|elem\w*|items)|num\w*)$|(len|length|size|count|width|height|depth|rows|cols|columns|stride|pitch|dim)_?\w?$/i;

/** BLAS's name for the length of a matrix's row, as in `lda` or `a_ld`. */
const LEADING_NAME = /(^|_)ld[a-z]?$/i;

/**
 * The values of `n`, for work that grows as n, n², and so on. In each list the first is small enough for
 * `bench check`, and the last takes a CPU under a second.
 */
const SIDES = [
  [2 ** 14, 2 ** 20, 2 ** 22],
  [128, 512, 1024],
  [32, 64, 128],
];
/** Work-groups of 64 to 256 items, which every usual device allows, by the number of dimensions. */
const GROUPS = [
  [[64], [128], [256]],
  [
    [8, 8],
    [16, 16],
    [32, 8],
  ],
  [
    [4, 4, 4],
    [8, 8, 4],
  ],
];

/** As in `x_off`, `offs`, `offd`, `offset0` and `rowOffset`. */
export const OFFSET_NAME = /(^|_)off(_|[a-z]?\d*$)|[oO]ffset/;
const START_NAME = /(^|_)(start|begin|first)(_|$)|[a-z]Start$/;
/** A second guess has this many times the elements, for rows with borders and records of several values. */
const SLACK = 4;

export interface Shape {
  dimensions: number;
  /** A buffer has `slack * n ** order` elements. */
  order: number;
  slack: number;
  sides: number[];
  /** The work-groups to sweep; one where the kernel requires it. */
  groups: number[][];
}

/** The value of an integer, as an expression. It is the size where it is named like one, or bounds an index. */
export function guessInteger(name: string, { scalar }: ElementType, text: KernelText): string {
  const info = SCALARS[scalar];
  if (OFFSET_NAME.test(name) || START_NAME.test(name)) return '0';
  const isNamed = SIZE_NAME.test(name) || LEADING_NAME.test(name);
  const limit = isNamed && info.bytes >= 4 ? 'below' : text.limit(name);
  if (!limit) return '1';
  const size = limit === 'below' ? 'n' : 'n - 1';
  return info.bytes >= 4 ? size : `min(${size}, ${info.max})`;
}

/** The names of the parameters, and of their structs' members, that are given the size. */
function sizesIn(parameters: ParameterDescription[], text: KernelText): string[] {
  return parameters
    .filter(({ space }) => space === 'private')
    .flatMap(
      ({ name, layout }) =>
        layout?.struct?.struct?.members ?? (layout?.element ? { name, type: layout.element } : []),
    )
    .filter(
      ({ name, type }) =>
        !type.struct && SCALARS[type.scalar].kind === 'int' && guessInteger(name, type, text).includes('n'),
    )
    .map(({ name }) => name);
}

export function imageDimensions({ type }: ParameterDescription): number | undefined {
  return Number(/^image([123])d_t$/.exec(type)?.[1]) || undefined;
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

/** `retries` counts the guesses that did not run. After each, the buffers are larger and `n` is smaller. */
export function guessShape(
  { parameters = [], requiredGroup }: KernelDescription,
  text: KernelText,
  retries: number,
): Shape {
  const required = requiredGroup?.findLastIndex((size) => size > 1) ?? -1;
  const dimensions = Math.max(text.dimensions, required + 1);
  const sizes = sizesIn(parameters, text);
  const hasRows = sizes.some((name) => LEADING_NAME.test(name) || text.multipliesBy(name));
  const order = Math.min(SIDES.length, Math.max(dimensions, hasRows ? 2 : 1) + Math.max(0, retries - 1));
  // Devices limit each side of an image to a few thousand pixels, even in one dimension.
  const images = parameters.flatMap((each) => imageDimensions(each) ?? []).map((each) => Math.max(2, each));
  const loops = [...sizes, 'get_global_size'].some((name) => text.loopsTo(name));
  const growth = Math.max(order, dimensions + (loops ? 1 : 0), ...images);
  const groups = requiredGroup
    ? [requiredGroup.slice(0, dimensions)]
    : (GROUPS[dimensions - 1] as number[][]);
  const sides = SIDES[Math.min(growth, SIDES.length) - 1] as number[];
  // Every side must be a whole number of groups.
  const unit = groups.flat().reduce((a, b) => (a * b) / greatestDivisor(a, b));
  return {
    dimensions,
    order,
    slack: retries > 0 ? SLACK : 1,
    groups,
    sides: [...new Set(sides.map((side) => Math.ceil(side / unit) * unit))],
  };
}
