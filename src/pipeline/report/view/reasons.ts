import type { MeasuredCase, Warning } from '../../../core/stored/results.js';
import type { Figure } from '../../results/ratio.js';
import { isMinor } from '../../results/warnings.js';
import type { Column } from '../lineup/columns.js';
import { hasWideMargin, ownDoubts } from '../lineup/doubts.js';
import { caseMargin } from '../lineup/figure.js';
import type { Doubts, Reason } from './model.js';

/** Warnings that the work behind a figure may not have been done. */
const GRAVE = new Set(['unvalidated', 'weak-check', 'unwritten', 'leftovers', 'impossible']);

export function isGrave({ code }: Pick<Warning, 'code'>): boolean {
  return GRAVE.has(code.replace(/^baseline /, ''));
}

export function reasonOf(warning: Warning): Reason {
  return { ...warning, grave: isGrave(warning), minor: isMinor(warning) };
}

export function doubtsView(result: MeasuredCase, figure: Figure, { noise }: Column): Doubts {
  const uncertainty = caseMargin(result, figure);
  return {
    uncertainty,
    wide: hasWideMargin(result),
    reasons: ownDoubts(result, noise !== undefined && uncertainty !== '').map(reasonOf),
  };
}
