// A comparison's verdicts: the rule of results/ratio.ts, with intervals that are wider for many cases and for pairs.

import { isClearOf, marginOf, PAIRED_RISK } from '../../core/stats/pairs.js';
import { chanceWithin, discoveryCutoff, type LogEstimate } from '../../core/stats/ratio.js';
import type { Interval } from '../../core/stored/results.js';
import { directionOf, intervalOf, LEAST_EFFECT, RISK } from '../results/ratio.js';
import type { Verdict } from './comparison.js';
import { disturbanceTest } from './disturbance.js';
import type { Change } from './estimate.js';

/** The verdict `same` rules out a change of this size. Regression gates are commonly set at 5%. */
const WIDEST_SAME = 1.05;

export interface Judgement {
  verdict: Verdict;
  interval: Interval;
  reason?: string;
}

export function isSame({ low, high }: Interval): boolean {
  return low >= 1 / WIDEST_SAME && high <= WIDEST_SAME;
}

/** How much stricter a verdict must be on pairs, which were tested repeatedly while they were taken. */
function strictnessOf({ paired }: Change): number {
  return paired ? RISK / PAIRED_RISK.verdict : 1;
}

function judge(change: Change, risk: number, disturbed: boolean): Judgement {
  const [strict, interval] = [intervalOf(change, risk / strictnessOf(change)), intervalOf(change)];
  const [verdict, likely] = [directionOf(strict), directionOf(interval)];
  const unclear = (reason: string): Judgement => ({ verdict: 'unclear', interval, reason });
  if (verdict !== 'level') {
    if (!disturbed) return { verdict, interval: strict };
    return unclear('the slower run seems disturbed: its fastest samples are far below its times');
  }
  if (likely !== 'level') {
    if (change.paired) return unclear(`probably ${likely}; a longer --time would tell`);
    return unclear('among this many cases, such a change can be chance');
  }
  if (isSame(interval)) return { verdict: 'same', interval };
  return unclear(
    change.paired ? 'the pairs vary too much to tell in this --time' : 'the rounds vary too much to tell',
  );
}

/** Pairs are taken until the margin of a change is at most this share of the change, or 1%. */
const ROUGHEST = 1 / 5;

/** Whether more pairs could neither change the verdict on one of so many cases, nor move it across the threshold or a required gain. */
export function isVerdictSettled(ratio: LogEstimate, threshold: number, cases: number, gain = 0): boolean {
  const boundaries = [
    1 / LEAST_EFFECT,
    LEAST_EFFECT,
    ...[1 + threshold, 1 - gain].filter((each) => each !== 1),
  ];
  const margin = Math.max(LEAST_EFFECT - 1, ROUGHEST * Math.min(Math.abs(ratio.value), 0.5));
  return isClearOf(ratio, boundaries, cases) && marginOf(ratio) <= margin;
}

/** Judges all cases of a comparison together, since the chance of a false alarm grows with their number. */
export function judgeAll(changes: Change[]): Judgement[] {
  const chances = changes.map((change) => chanceWithin(change, LEAST_EFFECT) * strictnessOf(change));
  const cutoff = discoveryCutoff(chances, RISK);
  const unpaired = changes.filter(({ paired }) => !paired);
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
