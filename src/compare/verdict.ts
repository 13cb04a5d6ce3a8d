import type { Interval } from '../results/format.js';
import { chanceWithin, discoveryCutoff, type LogRatio, ratioInterval } from '../stats/ratio.js';
import type { Verdict } from './comparison.js';

/** Identical runs on a steady GPU differ by up to 1%, however tight each one's rounds are. */
const LEAST_EFFECT = 1.01;

/** `same` promises that no change of this size hides in the noise; gates are commonly set at 5%. */
const WIDEST_SAME = 1.05;

/** The conventional 5%: here the share of `faster` and `slower` verdicts that may be false. */
const RISK = 0.05;

export interface Judgement {
  verdict: Verdict;
  interval: Interval;
  reason?: string;
}

function judge(estimate: LogRatio, cutoff: number): Judgement {
  if (chanceWithin(estimate, LEAST_EFFECT) <= cutoff) {
    return { verdict: estimate.value > 0 ? 'slower' : 'faster', interval: ratioInterval(estimate, cutoff) };
  }
  const interval = ratioInterval(estimate, RISK);
  if (chanceWithin(estimate, LEAST_EFFECT) <= RISK) {
    return { verdict: 'unclear', interval, reason: 'among this many cases, such a change can be chance' };
  }
  if (interval.low >= 1 / WIDEST_SAME && interval.high <= WIDEST_SAME) return { verdict: 'same', interval };
  return { verdict: 'unclear', interval, reason: 'the rounds vary too much to tell' };
}

/** Judges the cases of a comparison together, since more cases give noise more chances. */
export function judgeAll(estimates: LogRatio[]): Judgement[] {
  const chances = estimates.map((estimate) => chanceWithin(estimate, LEAST_EFFECT));
  const cutoff = discoveryCutoff(chances, RISK);
  return estimates.map((estimate) => judge(estimate, cutoff));
}
