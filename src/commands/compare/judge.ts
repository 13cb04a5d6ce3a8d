// The verdicts on two sides, and whether they pass a gate.

import type { Results } from '../../core/stored/results.js';
import { compare } from '../../pipeline/verdicts/compare.js';
import type { CompareOptions, Comparison } from '../../pipeline/verdicts/comparison.js';
import { gapsOf, shortfallsOf } from '../../pipeline/verdicts/gate.js';

export interface Sides {
  base: Results;
  next: Results;
  /** What affects every case. */
  notes?: string[];
}

export interface Gate extends CompareOptions {
  /** Whether a case that went unjudged for any reason but noise fails the gate. */
  strict?: boolean;
  /** The share of its time that the new side must save. This gate is strict too. */
  requireFaster?: number;
}

export function isGated({ threshold, strict = false, requireFaster }: Gate): boolean {
  return threshold !== undefined || requireFaster !== undefined || strict;
}

export interface Judged extends Sides {
  comparison: Comparison;
  /** Whether both runs reached their end. */
  complete: boolean;
  /** Why a gate fails, apart from regressions. */
  gaps: string[];
  /** Absent without a gate. `empty`: the sides have no case in common, which a strict gate counts as `failed`. */
  gate?: 'passed' | 'failed' | 'empty';
}

export function judge(sides: Sides, gate: Gate): Judged {
  const { pairs, threshold, strict, requireFaster: gain } = gate;
  const { base, next, notes = [] } = sides;
  const comparison = compare(base, next, { pairs, threshold });
  const complete = [base, next].every(({ run }) => run?.complete !== false);
  const unjudged = gapsOf(comparison, { complete, devicesChosen: pairs !== undefined });
  const gaps =
    gain === undefined
      ? (strict ? unjudged : []).map((gap) => `The strict gate fails: ${gap}.`)
      : [...unjudged, ...shortfallsOf(comparison, [base, next], gain)].map(
          (gap) => `The edit does not pass: ${gap}.`,
        );
  comparison.notes.push(...notes, ...gaps);
  const judged = { ...sides, comparison, complete, gaps };
  if (!isGated(gate)) return judged;
  const { cases } = comparison;
  if (gaps.length > 0 || cases.some(({ regression }) => regression)) return { ...judged, gate: 'failed' };
  return { ...judged, gate: cases.length > 0 ? 'passed' : 'empty' };
}
