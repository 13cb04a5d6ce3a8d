// How closely an edited kernel must come to the floats that the program computed.

import { median } from 'simple-statistics';
import { DEFAULT_RELATIVE } from '../../core/expression/compiler/rounding.js';
import type { FloatName } from '../../core/protocol/element.js';
import { type Contents, floatsIn, pagesTogether } from './contents.js';

/** A median of this many values is close enough for one significant digit. */
const MOST_SAMPLED = 4096;
/** A kernel that changes its data only slightly must get that change right to within this share. */
const SHARE_OF_CHANGE = 1 / 16;

/** Two units in the last place, which another order of two roundings can make. */
const LEAST_SHARE = { bfloat16: 2 ** -6, half: 2 ** -9, float: 2 ** -22, double: 2 ** -51 };

export type Tolerance = { rel?: string; abs: string };

/** Keeps an even sample of a sequence of unknown length. */
class Sample {
  values: number[] = [];
  #seen = 0;
  #step = 1;

  add(value: number): void {
    if (this.#seen++ % this.#step !== 0 || this.values.push(value) < MOST_SAMPLED) return;
    this.values = this.values.filter((_, at) => at % 2 === 0);
    this.#step *= 2;
  }
}

/**
 * The usual share of each value, or of a typical one that the launch wrote. The default would take the mean
 * of the whole buffer, and what a program never wrote may be any bits at all. Without `start` every component
 * counts as written.
 */
export function toleranceOf(start: Contents | undefined, after: Contents): Tolerance {
  const scalar = after.scalar as FloatName;
  const [sizes, changes] = [new Sample(), new Sample()];
  for (const pages of pagesTogether(after, ...(start ? [start] : []))) {
    const [now, old] = pages.map((page) => floatsIn(page, scalar)) as [Float64Array, Float64Array?];
    for (let at = 0; at < now.length; at++) {
      const [value, was] = [now[at] as number, old ? (old[at] as number) : Number.NaN];
      if (value === was || value === 0 || !Number.isFinite(value)) continue;
      sizes.add(Math.abs(value));
      if (Number.isFinite(was)) changes.add(Math.abs(1 - was / value));
    }
  }
  if (sizes.values.length === 0) return { abs: '0' };
  const change = changes.values.length > 0 ? median(changes.values) : 1;
  const share = Math.min(DEFAULT_RELATIVE[scalar], Math.max(LEAST_SHARE[scalar], change * SHARE_OF_CHANGE));
  const spell = (value: number): string => value.toExponential(0).replace('+', '');
  return { rel: spell(share), abs: spell(share * median(sizes.values)) };
}
