// What a strict gate refuses besides regressions: anything that kept a case from being judged, except noise.

import type { CaseComparison, Comparison, Side } from './comparison.js';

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

/** A sentence for each reason why a strict gate fails. */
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
  ].map((gap) => `The strict gate fails: ${gap}.`);
}
