// Student's t distribution, from stdlib. scripts/bundle.mjs makes the two files, which are loaded on
// first use. Degrees of freedom need not be whole.

import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The probability of a value at or below `t`. */
export function studentCdf(t: number, degreesOfFreedom: number): number {
  return require('../../dist/stats/student-cdf.cjs')(t, degreesOfFreedom);
}

/** The inverse of `studentCdf`. */
export function studentQuantile(probability: number, degreesOfFreedom: number): number {
  return require('../../dist/stats/student-quantile.cjs')(probability, degreesOfFreedom);
}
