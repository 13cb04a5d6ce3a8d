// A strategy is pure: from a seed and the same observations, it proposes the same cases.

import { type Random, shuffled, take } from '../random.js';
import { keyOf, type Point, type SearchSpace } from '../search-space.js';

export interface Observation {
  point: Point;
  /** Higher is better. Absent where the case gave no figure. */
  score?: number;
  /** How far the case is outside the search's bounds, if it is. It then has no score. */
  miss?: number;
}

/** Proposes a batch of cases that have not been observed, the most promising first; none once all have been. */
export type Strategy = (searchSpace: SearchSpace, observations: Observation[], random: Random) => Point[];

/** Enough programs to keep all cores of a typical host busy building. */
export const LARGEST_BATCH = 16;

export function drawUnseen(
  searchSpace: SearchSpace,
  observations: Observation[],
  random: Random,
  count: number,
): Point[] {
  const seen = new Set(observations.map(({ point }) => keyOf(point)));
  return take(shuffled(searchSpace.points, random), count, (point) => !seen.has(keyOf(point)));
}

export const randomSearch: Strategy = (searchSpace, observations, random) =>
  drawUnseen(searchSpace, observations, random, LARGEST_BATCH);
