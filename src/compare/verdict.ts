import { chanceWithin, discoveryCutoff, ratioInterval } from '../stats/ratio.js';
import type { Interval } from '../stored/results.js';
import type { Verdict } from './comparison.js';
import { disturbanceTest } from './disturbance.js';
import type { Change } from './estimate.js';

/**
 * Identical runs differ a little even when their rounds agree. 1% allows for that, and still shows a 3%
 * change.
 */
export const LEAST_EFFECT = 1.01;

/** The verdict `same` rules out a change of this size. Regression gates are commonly set at 5%. */
export const WIDEST_SAME = 1.05;

/** The conventional 5%: here the share of `faster` and `slower` verdicts that may be false. */
const RISK = 0.05;

export interface Judgement {
  verdict: Verdict;
  interval: Interval;
  reason?: string;
}

/**
 * The ratio's interval, widened to cover the ratio of overall times that is shown as well as the one that is
 * tested.
 */
function intervalOf(change: Change, risk: number): Interval {
  const [tested, shown] = [
    ratioInterval(change, risk),
    ratioInterval({ ...change, value: change.overall }, risk),
  ];
  return { low: Math.min(tested.low, shown.low), high: Math.max(tested.high, shown.high) };
}

function judge(change: Change, cutoff: number, disturbed: boolean): Judgement {
  const chance = chanceWithin(change, LEAST_EFFECT);
  if (chance <= cutoff && !disturbed) {
    return { verdict: change.value > 0 ? 'slower' : 'faster', interval: intervalOf(change, cutoff) };
  }
  const interval = intervalOf(change, RISK);
  const unclear = (reason: string): Judgement => ({ verdict: 'unclear', interval, reason });
  if (chance <= cutoff)
    return unclear('the slower run seems disturbed: its fastest samples are far below its times');
  if (chance <= RISK) return unclear('among this many cases, such a change can be chance');
  if (interval.low >= 1 / WIDEST_SAME && interval.high <= WIDEST_SAME) return { verdict: 'same', interval };
  return unclear('the rounds vary too much to tell');
}

/** Judges all cases of a comparison together, since the chance of a false alarm grows with their number. */
export function judgeAll(changes: Change[]): Judgement[] {
  const chances = changes.map((change) => chanceWithin(change, LEAST_EFFECT));
  const cutoff = discoveryCutoff(chances, RISK);
  const tests = new Map(
    [...new Set(changes.map(({ device }) => device))].map((id) => [
      id,
      disturbanceTest(changes.filter(({ device }) => device === id).map(({ slack }) => slack)),
    ]),
  );
  return changes.map((change) =>
    judge(change, cutoff, tests.get(change.device)?.(change.value, change.slack) ?? false),
  );
}
