// The sizes at which a kernel of unknown purpose is likely to run.

import { SCALARS } from '../protocol/element.js';
import type { KernelDescription, ParameterDescription } from '../protocol/messages.js';
import type { KernelText } from './kernel-text.js';

const SIZE_NAME =
  /^_*([nmkwhd]|n[xyz]|ld[a-z]?|(n|num)_\w+|n(rows|cols|elem\w*|items)|num\w*)$|(len|length|size|count|width|height|depth|rows|cols|columns|stride|pitch|dim)_?\w?$/i;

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

export interface Shape {
  dimensions: number;
  /** A buffer has `n ** order` elements. */
  order: number;
  sides: number[];
  /** The work-groups to sweep; one where the kernel requires it. */
  groups: number[][];
}

/** Whether a parameter is named like a size, and is an integer wide enough to hold one. */
export function isSize({ name, space, layout }: ParameterDescription): boolean {
  const scalar = layout?.element && SCALARS[layout.element.scalar];
  return space === 'private' && scalar?.kind === 'int' && scalar.bytes >= 4 && SIZE_NAME.test(name);
}

export function imageDimensions({ type }: ParameterDescription): number | undefined {
  return Number(/^image([123])d_t$/.exec(type)?.[1]) || undefined;
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}

export function guessShape({ parameters = [], requiredGroup }: KernelDescription, text: KernelText): Shape {
  const required = requiredGroup?.findLastIndex((size) => size > 1) ?? -1;
  const dimensions = Math.max(text.dimensions, required + 1);
  const hasRows = parameters.some((each) => isSize(each) && text.multipliesBy(each.name));
  const order = Math.max(dimensions, hasRows ? 2 : 1);
  // Devices limit each side of an image to a few thousand pixels, even in one dimension.
  const images = parameters.flatMap((each) => imageDimensions(each) ?? []).map((each) => Math.max(2, each));
  const sizes = [...parameters.filter(isSize).map(({ name }) => name), 'get_global_size'];
  const loops = sizes.some((name) => text.loopsTo(name));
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
    groups,
    sides: [...new Set(sides.map((side) => Math.ceil(side / unit) * unit))],
  };
}
