// How one column did against another over the benchmarks of a group.

import { LEAST_EFFECT } from '../../compare/verdict.js';
import { isSteadyOrNoisy, marksOf } from './doubts.js';
import type { Quantity } from './figure.js';
import { isWithin, meanRatio } from './speedup.js';
import { type Match, matchOf, type Standing } from './standings.js';

/** A benchmark's headline, and its standings for each column. */
export interface Heat {
  quantity: Quantity;
  standings: Standing[];
}

export interface Outcome {
  /** `mixed`: faster in some benchmarks, and slower in others. */
  kind: 'faster' | 'slower' | 'level' | 'mixed';
  /** The geometric mean. */
  ratio: number;
  matches: Match[];
}

export interface Contest {
  /** Over the pairs of figures that have no warning. */
  sound?: Outcome;
  /** Where there are no such pairs: over those whose only doubt is noise. */
  rough?: Outcome;
  /** The pairs that are left out of `sound`. */
  doubtful: Match[];
}

function outcomeOf(matches: Match[]): Outcome | undefined {
  if (matches.length === 0) return undefined;
  const ratio = meanRatio(matches);
  const gaps = matches.filter(({ tie }) => !tie);
  const [gains, losses] = [gaps.some((gap) => gap.ratio > 1), gaps.some((gap) => gap.ratio < 1)];
  if (gains && losses) return { kind: 'mixed', ratio, matches };
  if (isWithin(ratio, LEAST_EFFECT) || !(ratio > 1 ? gains : losses))
    return { kind: 'level', ratio, matches };
  return { kind: gains ? 'faster' : 'slower', ratio, matches };
}

/** `own` and `other` index the columns. A benchmark that either has no figure for counts for neither. */
export function contestOf(heats: Heat[], own: number, other: number): Contest {
  const matches = heats.flatMap(({ quantity, standings }) => {
    const [a, b] = [standings[own], standings[other]];
    return (a && b && matchOf(a, b, quantity)) ?? [];
  });
  const isSound = ({ cases }: Match): boolean => cases.every((result) => marksOf(result).length === 0);
  const sound = outcomeOf(matches.filter(isSound));
  const doubtful = matches.filter((match) => !isSound(match));
  const rough = sound ? undefined : outcomeOf(doubtful.filter(({ cases }) => cases.every(isSteadyOrNoisy)));
  return { sound, rough, doubtful };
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
