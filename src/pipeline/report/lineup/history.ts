// Three or more runs of one device, in the order in which they were made, and where a benchmark changed.

import { median } from '../../../core/stats/summary.js';
import type { CaseResult, MeasuredCase, RunRecord } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import { type Change, estimateChange } from '../../verdicts/estimate.js';
import { problemChanges } from '../../verdicts/problem.js';
import { judgeAll } from '../../verdicts/verdict.js';
import type { Benchmark } from './benchmarks.js';
import type { Column, Source } from './columns.js';
import { isFailure } from './doubts.js';
import { benchmarkKey } from './group.js';
import type { Lineup } from './lineup.js';
import { covers, inOrderOfTime } from './runs.js';

/** Two runs show no trend, and `bench compare` serves for them. */
export const FEWEST_RUNS = 3;

/** Fewer steps without a change of code say too little of how far runs differ by chance. */
const FEWEST_STEPS_FOR_NOISE = 3;

/** A step's noise is estimated from this many steps before and after it, since a machine's noise changes over the months. */
const NEIGHBOURS = 20;

/** Steady runs seldom differ by a quarter by chance, so one such step is not counted as noise when another is judged. */
const LARGE_STEP = Math.log(1.25);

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
  /** `missing`: neither this run nor a later one ran the case. */
  kind: 'slower' | 'faster' | 'failed' | 'mended' | 'missing';
  /** The case's `caseKey`. */
  key: string;
  /** The places of the two runs in the history. */
  from: number;
  at: number;
  before: CaseResult;
  /** Absent where the run lacks the case. */
  after?: CaseResult;
  /** The new time over the old, for `slower` and `faster`. */
  ratio?: number;
}

/** A time that could not be set against an earlier one. */
export interface Gap {
  at: number;
  reason: string;
}

/** One benchmark on one device. */
export interface History {
  benchmark: Benchmark;
  /** The runs that have the benchmark, and the next one after them if that ran its suite without it. */
  runs: PastRun[];
  /** The keys of its cases. */
  keys: string[];
  /** In the order of the runs. */
  shifts: Shift[];
  /** How many times a case's time was set against an earlier one. */
  compared: number;
  /** Those of them that noise left without a verdict, each as the change that it seems to be. */
  unclear: Shift[];
  gaps: Gap[];
}

export function isSameCode(a: CaseResult, b: CaseResult): boolean {
  return a.sourceHash === b.sourceHash && a.options === b.options;
}

type Step = Required<Omit<Shift, 'kind' | 'ratio'>>;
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
 * code show by how much, and a step is held to be at least that uncertain. Scatter goes both ways, so it is no
 * larger than the largest rise, nor than the largest fall.
 */
function withScatter(steps: Estimated[]): Estimated[] {
  const isLarge = ({ change }: Estimated): boolean => Math.abs(change.value) > LARGE_STEP;
  return steps.map((step, at) => {
    const near = steps
      .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)
      .filter(({ before, after }) => isSameCode(before, after));
    const values = near.map(({ change }) => change.value);
    const most = Math.min(Math.max(0, ...values), -Math.min(0, ...values));
    const sizes = near
      .filter((other) => other !== step && !(isLarge(step) && isLarge(other)))
      .map(({ change }) => Math.min(most, Math.abs(change.value)));
    const error = sizes.length < FEWEST_STEPS_FOR_NOISE ? 0 : median(sizes) / MEDIAN_DEVIATION;
    if (error <= step.change.error) return step;
    return { ...step, change: { ...step.change, error, degreesOfFreedom: sizes.length } };
  });
}

function isPossible(result: CaseResult): boolean {
  return result.status === 'ok' && trustIn(result) !== TRUST.impossible;
}

function timeSteps(runs: PastRun[], key: string): { steps: Estimated[]; gaps: Gap[] } {
  const [steps, gaps] = [[] as Estimated[], [] as Gap[]];
  for (const step of stepsOf(runs, key, isPossible)) {
    const [before, after] = [step.before, step.after] as [MeasuredCase, MeasuredCase];
    const estimate = estimateChange(before, after);
    // A task that was made easier explains any gain, and no loss.
    const change =
      (typeof estimate !== 'string' && estimate.overall <= 0 && problemChanges(before, after).join('; ')) ||
      estimate;
    if (typeof change === 'string') gaps.push({ at: step.at, reason: change });
    // `judgeAll` tests for disturbance by `device`, and here each pair of runs needs a test of its own.
    else steps.push({ ...step, change: { ...change, device: `${change.device} ${step.from} ${step.at}` } });
  }
  for (const [at, { column }] of runs.entries()) {
    const result = column.cases.get(key);
    if (result?.status === 'ok' && !isPossible(result)) gaps.push({ at, reason: 'its rate is impossible' });
  }
  return { steps: withScatter(steps), gaps };
}

