// The words for how one device did against another over a group. Each must be true of the whole group.

import { marksOf } from '../lineup/doubts.js';
import type { GroupRatio, Outcome } from '../lineup/group-ratio.js';
import type { Speedup } from '../lineup/speedup.js';
import { formatFactors } from '../text/units.js';

/** Whether one ratio cannot stand for all the benchmarks. */
export function isUneven({ direction, partly }: Outcome): boolean {
  return partly || direction === 'mixed';
}

/** `1.40×`, or `2 of 6` where only some benchmarks differ. A level or mixed outcome has none. */
export function amountOf({ direction, partly, ratio, gaps, count }: Outcome): string | undefined {
  if (partly) return `${gaps.length} of ${count}`;
  return direction === 'faster' || direction === 'slower' ? formatFactors([ratio])[0] : undefined;
}

/** `1.40× faster`, `level`, `slower in 2 of 6` or `mixed` */
export function describeOutcome(outcome: Outcome): string {
  const [{ direction, partly }, amount = ''] = [outcome, amountOf(outcome)];
  return partly ? `${direction} in ${amount}` : `${amount} ${direction}`.trimStart();
}

/** Two digits, since the figures behind it are noisy. */
export function describeRough(outcome: Outcome): string {
  const { direction, ratio } = outcome;
  if (direction === 'level') return 'no clear gap';
  if (isUneven(outcome)) return describeOutcome(outcome);
  const gap = Number(Math.max(ratio, 1 / ratio).toPrecision(2));
  return `about ${gap.toLocaleString('en-US')}× ${direction}`;
}

function describeRange({ direction, partly, speedups, gaps }: Outcome): string | undefined {
  const ratiosOf = (some: Speedup[]): number[] => some.map(({ ratio }) => ratio);
  const ratios = ratiosOf(gaps);
  if (partly) return `by ${formatFactors(ratios).join(' to ')}, and level in the rest`;
  if (direction === 'mixed')
    return `${formatFactors([Math.min(...ratios)])} slower to ${formatFactors([Math.max(...ratios)])} faster`;
  const ends = direction === 'level' ? [] : formatFactors(ratiosOf(speedups));
  return ends.length > 1 ? ends.join(' to ') : undefined;
}

/** How many benchmarks a sound outcome's words rest on. Those of an uneven one count the noisy benchmarks too. */
export function countBehind(outcome: Outcome): number {
  return isUneven(outcome) ? outcome.count : outcome.speedups.length;
}

/** What an outcome rests on, or why there is none. */
export function basisOf({ sound, rough, doubtful }: GroupRatio, benchmarks: number): string {
  const over = (count: number): string | false => count < benchmarks && `over ${count} of ${benchmarks}`;
  if (sound)
    return [describeRange(sound), over(countBehind(sound))]
      .filter(Boolean)
      .join(isUneven(sound) ? ', ' : ' ');
  if (rough) return ['by noisy figures', over(rough.count)].filter(Boolean).join(' ');
  const codes = new Set(doubtful.flatMap(({ cases }) => cases.flatMap(marksOf)));
  return codes.size > 0 ? `doubtful: ${[...codes].join(', ')}` : 'no figures that can be compared';
}
