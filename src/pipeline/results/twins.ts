// Twins are cases that build the same programs and launch them alike. They are one case under several names.

import type { CaseResult } from '../../core/stored/results.js';

/** Equal for twins. Nothing where the results cannot tell. */
export function twinKey(result: CaseResult): string | undefined {
  if (result.status !== 'ok') return undefined;
  const { device, suite, benchmark, statistic, kernels } = result;
  const fingerprint = kernels?.[0]?.fingerprint;
  return fingerprint && JSON.stringify([device, suite, benchmark, statistic, fingerprint]);
}

export function areTwins(a: CaseResult, b: CaseResult): boolean {
  const key = twinKey(a);
  return key !== undefined && key === twinKey(b);
}

/** The items in sets of twins, in the order of their first members. One without a twin is a set by itself. */
export function twinSets<T>(items: T[], resultOf: (item: T) => CaseResult): [T, ...T[]][] {
  const sets = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const key = twinKey(resultOf(item)) ?? item;
    const set = sets.get(key);
    if (set) set.push(item);
    else sets.set(key, [item]);
  }
  return [...sets.values()];
}
