import { mean, sampleVariance } from 'simple-statistics';
import type { Bounds } from './interval.js';
import { studentCdf, studentQuantile } from './student.js';

/** An estimate of the logarithm of a ratio, distributed as Student's t. */
export interface LogRatio {
  value: number;
  error: number;
  degreesOfFreedom: number;
}

/** Welch's estimate of `next` over `base`, from two or more positive values of each. */
export function logRatio(base: number[], next: number[]): LogRatio {
  const [a, b] = [base.map(Math.log), next.map(Math.log)];
  const [varianceA, varianceB] = [sampleVariance(a) / a.length, sampleVariance(b) / b.length];
  const variance = varianceA + varianceB;
  return {
    value: mean(b) - mean(a),
    error: Math.sqrt(variance),
    degreesOfFreedom:
      variance > 0
        ? variance ** 2 / (varianceA ** 2 / (a.length - 1) + varianceB ** 2 / (b.length - 1))
        : a.length + b.length - 2,
  };
}

/** The interval of the ratio that misses the truth with probability `risk`. */
export function ratioInterval({ value, error, degreesOfFreedom }: LogRatio, risk: number): Bounds {
  const reach = studentQuantile(1 - risk / 2, degreesOfFreedom) * error;
  return { low: Math.exp(value - reach), high: Math.exp(value + reach) };
}

/** The two-sided p-value of "the ratio lies within a factor of `margin` of one". */
export function chanceWithin({ value, error, degreesOfFreedom }: LogRatio, margin: number): number {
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
