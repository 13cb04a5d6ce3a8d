// Measures two suites now: the cases that they share interleaved, and the others as in any run.

import { meaningOfSteps } from '../../core/protocol/steps/index.js';
import { pairedRatio } from '../../core/stats/pairs.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, FailedCase, Results } from '../../core/stored/results.js';
import { heldTo } from '../../pipeline/execute/held.js';
import type { RunOptions } from '../../pipeline/execute/run.js';
import { Runner } from '../../pipeline/execute/runner.js';
import type { RoundProgress, Scheduler } from '../../pipeline/execute/scheduler.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import { shardOf } from '../../pipeline/plan/matrix/shard.js';
import { listCases, type Plan, requirePermission } from '../../pipeline/plan/plan.js';
import { gitStateOf } from '../../pipeline/results/git.js';
import { problemChanges } from '../../pipeline/verdicts/problem.js';
import { isVerdictSettled } from '../../pipeline/verdicts/verdict.js';
import { affordableFor } from '../check/affordable.js';
import type { Screen } from '../check/screen.js';
import { onEachScreened } from '../run/screened.js';

/** Nanoseconds that each side of a case has at least, however short its suite's `iterations.time` is. */
const LEAST_TIME = 1e9;
/** The cases whose programs may be built along with the present one's. */
const LOOK_AHEAD = 16;

export interface PairOptions extends RunOptions {
  /** Nanoseconds for each shared case. Default: the `iterations.time` of both sides together. */
  time?: number;
  /** The slowdown that a gate is set at, as a share. */
  threshold?: number;
  /** The share of its time that a gate requires an edit to save. */
  requireFaster?: number;
  /** Called once nothing else can refuse the comparison, with the files that the two sides read. */
  onStart?: (inputs: string[]) => void;
}

type Both<T> = [base: T, next: T];

const keyOf = (each: Case): string => caseKey(identityOf(each));
const isTask = (side: Task | FailedCase): side is Task => !('status' in side);

/** The cases of each side. A shard divides the new side's, and those that only the old side has. */
function casesOf(plans: Both<Plan>, shard: PairOptions['shard']): Both<Case[]> {
  const [old, next] = [listCases(plans[0]), listCases(plans[1])];
  if (!shard) return [old, next];
  const kept = new Set(next.map(keyOf));
  const removed = old.filter((each) => !kept.has(keyOf(each)));
  const own = shardOf(next, shard);
  const chosen = new Set([...own, ...shardOf(removed, shard)].map(keyOf));
  return [old.filter((each) => chosen.has(keyOf(each))), own];
}

/**
 * Times the sides as their suites have them. If the new suite turns out to give or ask something else, its `run` is
 * timed again with the base's data and checks.
 */
async function refereed(
  tasks: Task[],
  pair: (tasks: Task[]) => Promise<(CaseResult | undefined)[]>,
  scheduler: Scheduler,
): Promise<(CaseResult | undefined)[]> {
  const [[old, edited], asWritten] = [tasks, await pair(tasks)];
  const [base, next] = asWritten;
  if (!old || !edited || base?.status !== 'ok' || next?.status !== 'ok') return asWritten;
  const job = problemChanges(base, next).length > 0 && heldTo(old.job, edited.job);
  if (!job) return asWritten;
  const failure = await scheduler.validate({ ...edited, job });
  const [again, held] = failure ? [base, failure] : await pair([old, { ...edited, job }]);
  if (held && held.status !== 'ok') return [base, { ...next, heldToBase: { failure: held.message } }];
  if (!held || again?.status !== 'ok') return [again, held];
  // An output that no check reads is still missing, whatever the checks say.
  return problemChanges(again, held).length > 0 ? asWritten : [again, { ...held, heldToBase: {} }];
}

/** Whether the two sides launch the same programs in the same way, on buffers of the same sizes. */
function runAlike(tasks: Task[]): boolean {
  const runs = tasks.map(
    ({ job, record }) => meaningOfSteps(job.run) + JSON.stringify(record.sizes?.buffers),
  );
  return tasks.length === 2 && runs[0] === runs[1];
}

