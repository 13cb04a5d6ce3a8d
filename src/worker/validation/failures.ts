// What is said of checks that are false.

import { quoteCheck } from '../../core/protocol/wording.js';
import type { CheckResult, Mismatch } from '../../core/stored/measurement.js';
import { CaseFailure } from '../case-failure.js';

function describeMismatch({ index, actual, expected, operator, nan }: Mismatch): string[] {
  const where = Object.entries(index)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
  let values = operator ? `${actual} ${operator} ${expected}` : `expected ${expected}, actual ${actual}`;
  if (actual === undefined) values = '';
  if (nan) {
    const shown = [actual, expected].includes('NaN') ? ` (${values})` : '';
    const cause =
      actual === 'NaN'
        ? '; it may be poison that was never overwritten, or come from past the end of a buffer'
        : '';
    values = `a NaN fails the comparison${shown}${cause}`;
  } else if (operator) values = `the last comparison was ${values}`;
  return where || values ? [`  ${[where && `at ${where}`, values].filter(Boolean).join(': ')}`] : [];
}

export function allHold(checks: CheckResult[]): boolean {
  return checks.every(({ failures }) => failures === 0);
}

export function requireChecksHold(checks: CheckResult[], lead = ''): void {
  const lines = checks.flatMap(({ check, points, failures, maxError, mismatches, missedNorm }) => {
    if (failures === 0) return [];
    if (missedNorm !== undefined)
      return `${quoteCheck(check)} is off by a norm of ${Number(missedNorm.toPrecision(3))} of the expected values', which is beyond its tolerance; its largest error is ${Number(maxError.toPrecision(3))}`;
    const extent = points > 1 ? ` at ${failures} of ${points} points` : '';
    // A NaN or an infinity has no error to measure, and the errors of the other points say nothing of it.
    const error =
      maxError > 0 &&
      !mismatches.every(({ nan, actual, expected }) => nan || `${actual}${expected}`.includes('Infinity'))
        ? `; its largest error is ${Number(maxError.toPrecision(3))}`
        : '';
    return [
      `${quoteCheck(check)} is false${extent}${error}`,
      ...new Set(mismatches.flatMap(describeMismatch)),
    ];
  });
  if (lines.length > 0)
    throw new CaseFailure({ status: 'invalid', message: lead + lines.join('\n'), checks });
}
