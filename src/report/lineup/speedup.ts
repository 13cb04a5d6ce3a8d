import { estimateChange } from '../../compare/estimate.js';
import { judgeAll, LEAST_EFFECT, WIDEST_SAME } from '../../compare/verdict.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import type { MeasuredCase } from '../../stored/results.js';
import { formatRatio } from '../text/units.js';
import { type Figure, figureOf, type Quantity } from './figure.js';
import { workDiffers } from './sizes.js';

export interface Speedup {
  /** Above one where the case is better than its baseline, whether higher or lower is better. */
  ratio: number;
  /** Whether the difference may be noise, or is one that `compare` calls `same`. */
  tie: boolean;
}

function overlap(a: Figure, b: Figure): boolean {
  const low = Math.max(a.interval?.low ?? a.value, b.interval?.low ?? b.value);
  return low <= Math.min(a.interval?.high ?? a.value, b.interval?.high ?? b.value);
}

/** Whether a ratio lies within a factor of one, either way. */
export function isWithin(ratio: number, factor: number): boolean {
  return ratio <= factor && ratio >= 1 / factor;
}

function judgedSame(result: MeasuredCase, base: MeasuredCase): boolean {
  const change = estimateChange(base, result);
  return typeof change !== 'string' && judgeAll([change])[0]?.verdict === 'same';
}

/**
 * Rates can always be compared. Times can be compared only if both cases do the same work. A figure past
 * what the hardware can do is compared with nothing.
 */
export function speedupOf(result: MeasuredCase, base: MeasuredCase, quantity: Quantity): Speedup | undefined {
  const [figure, reference] = [figureOf(result, quantity), figureOf(base, quantity)];
  if (!figure || !reference || figure.value <= 0 || reference.value <= 0) return undefined;
  if (trustIn(result) === TRUST.impossible || trustIn(base) === TRUST.impossible) return undefined;
  const higher = quantity.better === 'higher';
  if (!higher && workDiffers(result, base)) return undefined;
  const ratio = higher ? figure.value / reference.value : reference.value / figure.value;
  // `compare` judges times, so its verdict holds only for a figure that follows the time.
  const near = figure.interval !== undefined && isWithin(ratio, WIDEST_SAME);
  const tie =
    overlap(figure, reference) || isWithin(ratio, LEAST_EFFECT) || (near && judgedSame(result, base));
  return { ratio, tie };
}

/** `2.41×`, or `≈ 1.02×` for a tie. */
export function formatSpeedup({ ratio, tie }: Speedup): string {
  return (tie ? '≈ ' : '') + formatRatio(ratio);
}

/** `2.41× faster` or `219× slower`, which is read more quickly than `0.00457×`. */
export function describeSpeedup(speedup: Speedup): string {
  const { ratio, tie } = speedup;
  if (tie) return formatSpeedup(speedup);
  return ratio >= 1 ? `${formatRatio(ratio)} faster` : `${formatRatio(1 / ratio)} slower`;
}

/** The geometric mean. */
export function meanRatio(speedups: Speedup[]): number {
  return Math.exp(speedups.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / speedups.length);
}
