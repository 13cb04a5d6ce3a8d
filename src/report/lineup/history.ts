// Three or more runs of one device, in the order in which they were made, and where a benchmark changed.

import { type Change, estimateChange } from '../../compare/estimate.js';
import { judgeAll } from '../../compare/verdict.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import { median } from '../../stats/summary.js';
import type { CaseResult, MeasuredCase, RunRecord } from '../../stored/results.js';
import type { Benchmark } from './benchmarks.js';
import type { Column, Source } from './columns.js';
import { isFailure } from './doubts.js';
import { benchmarkKey, groupBy } from './group.js';
import type { Lineup } from './lineup.js';

/** Two runs are a comparison, and show no course over time. */
const FEWEST_RUNS = 3;

/** Fewer steps without a change of code say too little of how far runs differ by chance. */
const FEWEST_QUIET_STEPS = 3;

/** Only this many steps to each side are asked, since a machine's noise changes over the months. */
const NEIGHBOURS = 20;

/** The median size of a normal deviation, in standard deviations. */
const MEDIAN_DEVIATION = 0.6745;

export interface PastRun {
  /** A column may hold several files, and this is the name of the one that has the benchmark. */
  name: string;
  column: Column;
  run?: RunRecord;
}

/** A case that differs in one run from the last run that had it. */
export interface Shift {
  kind: 'slower' | 'faster' | 'failed' | 'mended';
  /** The case's `caseKey`. */
  key: string;
  /** The places of the two runs in the history. */
  from: number;
  at: number;
  before: CaseResult;
  after: CaseResult;
  /** The new time over the old, for `slower` and `faster`. */
  ratio?: number;
}

/** One benchmark on one device. */
export interface History {
  benchmark: Benchmark;
  runs: PastRun[];
  /** The keys of its cases. */
  keys: string[];
  /** In the order of the runs. */
  shifts: Shift[];
  /** How many times a case's time was set against an earlier one. */
  compared: number;
  /** Those of them that noise left without a verdict, each as the change that it seems to be. */
  unclear: Shift[];
}

/** Oldest first. Where some run has no record, the order is the one in which the results were given. */
export function inOrderOfTime<T>(items: T[], runOf: (item: T) => RunRecord | undefined): T[] {
  const startOf = (item: T): number => Date.parse(runOf(item)?.started ?? '');
  return items.map(startOf).some(Number.isNaN) ? items : items.toSorted((a, b) => startOf(a) - startOf(b));
}

export function isSameCode(a: CaseResult, b: CaseResult): boolean {
  return a.sourceHash === b.sourceHash && a.options === b.options;
}

type Step = Omit<Shift, 'kind' | 'ratio'>;
type Estimated = Step & { change: Change };

/** Each result of a case, with the last one before it that `counts`. */
function stepsOf(runs: PastRun[], key: string, counts: (result: CaseResult) => boolean): Step[] {
  const results = runs.flatMap(({ column }, at) => {
    const result = column.cases.get(key);
    return result && counts(result) ? { at, result } : [];
  });
  return results.flatMap(({ at, result }, index) => {
    const last = results[index - 1];
    return last ? { key, from: last.at, at, before: last.result, after: result } : [];
  });
}

/**
 * A case can be steady within each run and still differ from day to day. Its other steps without a change of
 * code show by how much, and a step is held to be at least that uncertain.
 */
function withScatter(steps: Estimated[]): Estimated[] {
  return steps.map((step, at) => {
    const sizes = steps
      .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)
      .filter((other) => other !== step && isSameCode(other.before, other.after))
      .map(({ change }) => Math.abs(change.value));
    const error = sizes.length < FEWEST_QUIET_STEPS ? 0 : median(sizes) / MEDIAN_DEVIATION;
    if (error <= step.change.error) return step;
    return { ...step, change: { ...step.change, error, degreesOfFreedom: sizes.length } };
  });
}

function timeSteps(runs: PastRun[], key: string): Estimated[] {
  const possible = (result: CaseResult): boolean =>
    result.status === 'ok' && trustIn(result) !== TRUST.impossible;
  return withScatter(
    stepsOf(runs, key, possible).flatMap((step) => {
      const change = estimateChange(step.before as MeasuredCase, step.after as MeasuredCase);
      if (typeof change === 'string') return [];
      // Whether a run was disturbed is asked of each pair of runs apart.
      return { ...step, change: { ...change, device: `${change.device} ${step.from} ${step.at}` } };
    }),
  );
}

function statusShifts(runs: PastRun[], key: string): Shift[] {
  return stepsOf(runs, key, ({ status }) => status !== 'skipped')
    .filter(({ before, after }) => isFailure(before) !== isFailure(after))
    .map((step) => ({ ...step, kind: isFailure(step.after) ? 'failed' : 'mended' }));
}

/** Steps get the verdicts of `compare`. All are judged together, since a longer history has more chances to mislead. */
export function historiesOf({ benchmarks }: Lineup): History[] {
  const pasts = benchmarks.flatMap((benchmark) =>
    groupBy(benchmark.entries, ({ column }) => column.device.id).flatMap((entries) => {
      const columns = [...new Set(entries.map(({ column }) => column))];
      if (columns.length < FEWEST_RUNS) return [];
      const runs = inOrderOfTime(
        columns.map((column): PastRun => {
          const { origin, run } = column.sources.get(benchmarkKey(benchmark)) as Source;
          return { name: column.label ? column.name : origin, column, run };
        }),
        ({ run }) => run,
      );
      const keys = [...new Set(entries.map(({ key }) => key))];
      return { benchmark, runs, keys, steps: keys.flatMap((key) => timeSteps(runs, key)) };
    }),
  );
  const judgements = judgeAll(pasts.flatMap(({ steps }) => steps.map(({ change }) => change))).values();
  return pasts.map(({ steps, ...history }) => {
    const shifts: Shift[] = [];
    const unclear: Shift[] = [];
    for (const { change, ...step } of steps) {
      const verdict = judgements.next().value?.verdict;
      if (verdict === 'same') continue;
      const kind = change.overall > 0 ? 'slower' : 'faster';
      (verdict === 'unclear' ? unclear : shifts).push({ ...step, kind, ratio: Math.exp(change.overall) });
    }
    shifts.push(...history.keys.flatMap((key) => statusShifts(history.runs, key)));
    return { ...history, shifts: shifts.sort((a, b) => a.at - b.at), compared: steps.length, unclear };
  });
}
