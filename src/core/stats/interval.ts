import { mean, sampleStandardDeviation } from 'simple-statistics';
import { studentQuantile } from './student.js';
import { ascending, STATISTICS } from './summary.js';

export interface Bounds {
  low: number;
  high: number;
}

/** The normal quantile of a two-sided 95% interval. */
const Z_95 = 1.96;

/** Below six samples even their whole range holds the median with less than 95% confidence. */
export const FEWEST_FOR_MEDIAN = 6;

/** The 95% interval of the median, from ranks alone: timings are far from normal. */
export function medianInterval(sorted: readonly number[]): Bounds {
  const count = sorted.length;
  const rank = Math.max(0, Math.floor((count - Z_95 * Math.sqrt(count)) / 2 - 0.5));
  return { low: sorted[rank] ?? Number.NaN, high: sorted[count - 1 - rank] ?? Number.NaN };
}

/** The farther end of an interval from its estimate, as a share of the estimate. */
export function relativeMargin(estimate: number, { low, high }: Bounds): number {
  return estimate > 0 ? Math.max(estimate - low, high - estimate) / estimate : 0;
}

const quantiles = new Map<number, number>();

function student95(degreesOfFreedom: number): number {
  const value = quantiles.get(degreesOfFreedom) ?? studentQuantile(0.975, degreesOfFreedom);
  quantiles.set(degreesOfFreedom, value);
  return value;
}

/** Student's interval, on logarithms because noise multiplies a time and never makes it negative. */
function spreadAround(estimate: number, values: number[]): Bounds {
  const unit = Math.max(estimate, 1);
  const logs = values.map((value) => Math.log(Math.max(value, 1) / unit));
  const factor = Math.exp(
    (student95(logs.length - 1) * sampleStandardDeviation(logs)) / Math.sqrt(logs.length),
  );
  // Student's interval is centred on the mean, but the estimate may be a median or a minimum. Cover both.
  const centre = unit * Math.exp(mean(logs));
  const [least, most] = [Math.min(estimate, centre), Math.max(estimate, centre)];
  return { low: least / factor, high: most * factor };
}

/**
 * The 95% interval of a statistic over all the samples; undefined if there are too few. It covers both the
 * interval from the samples and the one from the rounds, because the samples of one round are not
 * independent.
 */
export function confidenceInterval(
  rounds: number[][],
  statistic: keyof typeof STATISTICS,
): Bounds | undefined {
  const samples = ascending(rounds.flat());
  const estimate = STATISTICS[statistic](samples);
  const parts: Bounds[] = [];
  if (rounds.length > 1) parts.push(spreadAround(estimate, rounds.map(STATISTICS[statistic])));
  if (statistic === 'median' && samples.length >= FEWEST_FOR_MEDIAN) parts.push(medianInterval(samples));
  if (statistic === 'mean' && samples.length > 1) parts.push(spreadAround(estimate, samples));
  if (parts.length === 0) return undefined;
  return { low: Math.min(...parts.map(({ low }) => low)), high: Math.max(...parts.map(({ high }) => high)) };
}
