// Whether two ways of running differ in time by 10% or more, from pairs of runs on a machine that may be noisy.

import { median } from './summary.js';

/** Smaller differences are not looked for: telling them from noise would take longer than the case itself. */
export const PLAIN_EFFECT = 1.1;
/** A run that comes just after a fill is often a little slower for that alone, but not by this factor. */
export const GROSS_EFFECT = 2;
/** How many pairs must show the effect, once they have taken so many nanoseconds. Short runs are the noisiest. */
const NEEDED = [
  { pairs: 40, elapsed: 0 },
  { pairs: 16, elapsed: 0.1e9 },
  { pairs: 6, elapsed: 2e9 },
  { pairs: 3, elapsed: 10e9 },
];
/** How many pairs, or what share, may fail to show the effect on a busy machine. More may where the best times differ twofold. */
const SPOILED = { pairs: 2, share: 1 / 5, shareIfGross: 2 / 5 };
/** A run of a few microseconds varies by a tenth. Until `elapsed`, more pairs cost little, so more may be spoiled. */
const QUICK = { pairs: 7, lead: 3, elapsed: 10e6 };

/** The ratio of the second times to the first, once it is certain that they differ. */
export function pairedEffect(pairs: [number, number][], elapsed: number): number | 'none' | 'unknown' {
  const ratios = pairs.map(([first, second]) => Math.max(second, 1) / Math.max(first, 1));
  const typical = median(ratios);
  const size = (ratio: number): number => (typical > 1 ? ratio : 1 / ratio);
  // A single pair is noisy, so it need show only half of the effect.
  const shown = ratios.filter((ratio) => size(ratio) ** 2 >= PLAIN_EFFECT).length;
  const spoiled = pairs.length - shown;
  const quick = elapsed < QUICK.elapsed;
  if (quick ? spoiled - shown >= QUICK.lead : shown === 0) return 'none';
  // Noise only adds time, so a true effect shows in the best times too.
  const best = (side: 0 | 1): number => Math.max(1, Math.min(...pairs.map((pair) => pair[side])));
  const inBest = size(best(1) / best(0));
  const share = inBest >= GROSS_EFFECT ? SPOILED.shareIfGross : SPOILED.share;
  if (spoiled > Math.max((quick ? QUICK : SPOILED).pairs, share * pairs.length)) return 'none';
  if (!NEEDED.some((needed) => shown >= needed.pairs && elapsed >= needed.elapsed)) return 'unknown';
  return Math.min(size(typical), inBest) >= PLAIN_EFFECT ? typical : 'none';
}
