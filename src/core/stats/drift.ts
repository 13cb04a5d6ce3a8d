import { sampleRankCorrelation } from 'simple-statistics';
import { median } from './summary.js';

/** The fewest samples for a drift test: three in each third, so that one outlier cannot move a third's median. */
const FEWEST = 9;
/** A rank correlation between time and sample order that noise alone seldom reaches. */
const STEADY = 0.8;

function trendOf(times: number[]): number {
  if (times.length < FEWEST) return 0;
  const third = Math.floor(times.length / 3);
  const change = median(times.slice(-third)) / median(times.slice(0, third)) - 1;
  const steady =
    Math.abs(
      sampleRankCorrelation(
        times,
        times.map((_, order) => order),
      ),
    ) >= STEADY;
  return steady && Number.isFinite(change) ? change : 0;
}

/**
 * By what share the times have steadily risen, or fallen if negative: over the whole case, or within each
 * of its rounds alike. Zero where they only scatter.
 */
export function drift(rounds: number[][]): number {
  const within = rounds.map(trendOf);
  if (within.every((change) => change > 0) || within.every((change) => change < 0)) return median(within);
  return trendOf(rounds.flat());
}
