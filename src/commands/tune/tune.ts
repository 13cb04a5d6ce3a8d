// `bench tune`: a search for each benchmark, device, and value of the `--per` parameters.

import { InputError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Bound, CaseResult, Results } from '../../core/stored/results.js';
import { machineName } from '../../pipeline/devices/machine.js';
import { requireSameOptions } from '../../pipeline/execute/resume.js';
import type { RunOptions } from '../../pipeline/execute/run.js';
import { preparing, Runner } from '../../pipeline/execute/runner.js';
import type { RoundProgress, Scheduler } from '../../pipeline/execute/scheduler.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import { asksForEnergy } from '../../pipeline/plan/energy.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { readResults } from '../../pipeline/results/read.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { affordableFor } from '../check/affordable.js';
import type { Screen } from '../check/screen.js';
import { type LocalRequest, recordRun } from '../run/record.js';
import { onEachScreened } from '../run/screened.js';
import type { StoredRun } from '../run/store.js';
import { requireMetrics } from './bounds.js';
import { Decision } from './decision.js';
import { requireEqualWork } from './equal-work.js';
import { type Objective, objectiveOf, TIME, workloadObjective } from './objective.js';
import { crossCheck } from './other-sizes.js';
import { isUnsolved, outcomeOf, type SearchOutcome } from './outcome.js';
import { seededRandom, shuffled, take } from './random.js';
import { type Budget, mostTrials, Searcher, TRIAL } from './search.js';
import { neighboursOf, pointsOf, type Region } from './search-space.js';
import { type Leaders, leadersIn, startsFor } from './starts.js';
import type { StrategyName } from './strategies/index.js';
import { gainOver, todayIn, withoutSweeps } from './today.js';
import { isTotal, searchedRegions, timedCases } from './workload.js';

/** A few minutes on a usual device, and enough for the model to settle on a dozen parameters. */
const DEFAULT_BUDGET = { cases: 100 };
/** Before anything runs, this many cases and the first one's neighbours are checked for errors and unequal work. */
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

