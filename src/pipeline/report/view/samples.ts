import type { MeasuredCase } from '../../../core/stored/results.js';
import { roundsOf, timeOf } from '../../results/rounds.js';
import { thin, thinToExtremes } from '../lineup/group.js';
import { timeScale } from '../text/units.js';
import type { Row } from './model.js';

/** Samples in a whole report. At six bytes each they take under 3 MB. */
const MOST_IN_REPORT = 450_000;

/** More than this cannot be told apart in a plot of a few hundred pixels. */
const MOST_IN_CASE = 250;

export function samplesPerCase(caseCount: number): number {
  return Math.min(MOST_IN_CASE, Math.floor(MOST_IN_REPORT / caseCount));
}

/** `µs: 1.204 1.198 | 1.211 1.207`: the unit, then the rounds. Beyond `most`, each round keeps its extremes. */
export function sampleView(result: MeasuredCase, most: number): Row['samples'] {
  const rounds = roundsOf(result);
  const total = rounds.reduce((sum, round) => sum + round.length, 0);
  if (total === 0) return undefined;
  const kept =
    total > most
      ? thin(rounds, most).map((round) => thinToExtremes(round, most / rounds.length, Number))
      : rounds;
  const shown = kept.reduce((sum, round) => sum + round.length, 0);
  const { divisor, unit } = timeScale(timeOf(result));
  const texts = kept.map((round) => round.map((time) => Number((time / divisor).toPrecision(4))).join(' '));
  return {
    count: shown < total ? `${shown} of ${total}` : String(total),
    values: `${unit}: ${texts.join(' | ')}`,
  };
}
