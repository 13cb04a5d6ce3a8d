import { splitRounds } from '../stats/summary.js';
import type { MeasuredCase } from '../stored/results.js';

/** The samples of a case's own timer, round by round. No round is empty. */
export function roundsOf({ samples, timer, rounds }: MeasuredCase): number[][] {
  return splitRounds(samples[timer], rounds).filter((round) => round.length > 0);
}

/** A case's headline time, in nanoseconds. */
export function timeOf({ time, statistic }: MeasuredCase): number {
  return time[statistic];
}