/** Gives the results of both sides. An abort gives those so far. */
export async function measureBoth(plans: Both<Plan>, options: PairOptions): Promise<Both<Results>> {
  const { threshold = 0 } = options;
  for (const plan of plans) requirePermission(plan, options.allowPrograms);
  const cases = casesOf(plans, options.shard);
  const earlier = new Map(cases[0].map((each) => [keyOf(each), each]));
  const shared = cases[1].flatMap((each): Both<Case>[] => {
    const match = earlier.get(keyOf(each));
    return match ? [[match, each]] : [];
  });
  const paired = new Set(shared.flat());
  const later = new Map(shared.map(([, next]) => [keyOf(next), next]));
  const count = cases[0].length + cases[1].length - shared.length;

  const finished = new Map<string, number>();
  const onProgress = (progress: RoundProgress): void => {
    const { device, result } = progress;
    if (result) finished.set(device.id, (finished.get(device.id) ?? 0) + 1);
    const shares = runner.shares(device, ({ id }) => (finished.get(id) ?? 0) / count);
    options.onProgress?.({ ...progress, ...shares, cases: count });
  };
  const [runner, git] = await Promise.all([
    Runner.prepare(plans[1], { command: 'run' }, { ...options, onProgress }),
    gitStateOf(plans[0].paths[0] as string, [...plans[0].files.hashes.keys()]),
  ]);
  const { devices } = runner;
  const { rounds } = runner.record;
  runner.begin(cases[1]);
  runner.check(plans[0], cases[0]);
  options.onStart?.(plans.flatMap(({ paths, files }) => [...paths, ...files.hashes.keys()]));
  const isSettled = ([a = [], b = []]: number[][]): boolean =>
    isVerdictSettled(pairedRatio(a, b), threshold, shared.length * devices.length, options.requireFaster);

  const measured: Both<Map<string, CaseResult>> = [new Map(), new Map()];
  const keep = (side: number, result: CaseResult | undefined): void => {
    if (result) measured[side]?.set(result.device + caseKey(result), result);
  };
  const measureOn = async (scheduler: Scheduler, device: DeviceFacts, screen: Screen): Promise<void> => {
    const { signal } = scheduler;
    const bound = ([old, next]: Both<Case>): (Task | FailedCase)[] => [
      taskFor(old, plans[0], device),
      taskFor(next, plans[1], device),
    ];
    /** The new side of the case that would be simulated for this one of the base. */
    const atSmallSizeOf = (old: Case): Task | FailedCase | undefined => {
      const small = affordableFor(old, plans[0], device);
      const next = small && later.get(caseKey(small.record));
      return next && taskFor(next, plans[1], device);
    };
    /** An edit is simulated at least where the base would be, and may race only where the base may. */
    const toSimulate = ([old, next]: Both<Case>): Task | undefined => {
      const small = affordableFor(next, plans[1], device) ?? atSmallSizeOf(old);
      if (!small || !isTask(small)) return undefined;
      const base = taskFor(old, plans[0], device);
      const expect = small.settings.expect.filter(
        (code) => !isTask(base) || base.settings.expect.includes(code),
      );
      return { ...small, settings: { ...small.settings, expect } };
    };
    /** A fault that the base has too is no regression, so the base is simulated once the new side has one. */
    const screened = async (
      pair: Both<Case>,
      [base, next]: (CaseResult | undefined)[],
    ): Promise<(CaseResult | undefined)[]> => {
      const failureOf = (side: 0 | 1, small: Task | undefined): Promise<FailedCase | undefined> =>
        screen.failureOf(pair[side], { plan: plans[side], device, scheduler }, small);
      const failure = next?.status === 'ok' && (await failureOf(1, toSimulate(pair)));
      const inBase =
        failure && base?.status === 'ok' && (await failureOf(0, affordableFor(pair[0], plans[0], device)));
      const results = [inBase || base, failure || next];
      return signal?.aborted ? [undefined] : results;
    };
    for (const [place, pair] of shared.entries()) {
      if (signal?.aborted) return;
      const sides = bound(pair);
      const tasks = sides.filter(isTask);
      const allowed = tasks.map(({ settings }) => Math.max(LEAST_TIME, settings.iterations.time));
      const time = options.time ?? allowed.reduce((a, b) => a + b, 0);
      const upcoming = shared
        .slice(place + 1, place + LOOK_AHEAD)
        .flatMap(bound)
        .filter(isTask);
      const rules = { time, samples: { min: 2, max: Infinity }, rounds, isSettled };
      const outcomes = await refereed(tasks, (some) => scheduler.pair(some, rules, { upcoming }), scheduler);
      const timed = sides.map((side) => (isTask(side) ? outcomes[tasks.indexOf(side)] : side));
      const results = runAlike(tasks) ? timed : await screened(pair, timed);
      // Half of an interrupted pair would show as an added or a removed case.
      if (results.includes(undefined)) return;
      for (const [side, result] of results.entries()) keep(side, result);
      const result = results[1] as CaseResult;
      onProgress({ device, case: result, round: 1, rounds: 1, result });
    }
    for (const [side, plan] of plans.entries()) {
      const alone = (cases[side] as Case[]).filter((each) => !paired.has(each));
      for (const result of await scheduler.withPlan(plan).measure(alone, { rounds })) keep(side, result);
    }
  };
  await onEachScreened(runner, count, options, measureOn);

  const resultsOf = (side: 0 | 1): Results =>
    runner.results(
      devices.flatMap(({ facts }) =>
        cases[side].flatMap((each) => measured[side].get(facts.id + keyOf(each)) ?? []),
      ),
      plans[side],
    );
  const base = resultsOf(0);
  return [{ ...base, run: base.run && { ...base.run, git } }, resultsOf(1)];
}
