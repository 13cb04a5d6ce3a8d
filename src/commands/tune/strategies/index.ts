import { seededRandom } from '../random.js';
import type { Point, SearchSpace } from '../search-space.js';
import { bayesianSearch } from './bayesian.js';
import { type Observation, randomSearch } from './strategy.js';

export const STRATEGIES = { bayesian: bayesianSearch, random: randomSearch };

export type StrategyName = keyof typeof STRATEGIES;

/**
 * Yields batches until `count` cases are observed, or all. The caller adds each batch to `observations`.
 * `starts` are tried ahead of the strategy's own cases.
 */
export function* batchesOf(
  name: StrategyName,
  searchSpace: SearchSpace,
  observations: Observation[],
  seed: number,
  count: number,
  starts: Point[] = [],
): Generator<Point[]> {
  const random = seededRandom(seed);
  if (starts.length > 0) yield starts.slice(0, count);
  while (observations.length < count) {
    const batch = STRATEGIES[name](searchSpace, observations, random).slice(0, count - observations.length);
    if (batch.length === 0) return;
    yield batch;
  }
}
