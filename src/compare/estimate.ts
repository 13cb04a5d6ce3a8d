import { pairedRatio } from '../stats/pairs.js';
import { type LogRatio, logRatio } from '../stats/ratio.js';
import { median, STATISTICS } from '../stats/summary.js';
import type { MeasuredCase } from '../stored/results.js';
import { obstacleBetween } from './conditions.js';
import { type Slack, slackOf } from './disturbance.js';
import { arePaired, roundsOf, timeOf, turnTimes } from './rounds.js';

/**
 * `value` is the smaller of the change in the rounds' times and in the overall times; 0 if they disagree in
 * sign.
 */
export interface Change extends LogRatio {
  /** The logarithm of the ratio of the overall times. */
  overall: number;
  /** Absent where the two were timed in turns, so that any disturbance fell on both. */
  slack?: Slack;
  /** The id of the new side's device. */
  device: string;
}

function roundTimes(result: MeasuredCase): number[] {
  return roundsOf(result).map(STATISTICS[result.statistic]);
}

/** The change in time and its uncertainty, or the reason why the two cases cannot be compared. */
export function estimateChange(base: MeasuredCase, next: MeasuredCase): Change | string {
  const obstacle = obstacleBetween(base, next);
  if (obstacle) return obstacle;
  const paired = arePaired(base, next);
  const timesOf = paired ? turnTimes : roundTimes;
  const [before, after] = [timesOf(base), timesOf(next)];
  if ([timeOf(base), timeOf(next), ...before, ...after].some((time) => time <= 0)) {
    return 'a time is zero: the case is too short for its timer';
  }
  if (before.length < 2 || after.length < 2) {
    if (paired) return 'fewer than two pairs were timed';
    return 'fewer than two rounds say nothing of the noise between runs; use `--rounds 5`';
  }
  if (paired) {
    const ofPairs = pairedRatio(before, after);
    return { ...ofPairs, overall: ofPairs.value, device: next.device };
  }
  const ofRounds = logRatio(before, after);
  const overall = Math.log(timeOf(next) / timeOf(base));
  return {
    ...ofRounds,
    // Fast rounds give more samples, which can pull the overall times farther apart than the rounds are.
    value: median([0, ofRounds.value, overall]),
    overall,
    slack: { base: slackOf(base), next: slackOf(next) },
    device: next.device,
  };
}
