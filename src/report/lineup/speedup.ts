import { buffersDiffer, declaredWorkDiffers } from '../../compare/conditions.js';
import type { MeasuredCase } from '../../stored/results.js';
import { formatRatio } from '../text/units.js';
import { type Figure, figureOf, type Quantity } from './figure.js';

export interface Speedup {
  /** Above one where the case is better than its baseline, whether higher or lower is better. */
  ratio: number;
  /** Whether the two intervals overlap, so that the difference may be noise. */
  tie: boolean;
}

function overlap(a: Figure, b: Figure): boolean {
  const low = Math.max(a.interval?.low ?? a.value, b.interval?.low ?? b.value);
  return low <= Math.min(a.interval?.high ?? a.value, b.interval?.high ?? b.value);
}

/** Rates can always be compared. Times can be compared only if both cases do the same work. */
export function speedupOf(result: MeasuredCase, base: MeasuredCase, quantity: Quantity): Speedup | undefined {
  const [figure, reference] = [figureOf(result, quantity), figureOf(base, quantity)];
  if (!figure || !reference || figure.value <= 0 || reference.value <= 0) return undefined;
  const tie = overlap(figure, reference);
  if (quantity.better === 'higher') return { ratio: figure.value / reference.value, tie };
  if (buffersDiffer(result, base) || declaredWorkDiffers(result, base)) return undefined;
  return { ratio: reference.value / figure.value, tie };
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
