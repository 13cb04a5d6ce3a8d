// How one column did against another over the benchmarks of a group.

import { mean } from 'simple-statistics';
import { isSteadyOrNoisy, marksOf } from './doubts.js';
import type { Speedup } from './speedup.js';
import { type Ranking, speedupOver } from './standings.js';

export interface Outcome {
  /** The way in which the benchmarks differ. It is `mixed` where some do each way. */
  direction: 'faster' | 'slower' | 'level' | 'mixed';
  /** Whether only some of them are faster, or slower, and the others tie. */
  partly: boolean;
  /** The geometric mean of `speedups`. */
  ratio: number;
  speedups: Speedup[];
  /** The speed-ups that are no tie, noisy ones included, and how many were looked at. */
  gaps: Speedup[];
  count: number;
}

export interface GroupRatio {
  /** Over the speed-ups whose figures have no warning, where those are at least half of all. */
  sound?: Outcome;
  /** Failing that: over those whose only doubt is noise too, where that makes half. */
  rough?: Outcome;
  /** The speed-ups that have a warning. */
  doubtful: Speedup[];
}

/** The `noisy` speed-ups have no part in the ratio, but one that clearly differs can contradict the others. */
function outcomeOf(speedups: Speedup[], noisy: Speedup[] = []): Outcome {
  const gaps = [...speedups, ...noisy].filter(({ tie }) => !tie);
  const [way = 'level', other] = new Set(gaps.map(({ ratio }) => (ratio > 1 ? 'faster' : 'slower')));
  return {
    direction: other ? 'mixed' : way,
    partly: !other && gaps.length > 0 && speedups.some(({ tie }) => tie),
    ratio: Math.exp(mean(speedups.map(({ ratio }) => Math.log(ratio)))),
    speedups,
    gaps,
    count: speedups.length + noisy.length,
  };
}

/** `own` and `other` index the columns. A benchmark that either has no figure for counts for neither. */
export function groupRatio(group: Ranking[], own: number, other: number): GroupRatio {
  const all = group.flatMap(({ benchmark, standings }) => {
    const [a, b] = [standings[own], standings[other]];
    return (a && b && speedupOver(a, b, benchmark.headline)) ?? [];
  });
  const isSound = ({ cases }: Speedup): boolean => cases.every((result) => marksOf(result).length === 0);
  const [sound, doubtful] = [all.filter(isSound), all.filter((each) => !isSound(each))];
  const noisy = doubtful.filter(({ cases }) => cases.every(isSteadyOrNoisy));
  const isAtLeastHalf = ({ length }: Speedup[]): boolean => length > 0 && 2 * length >= all.length;
  if (isAtLeastHalf(sound)) return { sound: outcomeOf(sound, noisy), doubtful };
  const usable = [...sound, ...noisy];
  return { rough: isAtLeastHalf(usable) ? outcomeOf(usable) : undefined, doubtful };
}

/** Whether a column is soundly faster than some other, and none with figures in the group may be as fast. */
export function leads(group: Ranking[], own: number): boolean {
  const ratios = (group[0]?.standings ?? []).flatMap((_, other) =>
    other !== own && group.some(({ standings }) => standings[other]?.best)
      ? groupRatio(group, own, other)
      : [],
  );
  const isFaster = (outcome?: Outcome): boolean => outcome?.direction === 'faster' && !outcome.partly;
  return ratios.some(({ sound }) => sound) && ratios.every(({ sound, rough }) => isFaster(sound ?? rough));
}
