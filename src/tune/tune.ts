// `bench tune`: a search for each benchmark, device, and value of the `--per` parameters.

import { requireSame } from '../execute/resume.js';
import type { RunOptions } from '../execute/run.js';
import { MAX_STORED_SAMPLES, Runner } from '../execute/runner.js';
import type { RoundProgress } from '../execute/scheduler.js';
import { type Task, taskFor } from '../execute/task.js';
import { type Case, identityOf } from '../plan/case.js';
import type { Plan } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import { readResults } from '../results/read.js';
import type { DeviceFacts } from '../stored/device.js';
import type {
  Bound,
  CaseResult,
  MeasuredCase,
  Results,
  Search,
  TrialRecord,
  TunedLaunch,
  Warning,
} from '../stored/results.js';
import { requireMetrics } from './bounds.js';
import { requireEqualWork } from './equal-work.js';
import { type Objective, objectiveOf, TIME } from './objective.js';
import { crossCheck, impliedBy, type Searched, type StandIn } from './other-sizes.js';
import { seededRandom, shuffled, take } from './random.js';
import { compiledIn, defineFlags, launchesOf, setFlags } from './recipe.js';
import { type Budget, mostTrials, Searcher, TRIAL } from './search.js';
import { caseAt, neighboursOf, type Point, pointsOf, type Region, regionsOf } from './search-space.js';
import { type Leaders, leadersIn, leadersOfSearch, startsFor } from './starts.js';
import type { StrategyName } from './strategies.js';

/** A few minutes on a usual device, and enough for the model to settle on a dozen parameters. */
const DEFAULT_BUDGET = { cases: 100 };
/**
 * Before anything runs, this many cases, and the neighbours of the first, are checked for errors and unequal
 * work.
 */
const PREVIEWED = 100;

export interface TuneSettings {
  /** For each search. */
  budget: Budget;
  strategy: StrategyName;
  metric?: string;
  per: string[];
  bound?: Bound[];
  /** The paths of results to start from. */
  from?: string[];
  /** The best cases in those results, which a resumed search may no longer find there. */
  leaders?: Leaders[];
}

export interface SearchOutcome {
  search: Search;
  device: DeviceFacts;
  leaders: Leaders;
  /** The best first. `twins` are the cases that build the same program as one, and launch it alike. */
  winners: { result: MeasuredCase; flags: string; defines: string[]; twins: MeasuredCase[] }[];
  /** Set where the winner does not hold at some other size. */
  standIn?: StandIn;
  /** Why no trial could win, whatever its figure. */
  refusal?: Warning;
}

function readLeaders(path: string, { spaces }: Plan, per: string[], metric?: string): Leaders[] {
  const names = spaces.map(({ benchmark }) => benchmark.name);
  const leaders = leadersIn(readResults(path), per, metric).filter(
    ({ benchmark, cases }) => names.includes(benchmark) && cases.length > 0,
  );
  if (leaders.length > 0) return leaders;
  throw new InputError(
    `--from ${path}: these results have no figure of a benchmark named ${names.join(' or ')}`,
  );
}

function resolveSettings(given: Partial<TuneSettings>, plan: Plan, { resume }: RunOptions): TuneSettings {
  const earlier = resume?.header.order.command === 'tune' && resume.header.order.extra;
  if (earlier) {
    for (const name of ['budget', 'strategy', 'metric', 'per', 'bound', 'from'] as const)
      requireSame(`--${name}`, given[name], earlier[name]);
    return earlier as unknown as TuneSettings;
  }
  const { budget = DEFAULT_BUDGET, strategy = 'bayesian', metric, per = [], bound, from } = given;
  for (const { benchmark } of plan.spaces) requireMetrics(benchmark, bound ?? []);
  const known = new Set(
    plan.spaces.flatMap(({ benchmark }) =>
      benchmark.axes.flatMap(({ names }) => names.map(({ name }) => name)),
    ),
  );
  const unknown = per.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new InputError(
      `--per ${unknown}: no benchmark has a parameter of this name\n  hint: they have ${[...known].join(', ') || 'none'}`,
    );
  const leaders = from?.flatMap((path) => readLeaders(path, plan, per, metric));
  return { budget, strategy, metric, per, bound, from, leaders };
}

function previewOf(region: Region): Case[] {
  const drawn = take(shuffled(region.points, seededRandom(0)), PREVIEWED);
  const near = drawn.slice(0, 1).flatMap((point) => neighboursOf(point, region).slice(0, PREVIEWED));
  return [...drawn, ...near].map((point) => caseAt(region, point));
}

function trialRecords(
  searcher: Searcher,
  winners: Case[],
  launches: (each: Case, result: CaseResult) => TunedLaunch[],
): TrialRecord[] {
  const won = new Set(winners);
  return searcher.trials.map(({ case: each, result, figure, miss }) => ({
    parameters: result.parameters,
    value: figure,
    outside: miss === undefined ? undefined : true,
    launches: figure !== undefined || won.has(each) ? launches(each, result) : undefined,
  }));
}

