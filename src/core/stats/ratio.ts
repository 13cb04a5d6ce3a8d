import { mean, sampleVariance } from 'simple-statistics';
import type { Bounds } from './interval.js';
import { studentCdf, studentQuantile } from './student.js';

/** An estimate of the logarithm of a figure or a ratio, distributed as Student's t. */
export interface LogEstimate {
  value: number;
  error: number;
  degreesOfFreedom: number;
}

/** From two or more positive values. */
export function logMean(values: number[]): LogEstimate {
  const logs = values.map(Math.log);
  const error = Math.sqrt(sampleVariance(logs) / logs.length);
  return { value: mean(logs), error, degreesOfFreedom: logs.length - 1 };
}

/** Welch's estimate of `next` over `base`, which are independent. */
export function welchRatio(base: LogEstimate, next: LogEstimate): LogEstimate {
  const error = Math.hypot(base.error, next.error);
  const weightOf = (side: LogEstimate): number => (side.error / error) ** 4 / side.degreesOfFreedom;
  return {
    value: next.value - base.value,
    error,
    degreesOfFreedom:
      error > 0 && error < Infinity
        ? 1 / (weightOf(base) + weightOf(next))
        : base.degreesOfFreedom + next.degreesOfFreedom,
  };
}

/** The interval of the ratio that misses the truth with probability `risk`. */
export function ratioInterval({ value, error, degreesOfFreedom }: LogEstimate, risk: number): Bounds {
  const reach = studentQuantile(1 - risk / 2, degreesOfFreedom) * error;
  return { low: Math.exp(value - reach), high: Math.exp(value + reach) };
}

/** The two-sided p-value of "the ratio lies within a factor of `margin` of one". */
export function chanceWithin({ value, error, degreesOfFreedom }: LogEstimate, margin: number): number {
  const excess = Math.abs(value) - Math.log(margin);
  if (excess <= 0) return 1;
  return error > 0 ? 2 * studentCdf(-excess / error, degreesOfFreedom) : 0;
}

/**
 * Benjamini and Hochberg's cut-off: of the p-values at or below it, a share of at most `rate` is expected
 * to be false alarms. Where nothing changed, that is also the chance of any alarm at all.
 */
export function discoveryCutoff(pValues: number[], rate: number): number {
  const step = rate / Math.max(pValues.length, 1);
  const found = pValues.toSorted((a, b) => a - b).findLastIndex((p, index) => p <= step * (index + 1)) + 1;
  return step * Math.max(found, 1);
}
