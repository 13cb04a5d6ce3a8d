// Is one case faster than another? Comparisons, reports, speed-ups and searches all ask here.

import { pairedRatio } from '../../core/stats/pairs.js';
import { type LogEstimate, logMean, ratioInterval, welchRatio } from '../../core/stats/ratio.js';
import { median } from '../../core/stats/summary.js';
import type { Interval, MeasuredCase } from '../../core/stored/results.js';
import { roundTimes, sliceTimes, timeOf } from './rounds.js';

/** Identical runs differ a little even when their rounds agree. 1% allows for that, and still shows a 3% change. */
export const LEAST_EFFECT = 1.01;

/** The conventional chance that an interval misses the truth. */
export const RISK = 0.05;

/** A 95% interval reaches this many standard errors, where the degrees of freedom are this many. */
const NEARLY_NORMAL = { quantile: 1.96, degreesOfFreedom: 1000 };

/** A figure, with what is known of its noise. One that has nothing but a value counts as exact. */
export interface Figure {
  value: number;
  interval?: Interval;
  /** Its value in each round. */
  rounds?: number[];
  /** Its value in each slice, where the case was interleaved with the others of this id. */
  pairing?: { id: string; slices: number[] };
}

/** A case's time with its rounds and slices, or the figure that `fromTime` makes of a time. */
export function sampledFigure(result: MeasuredCase, fromTime = (time: number): number => time): Figure {
  return {
    value: fromTime(timeOf(result)),
    rounds: roundTimes(result).map(fromTime),
    pairing: result.pairing && { id: result.pairing.id, slices: sliceTimes(result).map(fromTime) },
  };
}

/** In logarithms. `overall` is the ratio to show, and `value` the one to test, which is never farther from no change. */
export interface Ratio extends LogEstimate {
  overall: number;
  paired: boolean;
}

function showSpread(values: number[] = []): boolean {
  return values.length > 1 && values.every((value) => value > 0 && value < Infinity);
}

/** Samples taken back to back are not independent, so the rounds come before the figure's own interval. */
function estimateOf({ value, interval = { low: value, high: value }, rounds = [] }: Figure): LogEstimate {
  if (showSpread(rounds)) return logMean(rounds);
  const reach = Math.log(Math.max(interval.high / value, value / Math.max(interval.low, 0)));
  const { quantile, degreesOfFreedom } = NEARLY_NORMAL;
  return { value: Math.log(value), error: reach / quantile, degreesOfFreedom };
}

/** `next` over `base`, pair by pair where they were interleaved. Only positive figures have a ratio. */
export function ratioOf(base: Figure, next: Figure): Ratio | undefined {
  if (!(base.value > 0 && next.value > 0)) return undefined;
  const [a, b] = [base.pairing, next.pairing];
  if (a && a.id === b?.id && showSpread(a.slices) && showSpread(b.slices)) {
    const ratio = pairedRatio(a.slices, b.slices);
    return { ...ratio, overall: ratio.value, paired: true };
  }
  const ratio = welchRatio(estimateOf(base), estimateOf(next));
  const overall = Math.log(next.value / base.value);
  // Fast rounds give more samples, which can pull the overall figures farther apart than the rounds are.
  return { ...ratio, value: median([0, ratio.value, overall]), overall, paired: false };
}

/** It covers both the ratio that is tested and the one that is shown. */
export function intervalOf(ratio: Ratio, risk = RISK): Interval {
  const { low, high } = ratioInterval(ratio, risk);
  const shift = Math.exp(ratio.overall - ratio.value);
  return { low: low * Math.min(1, shift), high: high * Math.max(1, shift) };
}

/**
 * The rule: a ratio of times is `slower` or `faster` where its whole interval lies more than 1% from no change.
 * A ratio and its inverse are `level` together, so that answer holds for rates and speed-ups too.
 */
export function directionOf({ low, high }: Interval): 'faster' | 'slower' | 'level' {
  if (low > LEAST_EFFECT) return 'slower';
  return high < 1 / LEAST_EFFECT ? 'faster' : 'level';
}
