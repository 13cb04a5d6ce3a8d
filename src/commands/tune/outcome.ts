// What a search has found: its record for the results file, and its winners for the user.

import type { DeviceFacts } from '../../core/stored/device.js';
import type { CaseResult, MeasuredCase, Parameters, Search, TunedLaunch } from '../../core/stored/results.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import { compiledIn, defineFlags, launchesOf, setFlags } from './recipe.js';
import type { Searcher, Winner } from './search.js';
import { type Leaders, leadersOfSearch } from './starts.js';

/** Why the winner of a search does not serve other sizes, and which of its cases does. */
export interface StandIn {
  /** The size at which the winner did not hold. */
  failsAt: Parameters;
  /** The best case that holds at all sizes. Absent where none was found. */
  parameters?: Parameters;
}

export interface SearchOutcome {
  search: Search;
  searcher: Searcher;
  device: DeviceFacts;
  leaders: Leaders;
  /** The best first. `twins` are the cases that build the same program as one, and launch it alike. */
  winners: { result: MeasuredCase; flags: string; defines: string[]; twins: MeasuredCase[] }[];
  /** Set where the winner does not hold at some other size. */
  standIn?: StandIn;
}

/** The parameters whose values follow from those of `per`, as `n` does from `m` in rows of both, and reach no build. */
function impliedBy(per: string[], benchmark: Benchmark): string[] {
  const implied = benchmark.axes.flatMap(({ names, rows }) => {
    const fixed = names.flatMap(({ name }, column) => (per.includes(name) ? column : []));
    const count = (columns: number[]): number =>
      new Set(rows.map((row) => JSON.stringify(columns.map((column) => String(row[column]))))).size;
    return names.flatMap(({ name }, column) =>
      fixed.length > 0 && !fixed.includes(column) && count([...fixed, column]) === count(fixed) ? name : [],
    );
  });
  const built = compiledIn(benchmark, implied);
  return implied.filter((name) => !built.includes(name));
}

export function outcomeOf(searcher: Searcher, winners: Winner[], device: DeviceFacts): SearchOutcome {
  const { region, objective, strategy, bounds, tasksOf } = searcher.setup;
  const { benchmark } = region.space;
  const per = Object.keys(region.fixed);
  const implied = impliedBy(per, benchmark);
  const won = new Set(winners.flatMap((winner) => [winner, ...winner.twins].map((each) => each.case)));
  const launches = (each: Case, result: CaseResult): TunedLaunch[] =>
    tasksOf([each]).flatMap((task) => launchesOf(task, result.status === 'ok' ? result.kernels : []));
  const search: Search = {
    suite: benchmark.suite,
    benchmark: benchmark.name,
    device: device.id,
    fixed: region.fixed,
    strategy,
    objective: objective.name,
    unit: objective.unit,
    better: objective.better,
    space: region.size,
    bounds: bounds.length > 0 ? bounds : undefined,
    compiledIn: compiledIn(benchmark, per),
    implied: implied.length > 0 ? implied : undefined,
    trials: searcher.trials.map(({ case: each, result, figure, miss }) => ({
      parameters: result.parameters,
      value: figure,
      outside: miss === undefined ? undefined : true,
      launches: figure !== undefined || won.has(each) ? launches(each, result) : undefined,
    })),
    winners: [...won].map((each) => identityOf(each).parameters),
  };
  return {
    search,
    searcher,
    device,
    leaders: leadersOfSearch(search),
    winners: winners.map((winner) => ({
      result: winner.result,
      flags: setFlags(winner.case, Object.keys(region.workload?.timed ?? {})),
      defines: defineFlags(launches(winner.case, winner.result)),
      twins: winner.twins.map(({ result }) => result as MeasuredCase),
    })),
  };
}

/** Whether no case could win, because none met the bounds or their references disagree. */
export function isUnsolved({ search: { winners, trials }, searcher }: SearchOutcome): boolean {
  return searcher.refusal !== undefined || (winners.length === 0 && trials.some(({ outside }) => outside));
}
