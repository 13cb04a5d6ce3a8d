// The time of a whole workload: that of each of its cases, as often as it runs.

import { sum } from 'simple-statistics';
import { caseKey, type Parameters } from '../../core/stored/identity.js';
import type { CaseResult, MeasuredCase, Search } from '../../core/stored/results.js';
import { type Figure, sampledFigure } from './ratio.js';

/** Adds the lists up place by place, as far as all reach. */
export function addedUp(lists: number[][]): number[] {
  const length = Math.min(...lists.map((list) => list.length));
  return Array.from({ length }, (_, at) => sum(lists.map((list) => list[at] as number)));
}

/** The bounds of the cases' intervals are added up, so the total's holds even if their errors all lean one way. */
export function totalTime(results: MeasuredCase[]): Figure {
  const parts = results.map((result) => sampledFigure(result, (time) => time * (result.weight ?? 1)));
  const [low, high] = addedUp(
    results.map(({ time: { interval }, weight = 1 }) =>
      interval ? [interval.low * weight, interval.high * weight] : [],
    ),
  );
  const id = parts[0]?.pairing?.id;
  return {
    value: sum(parts.map(({ value }) => value)),
    interval: low === undefined || high === undefined ? undefined : { low, high },
    rounds: addedUp(parts.map(({ rounds = [] }) => rounds)),
    pairing: id ? { id, slices: addedUp(parts.map(({ pairing }) => pairing?.slices ?? [])) } : undefined,
  };
}

/** A search's objective for the setting of one of its trials, as last measured. `cases` are by `caseKey`. */
export function latestValue(
  search: Search,
  parameters: Parameters,
  cases: Map<string, CaseResult>,
): number | undefined {
  const results = (search.workload ?? [{}]).map((shape) =>
    cases.get(caseKey({ ...search, parameters: { ...parameters, ...shape } })),
  );
  if (!results.every((result) => result?.status === 'ok')) return undefined;
  if (search.workload) return totalTime(results).value;
  const [{ time, statistic, metrics }] = results as [MeasuredCase];
  return search.objective === 'time' ? time[statistic] : metrics[search.objective]?.value;
}
