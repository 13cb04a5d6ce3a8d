// What a search has found: its record for the results file, and its winners for the user.

import type { DeviceFacts } from '../../core/stored/device.js';
import type { MeasuredCase, Parameters, Search, TunedLaunch } from '../../core/stored/results.js';
import type { Group } from '../../pipeline/results/group-by.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import type { Decision } from './decision.js';
import { compiledIn, defineFlags, launchesOf, setFlags } from './recipe.js';
import type { Searcher } from './search.js';
import { type Leaders, leadersOfSearch } from './starts.js';
import type { Trial } from './trial.js';
import { isTotal } from './workload.js';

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
  decision: Decision;
  device: DeviceFacts;
  leaders: Leaders;
  /** The best first. `twins` are the cases that build the same program as one, and launch it alike. */
  winners: { results: Group<MeasuredCase>; flags: string; defines: string[]; twins: MeasuredCase[] }[];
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

export function outcomeOf(
  searcher: Searcher,
  decision: Decision,
  device: DeviceFacts,
  gain: Search['gain'],
): SearchOutcome {
  const { region, objective, strategy, bounds, tasksOf } = searcher.setup;
  const { benchmark } = region.space;
  const per = Object.keys(region.fixed);
  const implied = impliedBy(per, benchmark);
  const shapes = [...(region.workload?.timed ?? []), ...(region.workload?.untimed ?? [])];
  const shape = Object.keys(shapes[0]?.parameters ?? {});
  const varying = shape.filter((name) =>
    shapes.some(({ parameters }) => parameters[name] !== shapes[0]?.parameters[name]),
  );
  const builtForShape = compiledIn(benchmark, varying);
  const won = new Set(decision.winners.flatMap(({ trial, twins }) => [trial, ...twins]));
  const launches = ({ cases: [each], results: [result] }: Trial): TunedLaunch[] =>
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
    compiledIn: [...compiledIn(benchmark, per), ...builtForShape],
    implied: implied.length > 0 ? implied : undefined,
    workload: isTotal(region) ? region.workload?.timed.map(({ parameters }) => parameters) : undefined,
    trials: searcher.trials.map((trial) => ({
      parameters: trial.results[0].parameters,
      value: trial.figure,
      outside: trial.miss === undefined ? undefined : true,
      launches: trial.figure !== undefined || won.has(trial) ? launches(trial) : undefined,
    })),
    winners: [...won].map(({ results }) => results[0].parameters),
    gain,
  };
  return {
    search,
    searcher,
    decision,
    device,
    leaders: leadersOfSearch(search),
    winners: decision.winners.map(({ trial, results, twins }) => ({
      results,
      flags: setFlags(trial.cases[0], shape),
      // No one line of defines serves a workload whose sizes are built in.
      defines: builtForShape.length > 0 ? [] : defineFlags(launches(trial)),
      twins: twins.map((twin) => twin.results[0] as MeasuredCase),
    })),
  };
}

/** Whether no case could win, because none met the bounds or their references disagree. */
export function isUnsolved({ search: { winners, trials }, decision }: SearchOutcome): boolean {
  return decision.refusal !== undefined || (winners.length === 0 && trials.some(({ outside }) => outside));
}
