import { STATISTICS, splitRounds } from '../../core/stats/summary.js';
import type { MeasuredCase } from '../../core/stored/results.js';

/** The samples of a case's own timer, round by round. No round is empty. */
export function roundsOf({ samples, timer, rounds }: MeasuredCase): number[][] {
  return splitRounds(samples[timer], rounds).filter((round) => round.length > 0);
}

/** The time of a run in each round. */
export function roundTimes(result: MeasuredCase): number[] {
  return roundsOf(result).map(STATISTICS[result.statistic]);
}

/** Whether the two were interleaved with each other. */
export function arePaired(a: MeasuredCase, b: MeasuredCase): boolean {
  return a.pairing !== undefined && a.pairing.id === b.pairing?.id;
}

/** The time of a run in each slice of an interleaved case. */
export function sliceTimes({ samples, timer, statistic, pairing }: MeasuredCase): number[] {
  return splitRounds(samples[timer], pairing?.turns ?? [])
    .filter((slice) => slice.length > 0)
    .map(STATISTICS[statistic]);
}

/** A case's headline time, in nanoseconds. */
export function timeOf({ time, statistic }: MeasuredCase): number {
  return time[statistic];
}
