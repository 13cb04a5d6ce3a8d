// Student's t distribution, from stdlib. Degrees of freedom need not be whole. Each function is slow to load,
// so it is loaded on first use, and in the build from a bundle that scripts/bundle.mjs makes.

import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The probability of a value at or below `t`. */
export function studentCdf(t: number, degreesOfFreedom: number): number {
  return require('@stdlib/stats-base-dists-t-cdf')(t, degreesOfFreedom);
}

/** The inverse of `studentCdf`. */
export function studentQuantile(probability: number, degreesOfFreedom: number): number {
  return require('@stdlib/stats-base-dists-t-quantile')(probability, degreesOfFreedom);
}
