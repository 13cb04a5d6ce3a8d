// How far apart two cases are in each parameter.

import type { Value } from '../protocol/expression.js';
import type { Point, SearchSpace } from './search-space.js';

/** From 0 for cases that agree in a parameter to 1 for those at its two ends. */
export type Distance = (a: Point, b: Point) => number;

/** Numbers are spaced by their rank, which suits steps and doublings alike. Words are all equally far apart. */
function distanceIn(values: Value[], axis: number): Distance | undefined {
  const distinct = [...new Set(values)];
  if (distinct.length < 2) return undefined;
  const ordered = distinct.every((value) => typeof value !== 'string');
  if (ordered) distinct.sort((a, b) => Number(a) - Number(b));
  const ranks = new Map(distinct.map((value, rank) => [value, rank / (distinct.length - 1)]));
  const places = Float64Array.from(values, (value) => ranks.get(value) as number);
  const gap: Distance = (a, b) =>
    Math.abs((places[a[axis] as number] as number) - (places[b[axis] as number] as number));
  return ordered ? gap : (a, b) => Math.sign(gap(a, b));
}

/** One for each parameter that varies. */
export function distancesOf({ axes }: SearchSpace): Distance[] {
  return axes.flatMap((rows, axis) =>
    (rows[0] ?? []).flatMap(
      (_, column) =>
        distanceIn(
          rows.map((row) => row[column] as Value),
          axis,
        ) ?? [],
    ),
  );
}
