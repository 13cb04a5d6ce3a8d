// The ratio of two cases that were interleaved, and when it is known well enough to stop.

import { mean, sampleVariance } from 'simple-statistics';
import { type LogEstimate, ratioInterval } from './ratio.js';
import { ascending } from './summary.js';

/**
 * The share of the pairs that is left out at each end. On a busy machine about half of the pairs agree closely
 * and the rest lie anywhere, so an estimate near the median is the most precise.
 */
const TRIMMED = 0.4;
/** At least this many pairs are kept, since fewer give a poor estimate of their spread. */
const FEWEST_KEPT = 4;

/**
 * Each look, which is a test of the pairs so far, is another chance of a false verdict, and all of them together must stay under the
 * usual 5%. So a look on the way is at 0.1%, and the verdict itself is at 1% (Haybittle and Peto's rule).
 */
export const PAIRED_RISK = { look: 0.001, verdict: 0.01 };

/** The count of pairs grows by this factor between two looks. That makes at most 20 looks up to `MOST_PAIRS`. */
export const LOOK_GROWTH = 1.3;
export const MOST_PAIRS = 1000;

/**
 * `next` over `base`, from two or more positive values of each that pair up by their place: the trimmed mean
 * of the pairs' logarithms, with Tukey and McLaughlin's standard error.
 */
export function pairedRatio(base: number[], next: number[]): LogEstimate {
  const logs = ascending(base.slice(0, next.length).map((time, at) => Math.log((next[at] as number) / time)));
  const count = logs.length;

  const cut = Math.max(0, Math.min(Math.floor(count * TRIMMED), Math.floor((count - FEWEST_KEPT) / 2)));
  const kept = logs.slice(cut, count - cut);
  const [least, most] = [kept[0] as number, kept.at(-1) as number];
  const spread = sampleVariance(logs.map((value) => Math.min(most, Math.max(least, value))));
  return {
    value: mean(kept),
    error: Math.sqrt((spread * (count - 1)) / (kept.length * (kept.length - 1))),
    degreesOfFreedom: kept.length - 1,
  };
}

/** Whether a look shows on which side of each of these ratios the truth lies. So many `cases` share its risk. */
export function isClearOf(ratio: LogEstimate, boundaries: number[], cases: number): boolean {
  const { low, high } = ratioInterval(ratio, PAIRED_RISK.look / cases);
  return boundaries.every((boundary) => boundary < low || boundary > high);
}

/** Half the width of the 95% interval, as a share of the ratio. */
export function marginOf(ratio: LogEstimate): number {
  return ratioInterval({ ...ratio, value: 0 }, 0.05).high - 1;
}
