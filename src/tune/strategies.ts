import { bayesianSearch } from './bayesian.js';
import { seededRandom } from './random.js';
import type { Point, SearchSpace } from './search-space.js';
import { type Observation, randomSearch, type Strategy } from './strategy.js';

export const STRATEGIES = { bayesian: bayesianSearch, random: randomSearch };

export type StrategyName = keyof typeof STRATEGIES;

export interface Guidance {
  /** Cases to try ahead of the strategy's own. */
  starts?: Point[];
  /** Set where a search of release 0.1 is resumed, since its model must propose the same cases again. */
  ranksOnly?: boolean;
}

/** Yields batches until `count` cases are observed, or all. The caller adds each batch to `observations`. */
export function* batchesOf(
  name: StrategyName,
  searchSpace: SearchSpace,
  observations: Observation[],
  seed: number,
  count: number,
  { starts = [], ranksOnly }: Guidance = {},
): Generator<Point[]> {
  const random = seededRandom(seed);
  const strategy: Strategy = STRATEGIES[name];
  if (starts.length > 0) yield starts.slice(0, count);
  while (observations.length < count) {
    const batch = strategy(searchSpace, observations, random, ranksOnly).slice(
      0,
      count - observations.length,
    );
    if (batch.length === 0) return;
    yield batch;
  }
}
