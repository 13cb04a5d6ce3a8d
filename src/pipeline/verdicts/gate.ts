// What the gates refuse besides regressions. A strict one refuses anything that kept a case from being judged, except noise.

import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, Results } from '../../core/stored/results.js';
import { directionOf } from '../results/ratio.js';
import type { CaseComparison, Comparison, Side, Verdict } from './comparison.js';

/** Whether the case has a verdict, or is known to fail now. */
export function isJudged({ verdict, regression }: CaseComparison): boolean {
  return verdict !== 'unclear' || regression;
}

function fails({ status }: Side): boolean {
  return status !== 'ok' && status !== 'skipped';
}

/**
 * Only noise leaves a case unclear with an interval. One that had no figure before is treated as an added one,
 * so that neither a repair nor a case that this device never runs stops the gate.
 */
function isGap(entry: CaseComparison): boolean {
  if (isJudged(entry)) return false;
  return entry.base.status === 'ok' ? entry.interval === undefined : fails(entry.new);
}

export interface GateContext {
  /** Whether both runs reached their end. */
  complete: boolean;
  /** Whether the user chose the devices, and so left the others out on purpose. */
  devicesChosen: boolean;
}

/** Each reason why a strict gate fails. */
export function gapsOf({ cases, added, removed, devices }: Comparison, context: GateContext): string[] {
  const on = (side: 'base' | 'new', { device }: Side): boolean =>
    !context.devicesChosen || devices.some((pair) => pair[side].id === device);
  const counts: [unknown[], string][] = [
    [cases.filter(isGap), 'could not be compared'],
    [
      removed.filter((each) => each.status !== 'skipped' && on('base', each)),
      'of the base did not run again',
    ],
    [added.filter((each) => fails(each) && on('new', each)), 'that the base lacks failed'],
  ];
  return [
    ...(context.complete ? [] : ['a run was interrupted']),
    ...counts.flatMap(([{ length }, what]) =>
      length > 0 ? `${length} case${length > 1 ? 's' : ''} ${what}` : [],
    ),
    ...(cases.some(isJudged) ? [] : ['no case was judged']),
  ];
}

/** Such a case is timed fairly, but a program would not put its buffers back. */
function newlyReset(base: Results, next: Results): CaseResult[] {
  const resetsIn = ({ cases }: Results): CaseResult[] =>
    cases.filter((each) => each.status === 'ok' && each.warnings.some(({ code }) => code === 'reset'));
  const before = new Set(resetsIn(base).map(caseKey));
  return resetsIn(next).filter((each) => !before.has(caseKey(each)));
}

/** Why an edit is not known to be right, nowhere slower, and `gain` faster in a workload's total or a case outside any. */
export function shortfallsOf(
  { cases, totals = [] }: Comparison,
  [base, next]: [Results, Results],
  gain: number,
): string[] {
  const some = (count: number, what: string): string[] =>
    count > 0 ? [`it is ${what} in ${count} case${count > 1 ? 's' : ''}`] : [];
  const having = (wanted: Verdict): number => cases.filter(({ verdict }) => verdict === wanted).length;
  const faults = [
    ...(['wrong', 'unbuildable', 'slower'] as const).flatMap((verdict) => some(having(verdict), verdict)),
    ...some(having('failed'), 'failing'),
    ...some(
      cases.filter(
        ({ verdict, interval }) => verdict === 'unclear' && interval && directionOf(interval) === 'slower',
      ).length,
      'probably slower',
    ),
    ...some(newlyReset(base, next).length, 'newly dependent on what an earlier run left'),
    ...some(next.cases.filter((each) => each.status === 'ok' && !each.validated).length, 'unvalidated'),
  ];
  const alone = cases.filter(
    (each) =>
      each.weight !== 0 &&
      !totals.some(({ suite, benchmark }) => suite === each.suite && benchmark === each.benchmark),
  );
  const gains = [...totals, ...alone].some(
    ({ verdict, interval }) => verdict === 'faster' && (interval?.high ?? 1) <= 1 - gain,
  );
  return faults.length > 0 || gains
    ? faults
    : [`it is not shown to save ${Number((100 * gain).toPrecision(6))}% of the time`];
}
