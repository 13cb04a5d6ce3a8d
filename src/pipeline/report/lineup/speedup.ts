// A case's speed-up over one on another device, or in another run.

import type { MeasuredCase } from '../../../core/stored/results.js';
import { directionOf, type Figure, intervalOf, ratioOf, sampledFigure } from '../../results/ratio.js';
import { timeOf } from '../../results/rounds.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import { formatRatio } from '../text/units.js';
import { figureOf, type Quantity } from './figure.js';
import { workDiffers } from './sizes.js';

export interface Speedup {
  /** Above one where the case is better than its baseline, whether higher or lower is better. */
  ratio: number;
  /** Whether the difference may be noise, or is too small to count. */
  tie: boolean;
  /** The case, and its baseline. */
  cases: [MeasuredCase, MeasuredCase];
}

/** Results do not hold the formula of a suite's own metric, so its value in each round is not known. */
function withSamples(result: MeasuredCase, quantity: Quantity): Figure | undefined {
  const figure = figureOf(result, quantity);
  if (!figure || quantity.kind === 'custom') return figure;
  const rateAt = (time: number): number => (figure.value * timeOf(result)) / time;
  return { ...sampledFigure(result, quantity.kind === 'rate' ? rateAt : undefined), ...figure };
}

/**
 * Rates can always be compared. Times can be compared only if both cases do the same work. A figure past
 * what the hardware can do is compared with nothing.
 */
export function speedupOf(result: MeasuredCase, base: MeasuredCase, quantity: Quantity): Speedup | undefined {
  if (trustIn(result) === TRUST.impossible || trustIn(base) === TRUST.impossible) return undefined;
  const higher = quantity.better === 'higher';
  if (!higher && workDiffers(result, base)) return undefined;
  const [own, other] = [withSamples(result, quantity), withSamples(base, quantity)];
  const ratio = own && other && (higher ? ratioOf(other, own) : ratioOf(own, other));
  if (!ratio) return undefined;
  const tie = directionOf(intervalOf(ratio)) === 'level';
  return { ratio: Math.exp(ratio.overall), tie, cases: [result, base] };
}

/** `2.41×`, or `≈ 1.02×` for a tie. */
export function formatSpeedup({ ratio, tie }: Omit<Speedup, 'cases'>): string {
  return (tie ? '≈ ' : '') + formatRatio(ratio);
}

/** `2.41× faster` or `219× slower`, which is read more quickly than `0.00457×`. */
export function describeSpeedup(speedup: Speedup): string {
  const { ratio, tie } = speedup;
  if (tie) return formatSpeedup(speedup);
  return ratio >= 1 ? `${formatRatio(ratio)} faster` : `${formatRatio(1 / ratio)} slower`;
}