/** An abort gives the trials so far, and no winner for the search under way. */
export async function tune(
  plan: Plan,
  given: Partial<TuneSettings>,
  options: RunOptions,
): Promise<{ results: Results; outcomes: SearchOutcome[] }> {
  const settings = resolveSettings(given, plan, options);
  const { budget, strategy, bound: bounds = [], leaders = [] } = settings;
  const outcomes: SearchOutcome[] = [];
  const cases: CaseResult[][] = [];
  let searcher: Searcher | undefined;
  const onProgress = (progress: RoundProgress): void => {
    const done = (outcomes.length + (searcher?.spent ?? 0)) / (regions.length * devices.length);
    options.onProgress?.({ ...progress, done, cases: trials });
  };
  const runner = await Runner.prepare(
    plan,
    { command: 'tune', extra: { ...settings } },
    { ...options, onProgress },
  );
  const { devices } = runner;
  const { seed, rounds } = runner.record;
  // With the search's own seed, it would draw the very cases that the sample of a large space took first.
  const regions = plan.spaces.flatMap((space) =>
    regionsOf(space, settings.per, seededRandom(seed + 2 ** 32)),
  );
  const trials = regions.reduce((total, region) => total + mostTrials(budget, region), 0);

  const tasksOf = (some: Case[], device: DeviceFacts): Task[] =>
    some.map((each) => taskFor(each, plan, device)).filter((task): task is Task => !('status' in task));
  const startsOf = (region: Region): Point[] => {
    // A random search is left to its seed, so that it can be repeated.
    const earlier = outcomes.filter(
      ({ search }) => strategy !== 'random' && search.suite === region.space.benchmark.suite,
    );
    return startsFor(region, [...leaders, ...earlier.map((each) => each.leaders)]);
  };
  const previews = regions.map(previewOf);
  const objectives = devices.map(({ facts }) =>
    regions.map(({ space }, place) => {
      const tasks = tasksOf(previews[place] ?? [], facts);
      const objective = objectiveOf(space.benchmark, tasks[0], settings.metric, bounds);
      if (objective === TIME || (objective.reads === 'energy' && objective.unit === 'J'))
        requireEqualWork(tasks);
      return objective;
    }),
  );
  // With a time budget the number of cases is unknown, so disk space is required for a modest number and not
  // for the maximum.
  const expected = 'cases' in budget ? trials : Math.min(trials, regions.length * DEFAULT_BUDGET.cases);
  runner.begin(previews.flat(), expected);

  try {
    for (const [index, found] of devices.entries()) {
      const device = found.facts;
      await runner.onDevice(
        found,
        Math.floor(MAX_STORED_SAMPLES / (expected * devices.length)),
        async (scheduler) => {
          const searched: Searched[] = [];
          const journaled = (options.resume?.entries ?? []).flatMap((entry) =>
            'result' in entry && entry.key === scheduler.keyOf(entry.result, TRIAL) ? entry.result : [],
          );
          for (const [place, region] of regions.entries()) {
            const objective = objectives[index]?.[place] as Objective;
            const { log } = runner;
            const { signal } = options;
            searcher = new Searcher({
              region,
              objective,
              bounds,
              strategy,
              starts: startsOf(region),
              journaled: pointsOf(region, journaled),
              budget,
              seed,
              rounds,
              tasksOf: (some) => tasksOf(some, device),
              scheduler,
              log,
              signal,
            });
            await searcher.explore();
            if (searcher.trials.length === 0) continue;
            const tried = searcher.trials.map((trial) => trial.case);
            if (objective === TIME) requireEqualWork(tasksOf(tried, device));
            const winners = await searcher.decide();
            const { suite, name: benchmark } = region.space.benchmark;
            const { name, unit, better } = objective;
            cases.push(searcher.trials.map(({ result }) => result));
            const launches = (each: Case, result: CaseResult): TunedLaunch[] =>
              tasksOf([each], device).flatMap((task) =>
                launchesOf(task, result.status === 'ok' ? result.kernels : []),
              );
            const won = winners.flatMap((winner) => [winner, ...winner.twins].map((each) => each.case));
            const implied = impliedBy(settings.per, region.space.benchmark);
            const search: Search = {
              suite,
              benchmark,
              device: device.id,
              fixed: region.fixed,
              strategy,
              objective: name,
              unit,
              better,
              space: region.size,
              bounds: settings.bound,
              compiledIn: compiledIn(region.space.benchmark, Object.keys(region.fixed)),
              implied: implied.length > 0 ? implied : undefined,
              trials: trialRecords(searcher, won, launches),
              winners: won.map((each) => identityOf(each).parameters),
            };
            const others = won.length > 0 ? searcher.contenders.map(({ result }) => result.parameters) : [];
            searched.push({ search, region, searcher, ranking: [...search.winners, ...others] });
            outcomes.push({
              device,
              search,
              leaders: leadersOfSearch(search),
              refusal: searcher.refusal,
              winners: winners.map((winner) => ({
                result: winner.result,
                flags: setFlags(winner.case),
                defines: defineFlags(launches(winner.case, winner.result)),
                twins: winner.twins.map(({ result }) => result as MeasuredCase),
              })),
            });
          }
          const { standIns, failures } = await crossCheck(searched);
          cases.push(failures);
          for (const outcome of outcomes) outcome.standIn ??= standIns.get(outcome.search);
        },
      );
    }
  } finally {
    runner.log.close();
  }
  return {
    results: { ...runner.results(cases.flat()), searches: outcomes.map(({ search }) => search) },
    outcomes,
  };
}
