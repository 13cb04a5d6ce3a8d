// The words for how one device did against another over a group. Each must be true of the whole group.

import type { Contest, Outcome } from '../lineup/contest.js';
import { marksOf } from '../lineup/doubts.js';
import { describeSpeedup } from '../lineup/speedup.js';
import type { Match } from '../lineup/standings.js';
import { formatRatio } from '../text/units.js';

/** In the order of a finding's clauses. */
export const CLAIMS = ['faster', 'partly faster', 'level', 'mixed', 'partly slower', 'slower'] as const;

/** What a finding says of a group: `faster`, with `1.40×`, or `partly slower`, with `2 of 6`. */
export interface Claim {
  words: (typeof CLAIMS)[number];
  amount?: string;
}

/** Where some benchmarks differ one way and the others are level: that way, and those that differ. */
function partOf({ kind, gains, losses }: Outcome): { way: 'faster' | 'slower'; gaps: Match[] } | undefined {
  if (kind !== 'mixed' || (gains.length > 0 && losses.length > 0)) return undefined;
  return gains.length > 0 ? { way: 'faster', gaps: gains } : { way: 'slower', gaps: losses };
}

export function claimOf(outcome: Outcome): Claim {
  const { kind, ratio, count } = outcome;
  const part = partOf(outcome);
  if (part) return { words: `partly ${part.way}`, amount: `${part.gaps.length} of ${count}` };
  const amount = kind === 'faster' || kind === 'slower' ? formatRatio(Math.max(ratio, 1 / ratio)) : undefined;
  return { words: kind, amount };
}

/** `1.40× faster`, `level`, `slower in 2 of 6` or `mixed` */
export function describeOutcome(outcome: Outcome): string {
  const { kind, ratio } = outcome;
  const part = partOf(outcome);
  if (part) return `${part.way} in ${claimOf(outcome).amount}`;
  return kind === 'faster' || kind === 'slower' ? describeSpeedup({ ratio, tie: false }) : kind;
}

/** Two digits, since the figures behind it are noisy. */
export function describeRough(outcome: Outcome): string {
  const { kind, ratio } = outcome;
  if (kind === 'level') return 'no clear gap';
  if (kind === 'mixed') return describeOutcome(outcome);
  const gap = Number(Math.max(ratio, 1 / ratio).toPrecision(2));
  return `about ${gap.toLocaleString('en-US')}× ${kind}`;
}

/** The least and the largest of some gaps, or only one where they read the same. */
function endsOf(gaps: Match[]): string[] {
  const sizes = gaps.map(({ ratio }) => Math.max(ratio, 1 / ratio));
  return [...new Set([Math.min(...sizes), Math.max(...sizes)].map(formatRatio))];
}

function describeRange(outcome: Outcome): string | undefined {
  const { kind, matches, gains, losses } = outcome;
  const part = partOf(outcome);
  if (part) return `by ${endsOf(part.gaps).join(' to ')}, and level in the rest`;
  if (kind === 'mixed') return `${endsOf(losses).at(-1)} slower to ${endsOf(gains).at(-1)} faster`;
  const ends = kind === 'level' ? [] : endsOf(matches);
  return ends.length > 1 ? ends.join(' to ') : undefined;
}

/** How many pairs a sound outcome's words rest on. Those of a mixed one count the noisy pairs too. */
export function pairsBehind({ kind, matches, count }: Outcome): number {
  return kind === 'mixed' ? count : matches.length;
}

/** What an outcome rests on, or why there is none. */
export function basisOf({ sound, rough, doubtful }: Contest, benchmarks: number): string {
  const over = (count: number): string | false => count < benchmarks && `over ${count} of ${benchmarks}`;
  if (sound)
    return [describeRange(sound), over(pairsBehind(sound))]
      .filter(Boolean)
      .join(sound.kind === 'mixed' ? ', ' : ' ');
  if (rough) return ['by noisy figures', over(rough.count)].filter(Boolean).join(' ');
  const codes = new Set(doubtful.flatMap(({ cases }) => cases.flatMap(marksOf)));
  return codes.size > 0 ? `doubtful: ${[...codes].join(', ')}` : 'no figures that can be compared';
}
