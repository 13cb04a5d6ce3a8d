// The ways in which two cases can differ.

import type { Value } from '../../../core/protocol/expression.js';
import type { Point, SearchSpace } from '../search-space.js';

export interface Distance {
  /** From 0 for cases that agree in this respect to 1 for those at its two ends. */
  between(a: Point, b: Point): number;
  /** How much it is thought to matter before anything is measured. At 1, its two ends are still correlated by a half. */
  weight: number;
}

/** Chosen by replaying recorded sweeps. The model fits its own weights around these. */
const WEIGHTS = { rank: 0.5, powerOfTwo: 0.5, identity: 0.1 };

function isPowerOfTwo(value: Value): boolean {
  return Number(value) === 0 || Number.isInteger(Math.log2(Math.abs(Number(value))));
}

/**
 * Numbers are spaced by their rank, which suits steps and doublings alike. But hardware favours powers of two, so
 * 128 may be more like 64 than like 112, and one value may be unlike both its neighbours. Words are all equally
 * far apart.
 */
function distancesIn(values: Value[], axis: number): Distance[] {
  const distinct = [...new Set(values)];
  if (distinct.length < 2) return [];
  const ordered = distinct.every((value) => typeof value !== 'string');
  if (ordered) distinct.sort((a, b) => Number(a) - Number(b));
  const ranks = new Map(distinct.map((value, rank) => [value, rank / (distinct.length - 1)]));
  const gapIn = (placeOf: (value: Value) => number): Distance['between'] => {
    const places = Float64Array.from(values, placeOf);
    return (a, b) => Math.abs((places[a[axis] as number] as number) - (places[b[axis] as number] as number));
  };
  const rank = gapIn((value) => ranks.get(value) as number);
  const identity: Distance['between'] = (a, b) => Math.sign(rank(a, b));
  const first = { between: ordered ? rank : identity, weight: WEIGHTS.rank };
  if (!ordered || distinct.length === 2) return [first];
  const all = [first, { between: identity, weight: WEIGHTS.identity }];
  const whole = distinct.every((value) => Number.isInteger(Number(value)));
  if (whole && new Set(distinct.map(isPowerOfTwo)).size === 2)
    all.push({ between: gapIn((value) => Number(isPowerOfTwo(value))), weight: WEIGHTS.powerOfTwo });
  return all;
}

/** Up to three for each parameter that varies. */
export function distancesOf({ axes }: SearchSpace): Distance[] {
  return axes.flatMap((rows, axis) =>
    (rows[0] ?? []).flatMap((_, column) =>
      distancesIn(
        rows.map((row) => row[column] as Value),
        axis,
      ),
    ),
  );
}
