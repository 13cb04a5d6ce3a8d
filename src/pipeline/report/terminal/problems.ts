import type { CaseResult, MeasuredCase, Warning } from '../../../core/stored/results.js';
import { isMinor } from '../../results/warnings.js';
import { groupDoubts, groupFailures, ownDoubts, splitCodes } from '../lineup/doubts.js';
import { formatCase, listCases } from '../text/parameters.js';
import { linesOf } from '../text/text.js';
import { counted } from '../text/units.js';
import type { Problem } from '../view/model.js';
import type { Paint } from './grid.js';

/** A wrong kernel gives a different message for each case of a sweep. A few of them are enough. */
const MOST_MESSAGES = 8;

/** Lines for one benchmark's failed and skipped cases. Each distinct message is shown once, in full. */
export function failureLines(cases: CaseResult[], paint: Paint): string[] {
  const groups = groupFailures(cases);
  const lines = groups.slice(0, MOST_MESSAGES).flatMap((group) => {
    const [{ status, message }] = group;
    const head = `  ${paint(status, status === 'skipped' ? 'yellow' : 'red')}  ${paint(listCases(group))}`;
    return [head.trimEnd(), ...linesOf(message).map((line) => `    ${line}`.trimEnd())];
  });
  const left = groups.slice(MOST_MESSAGES).flat().length;
  if (left > 0) lines.push(paint(`  The report has ${counted(left, 'more case')} without figures.`, 'dim'));
  return lines;
}

export function remarkLines(remarks: string[], paint: Paint): string[] {
  return remarks.map((remark) => `  ${paint(remark)}`);
}

/** What comes last stays on the screen. */
export function minorFirst<T extends { code: string }>(problems: T[]): T[] {
  return problems.toSorted((a, b) => Number(isMinor(b)) - Number(isMinor(a)));
}

/** What stands beside a figure. */
export function marks(doubts: Warning[], paint: Paint): string {
  const [major, minor] = splitCodes(doubts);
  return `${paint(major, 'yellow')} ${paint(minor, 'dim')}`.trim();
}

export function problemLines({ kind, code, scope, message, remedy }: Problem, paint: Paint): string[] {
  if (isMinor({ code })) return [paint(`${code} (${scope}): ${message}; ${remedy}`, 'dim')];
  return [
    `${paint(code, kind === 'failed' ? 'red' : 'yellow')} ${paint(`(${scope})`, 'dim')}`,
    ...linesOf(message).map((line) => `  ${line}`),
    ...(remedy ? [`  ${paint(`remedy: ${remedy}`, 'dim')}`] : []),
  ];
}

/** What each mark beside a figure means, and what to do about it. `noisy` are the cases on noisy machines. */
export function doubtLines(cases: MeasuredCase[], noisy: Set<MeasuredCase>, paint: Paint): string[] {
  const doubts = groupDoubts(cases, (result) => ownDoubts(result, noisy.has(result)));
  return minorFirst(doubts).flatMap((doubt) => {
    const example = doubt.varies ? `, such as ${formatCase(doubt.cases[0])}` : '';
    return problemLines(
      { ...doubt, kind: 'warning', scope: counted(doubt.cases.length, 'case') + example },
      paint,
    );
  });
}
