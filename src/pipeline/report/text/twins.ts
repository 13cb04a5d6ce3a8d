// The words for cases that build the same program and launch it alike.

import type { CaseResult, MeasuredCase, Search } from '../../../core/stored/results.js';
import { twinSets } from '../../results/twins.js';
import { declaredWorkDiffers } from '../../verdicts/conditions.js';
import { own, parameterNames } from './parameters.js';
import { listed } from './text.js';

export const ONE_CASE = 'build the same program and launch it alike, so they are one case';

/** Whether a search's trials are all twins and all tie. To name a winner would suggest that its values are better. */
export function isOneCase({ winners }: Search, trials: CaseResult[]): boolean {
  return (
    winners.length > 1 && winners.length === trials.length && twinSets(trials, (each) => each).length === 1
  );
}

/** The parameters in which twins differ. */
export function idleParameters(twins: CaseResult[]): string[] {
  return parameterNames(twins).filter(
    (name) => new Set(twins.map(({ parameters }) => own(parameters, name))).size > 1,
  );
}

/** Twins run alike, but the suite may declare different work for them. Some of their rates are then wrong. */
export function workConflicts(twins: MeasuredCase[]): boolean {
  return twins.some((each) => declaredWorkDiffers(each, twins[0] ?? each));
}

/** `BK makes no difference`, with `quote` around each name. */
export function describeIdle(twins: CaseResult[], quote = ''): string {
  const names = idleParameters(twins).map((name) => quote + name + quote);
  return `${listed(names)} ${names.length > 1 ? 'make' : 'makes'} no difference`;
}