export interface Tuned {
  results: Results;
  outcomes: SearchOutcome[];
  /** Whether some search had figures, and yet no case could win. */
  unsolved: boolean;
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
    requireSameOptions(['budget', 'strategy', 'metric', 'per', 'bound', 'from'], given, earlier);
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

function previewOf(region: Region): Group<Case>[] {
  const drawn = take(shuffled(region.points, seededRandom(0)), PREVIEWED);
  const near = drawn.slice(0, 1).flatMap((point) => neighboursOf(point, region).slice(0, PREVIEWED));
  return [...drawn, ...near].map((point) => timedCases(region, point));
}

/** An abort gives the trials so far, and no winner for the search under way. */
export async function tunePlan(
  plan: Plan,
  given: Partial<TuneSettings>,
  options: RunOptions,
): Promise<Tuned> {
  const settings = resolveSettings(given, plan, options);
  const { budget, strategy, metric, per, bound: bounds = [], leaders = [] } = settings;
  const outcomes: SearchOutcome[] = [];
  const underWay = new Map<DeviceFacts, Searcher>();
  const doneOn = (device: DeviceFacts): number =>
    (outcomes.filter((each) => each.device === device).length + (underWay.get(device)?.spent ?? 0)) /
    regions.length;
  const latest = new Map<DeviceFacts, RoundProgress>();
  const onProgress = (progress: RoundProgress): void => {
    latest.set(progress.device, progress);
    options.onProgress?.({ ...progress, ...runner.shares(progress.device, doneOn), cases: trials });
  };
  const runner = await Runner.prepare(
    plan,
    { command: 'tune', extra: { ...settings } },
    { ...options, onProgress },
  );
  const devices = runner.devices.map(({ facts }) => facts);
  const { seed, rounds } = runner.record;
  const tasksOf = (some: Case[], device: DeviceFacts): Task[] =>
    some.map((each) => taskFor(each, plan, device)).filter((task): task is Task => !('status' in task));

  const previewed = (region: Region): { region: Region; preview: Case[]; objectives: Objective[] } => {
    const preview = previewOf(region);
    const { benchmark } = region.space;
    const objectives = devices.map((device) => {
      const tasks = tasksOf(
        preview.map(([first]) => first),
        device,
      );
      const objective = isTotal(region)
        ? workloadObjective(benchmark, metric)
        : objectiveOf(benchmark, tasks[0], metric, bounds);
      if (objective === TIME || (objective.reads === 'energy' && objective.unit === 'J'))
        requireEqualWork(tasks);
      return objective;
    });
    return { region, preview: preview.flat(), objectives };
  };
  // With the search's own seed, it would draw the very cases that the sample of a large space took first.
  const regions = await preparing(options, () =>
    plan.spaces
      .flatMap((space) =>
        searchedRegions(space, per, seededRandom(seed + 2 ** 32), (some) =>
          devices.flatMap((device) => tasksOf(some, device)),
        ),
      )
      .map(previewed),
  );
  const unswept = await preparing(options, () => withoutSweeps(plan, per));
  if (unswept) runner.check(unswept, []);
  const trials = regions.reduce(
    (total, { region }) => total + mostTrials(budget, region) * (region.workload?.timed.length ?? 1),
    0,
  );
  // With a time budget the number of cases is unknown, so disk space is required for a modest number and not
  // for the maximum.
  const expected = 'cases' in budget ? trials : Math.min(trials, regions.length * DEFAULT_BUDGET.cases);
  runner.begin(
    regions.flatMap(({ preview }) => preview),
    expected,
  );

  const searchOn = async (
    scheduler: Scheduler,
    device: DeviceFacts,
    screen: Screen,
  ): Promise<CaseResult[]> => {
    const journaled = (options.resume?.entries ?? []).flatMap((entry) =>
      'result' in entry && entry.key === scheduler.keyOf(entry.result, TRIAL) ? entry.result : [],
    );
    for (const { region, objectives } of regions) {
      // A random search is left to its seed, so that it can be repeated. Other machines end in no fixed order.
      const earlier = outcomes.filter(
        (each) =>
          strategy !== 'random' &&
          each.search.suite === region.space.benchmark.suite &&
          machineName(each.device) === machineName(device),
      );
      const today = todayIn(unswept, region);
      const searcher = new Searcher({
        region,
        objective: objectives[devices.indexOf(device)] as Objective,
        bounds,
        strategy,
        starts: startsFor(
          region,
          [...leaders, ...earlier.map((each) => each.leaders)],
          today && identityOf(today.cases[0]).parameters,
        ),
        journaled: pointsOf(region, journaled),
        budget,
        seed,
        rounds,
        tasksOf: (some) => tasksOf(some, device),
        screen: (each) =>
          screen.failureOf(each, { plan, device, scheduler }, affordableFor(each, plan, device)),
        scheduler,
        log: runner.log,
        signal: scheduler.signal,
      });
      underWay.set(device, searcher);
      await searcher.explore();
      if (searcher.trials.length > 0) {
        const decision = await Decision.of(searcher);
        const gain = today && (await gainOver(today, decision, searcher.setup));
        outcomes.push(outcomeOf(searcher, decision, device, gain));
      }
      underWay.delete(device);
      // A search may end well within its budget.
      const last = latest.get(device);
      if (last) onProgress({ ...last, result: undefined });
    }
    const own = outcomes.filter((outcome) => outcome.device === device);
    const failedElsewhere = await crossCheck(own);
    const tried = own.flatMap((outcome) => outcome.searcher.trials.flatMap(({ results }) => results));
    return [...tried, ...own.flatMap(({ decision }) => decision.untimedFailures), ...failedElsewhere];
  };
  const measured = await onEachScreened(runner, expected, options, searchOn);
  outcomes.sort((a, b) => devices.indexOf(a.device) - devices.indexOf(b.device));
  const results = runner.results(measured.flat());
  const searches = outcomes.map(({ search }) => search);
  return { results: { ...results, searches }, outcomes, unsolved: outcomes.some(isUnsolved) };
}

/** Searches the suites, and stores the run. An objective or a bound that needs energy has it measured. */
export function tuneSuites(
  suites: string[],
  request: LocalRequest & Partial<TuneSettings>,
): Promise<Tuned & StoredRun> {
  const named = [request.metric ?? [], request.bound?.map(({ metric }) => metric) ?? []].flat();
  const energy = asksForEnergy(named, () => loadSuites(suites).benchmarks) || request.energy;
  return recordRun(suites, { ...request, energy }, (plan, options) => tunePlan(plan, request, options));
}
