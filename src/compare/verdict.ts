import { isClearOf, marginOf, PAIRED_RISK } from '../stats/pairs.js';
import { chanceWithin, discoveryCutoff, type LogRatio, ratioInterval } from '../stats/ratio.js';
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

/** How much stricter a verdict must be on pairs, which were looked at while they were taken. */
function strictnessOf({ slack }: Change): number {
  return slack ? 1 : RISK / PAIRED_RISK.verdict;
}

function chanceOf(change: Change): number {
  return chanceWithin(change, LEAST_EFFECT) * strictnessOf(change);
}

function judge(change: Change, cutoff: number, disturbed: boolean): Judgement {
  const chance = chanceOf(change);
  if (chance <= cutoff && !disturbed) {
    const interval = intervalOf(change, cutoff / strictnessOf(change));
    return { verdict: change.value > 0 ? 'slower' : 'faster', interval };
  }
  const interval = intervalOf(change, RISK);
  const unclear = (reason: string): Judgement => ({ verdict: 'unclear', interval, reason });
  if (chance <= cutoff)
    return unclear('the slower run seems disturbed: its fastest samples are far below its times');
  // Pairs have a stricter test, so their interval can be clear of 1% while their verdict is not.
  if (!change.slack && chanceWithin(change, LEAST_EFFECT) <= RISK)
    return unclear(`probably ${change.value > 0 ? 'slower' : 'faster'}; a longer --time would tell`);
  if (chance <= RISK) return unclear('among this many cases, such a change can be chance');
  if (interval.low >= 1 / WIDEST_SAME && interval.high <= WIDEST_SAME) return { verdict: 'same', interval };
  return unclear(
    change.slack ? 'the rounds vary too much to tell' : 'the pairs vary too much to tell in this --time',
  );
}

/** Pairs go on until a change is known to this share of itself, or to 1%. */
const ROUGHEST = 1 / 5;

/** Whether more pairs could neither change the verdict on one of so many cases, nor move it across the threshold. */
export function isVerdictSettled(ratio: LogRatio, threshold: number, cases: number): boolean {
  const boundaries = [1 / LEAST_EFFECT, LEAST_EFFECT, ...(threshold > 0 ? [1 + threshold] : [])];
  const margin = Math.max(LEAST_EFFECT - 1, ROUGHEST * Math.min(Math.abs(ratio.value), 0.5));
  return isClearOf(ratio, boundaries, cases) && marginOf(ratio) <= margin;
}

/** Judges all cases of a comparison together, since the chance of a false alarm grows with their number. */
export function judgeAll(changes: Change[]): Judgement[] {
  const cutoff = discoveryCutoff(changes.map(chanceOf), RISK);
  const unpaired = changes.filter(({ slack }) => slack);
  const tests = new Map(
    [...new Set(unpaired.map(({ device }) => device))].map((id) => [
      id,
      disturbanceTest(unpaired.filter(({ device }) => device === id).flatMap(({ slack }) => slack ?? [])),
    ]),
  );
  return changes.map((change) => {
    const { value, slack, device } = change;
    return judge(change, cutoff, (slack && tests.get(device)?.(value, slack)) ?? false);
  });
}
