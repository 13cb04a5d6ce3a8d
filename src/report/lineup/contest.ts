// How one column did against another over the benchmarks of a group.

import { isSteadyOrNoisy, marksOf } from './doubts.js';
import type { Quantity } from './figure.js';
import { meanRatio } from './speedup.js';
import { type Match, matchOf, type Standing } from './standings.js';

/** A benchmark's headline, and its standings for each column. */
export interface Heat {
  quantity: Quantity;
  standings: Standing[];
}

export interface Outcome {
  /** `faster`, `slower` and `level` hold for each of the benchmarks, and `mixed` is anything else. */
  kind: 'faster' | 'slower' | 'level' | 'mixed';
  /** The geometric mean over `matches`. */
  ratio: number;
  matches: Match[];
  /** The pairs that differ each way, noisy ones included, and how many pairs were looked at. */
  gains: Match[];
  losses: Match[];
  count: number;
}

export interface Contest {
  /** Over the pairs of figures that have no warning, where those are at least half of all pairs. */
  sound?: Outcome;
  /** Failing that: over those whose only doubt is noise too, where that makes half. */
  rough?: Outcome;
  /** The pairs that have a warning. */
  doubtful: Match[];
}

/** The `noisy` pairs have no part in the ratio, but one that clearly differs can contradict the others. */
function outcomeOf(matches: Match[], noisy: Match[] = []): Outcome {
  const clear = noisy.filter(({ tie }) => !tie);
  const gaps = [...matches.filter(({ tie }) => !tie), ...clear];
  const [gains, losses] = [gaps.filter(({ ratio }) => ratio > 1), gaps.filter(({ ratio }) => ratio < 1)];
  const rest = { ratio: meanRatio(matches), matches, gains, losses, count: matches.length + noisy.length };
  if (gaps.length === 0) return { kind: 'level', ...rest };
  if (gains.length === matches.length + clear.length) return { kind: 'faster', ...rest };
  return { kind: losses.length === matches.length + clear.length ? 'slower' : 'mixed', ...rest };
}

/** `own` and `other` index the columns. A benchmark that either has no figure for counts for neither. */
export function contestOf(heats: Heat[], own: number, other: number): Contest {
  const matches = heats.flatMap(({ quantity, standings }) => {
    const [a, b] = [standings[own], standings[other]];
    return (a && b && matchOf(a, b, quantity)) ?? [];
  });
  const isSound = ({ cases }: Match): boolean => cases.every((result) => marksOf(result).length === 0);
  const [sound, doubtful] = [matches.filter(isSound), matches.filter((match) => !isSound(match))];
  const noisy = doubtful.filter(({ cases }) => cases.every(isSteadyOrNoisy));
  const speaksForAll = ({ length }: Match[]): boolean => length > 0 && 2 * length >= matches.length;
  if (speaksForAll(sound)) return { sound: outcomeOf(sound, noisy), doubtful };
  const usable = [...sound, ...noisy];
  return { rough: speaksForAll(usable) ? outcomeOf(usable) : undefined, doubtful };
}

/** Whether a column is soundly faster than some other, and none with figures in the group may be as fast. */
export function leads(heats: Heat[], own: number): boolean {
  const contests = (heats[0]?.standings ?? []).flatMap((_, other) =>
    other !== own && heats.some(({ standings }) => standings[other]?.best)
      ? contestOf(heats, own, other)
      : [],
  );
  return (
    contests.some(({ sound }) => sound) &&
    contests.every(({ sound, rough }) => (sound ?? rough)?.kind === 'faster')
  );
}