/** The runs that have figures, but no case in common with any run before them. */
function runsOfNewCases(runs: PastRun[], keys: string[]): Gap[] {
  const firsts = keys.map((key) => runs.findIndex(({ column }) => column.cases.has(key)));
  return runs.flatMap(({ column }, at) => {
    const own = keys.flatMap((key, place) => (column.cases.get(key)?.status === 'ok' ? firsts[place] : []));
    return at > 0 && own.length > 0 && own.every((first) => first === at)
      ? { at, reason: 'all its cases are new' }
      : [];
  });
}

/** The first run that should have had a case, after the last that ran it. Searches try other cases each time. */
function lossOf(runs: PastRun[], key: string, benchmark: Benchmark): Shift[] {
  const from = runs.findLastIndex(({ column }) => (column.cases.get(key)?.status ?? 'skipped') !== 'skipped');
  const at = runs.findIndex(
    ({ column, run }, place) => place > from && (column.cases.has(key) || covers(run, runs[from]?.run)),
  );
  const [before, next] = [runs[from]?.column.cases.get(key), runs[at]?.column];
  if (!before || !next || next.searches.some((search) => benchmarkKey(search) === benchmarkKey(benchmark)))
    return [];
  return [{ kind: 'missing', key, from, at, before, after: next.cases.get(key) }];
}

function statusShifts(runs: PastRun[], key: string): Shift[] {
  return stepsOf(runs, key, ({ status }) => status !== 'skipped')
    .filter(({ before, after }) => isFailure(before) !== isFailure(after))
    .map((step) => ({ ...step, kind: isFailure(step.after) ? 'failed' : 'mended' }));
}

function pastRun(column: Column, { origin, run }: Source): PastRun {
  return { name: column.label ? column.name : origin, column, run };
}

/** The runs that have a benchmark. The next that should have had it follows, if it has a suite that ran with it. */
function runsOf(benchmark: Benchmark, columns: Column[]): PastRun[] {
  const key = benchmarkKey(benchmark);
  const inOrder = (runs: PastRun[]): PastRun[] => inOrderOfTime(runs, ({ run }) => run);
  const own = columns.flatMap((column) => {
    const source = column.sources.get(key);
    return source ? pastRun(column, source) : [];
  });
  const last = inOrder(own).at(-1);
  if (!last) return [];
  const { origin } = last.column.sources.get(key) as Source;
  const suites = new Set(
    [...last.column.sources.values()].flatMap((each) => (each.origin === origin ? each.suite : [])),
  );
  const lacking = columns.flatMap((column) => {
    if (column === last.column) return last;
    const source = [...column.sources.values()].find(({ suite }) => suites.has(suite));
    return source && !column.sources.has(key) && covers(source.run, last.run) ? pastRun(column, source) : [];
  });
  const next = inOrder(lacking).indexOf(last) + 1;
  return [...inOrder(own), ...inOrder(lacking).slice(next, next + 1)];
}

/** Whether some suite was run often enough. Other suites' benchmarks then have a history too, however short. */
function hasHistory(columns: Column[]): boolean {
  const suites = columns.flatMap(({ sources }) => [
    ...new Set([...sources.values()].map(({ suite }) => suite)),
  ]);
  return groupBy(suites, (suite) => suite).some(({ length }) => length >= FEWEST_RUNS);
}

/** Steps get the verdicts of `compare`. All are judged together, since a longer history has more chances to mislead. */
export function historiesOf({ benchmarks, columns }: Lineup): History[] {
  const devices = groupBy(columns, ({ device }) => device.id).filter(hasHistory);
  const unjudged = benchmarks.flatMap((benchmark) =>
    devices.flatMap((own) => {
      const runs = runsOf(benchmark, own);
      if (runs.length === 0) return [];
      const entries = benchmark.entries.filter(({ column }) => column.device.id === own[0].device.id);
      const keys = [...new Set(entries.map(({ key }) => key))];
      const timed = keys.map((key) => timeSteps(runs, key));
      const gaps = [...timed.flatMap(({ gaps }) => gaps), ...runsOfNewCases(runs, keys)];
      return { benchmark, runs, keys, gaps, steps: timed.flatMap(({ steps }) => steps) };
    }),
  );
  const judgements = judgeAll(unjudged.flatMap(({ steps }) => steps.map(({ change }) => change))).values();
  return unjudged.map(({ steps, ...history }) => {
    const shifts: Shift[] = [];
    const unclear: Shift[] = [];
    for (const { change, ...step } of steps) {
      const verdict = judgements.next().value?.verdict;
      if (verdict === 'same') continue;
      const kind = change.overall > 0 ? 'slower' : 'faster';
      (verdict === 'unclear' ? unclear : shifts).push({ ...step, kind, ratio: Math.exp(change.overall) });
    }
    for (const key of history.keys)
      shifts.push(...statusShifts(history.runs, key), ...lossOf(history.runs, key, history.benchmark));
    return { ...history, shifts: shifts.sort((a, b) => a.at - b.at), compared: steps.length, unclear };
  });
}
