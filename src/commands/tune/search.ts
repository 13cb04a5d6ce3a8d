// One search on one device: trials until the budget is spent.

import { availableParallelism } from 'node:os';
import { InputError } from '../../core/protocol/errors.js';
import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, FailedCase } from '../../core/stored/results.js';
import type { RunLog } from '../../pipeline/execute/run-log.js';
import type { Pass, Scheduler } from '../../pipeline/execute/scheduler.js';
import type { Task } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import { MAX_CASES } from '../../pipeline/plan/plan.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { hopelessTime, scoreOf } from './objective.js';
import { keyOf, type Point, type Region } from './search-space.js';
import { batchesOf, type StrategyName } from './strategies/index.js';
import { type Aim, readingOf, type Setting, type Trial } from './trial.js';
import { isTotal, timedCases } from './workload.js';

/** A count of distinct cases, or nanoseconds. */
export type Budget = { cases: number } | { time: number };

export const TRIAL: Pass = { rounds: 1 };
/** A cross-check needs no time, so it stops after its first samples. Energy, where asked for, takes a whole round. */
const CROSS_CHECK: Pass = {
  rounds: 1,
  name: 'cross-check',
  giveUpAbove: ({ job }) => (job.energy ? undefined : 0),
};

export interface SearchSetup extends Aim {
  strategy: StrategyName;
  /** Cases to try ahead of the strategy's own. */
  starts: Point[];
  /** The trials that the journal of a resumed run has, in order. */
  journaled: Point[];
  budget: Budget;
  seed: number;
  /** How many rounds the finalists' samples are stored as. */
  rounds: number;
  /** Binds cases that are known to run on the device. */
  tasksOf(cases: Case[]): Task[];
  /** How a case fails in the simulator, if it does. */
  screen(each: Case): Promise<FailedCase | undefined>;
  scheduler: Scheduler;
  log: RunLog;
  signal?: AbortSignal;
}

export function mostTrials(budget: Budget, { size }: Region): number {
  return Math.min('cases' in budget ? budget.cases : MAX_CASES, size);
}

export class Searcher {
  readonly trials: Trial[] = [];
  readonly setup: SearchSetup;
  /** The pass under which the finalists are measured again. */
  readonly finalPass: Pass;
  readonly #started = performance.now();
  #best: Trial | undefined;
  /** Whether the journal shows that the interrupted run had already moved on to the finalists. */
  #reachedFinalists = false;

  constructor(setup: SearchSetup) {
    this.setup = setup;
    this.finalPass = { rounds: setup.rounds, name: 'final' };
  }

  /** The share of the budget that is used, from 0 to 1. */
  get spent(): number {
    const { budget, region } = this.setup;
    const time = 'time' in budget ? ((performance.now() - this.#started) * 1e6) / budget.time : 0;
    return Math.min(1, Math.max(time, this.trials.length / mostTrials(budget, region)));
  }

  isJournaled({ cases }: Setting, pass: Pass): boolean {
    const { scheduler, log } = this.setup;
    const key = scheduler.keyOf(identityOf(cases[0]), pass);
    return log.result(key) !== undefined || log.roundsOf(key).length > 0;
  }

  #settingAt(point: Point): Setting {
    return { point, cases: timedCases(this.setup.region, point) };
  }

  /** Pairs each setting with its results. After an abort, some lack a result and are left out. */
  async measure<T extends Setting>(settings: T[], pass: Pass): Promise<[T, Group<CaseResult>][]> {
    const measured = await this.setup.scheduler.measure(
      settings.flatMap(({ cases }) => cases),
      pass,
    );
    const byKey = new Map(measured.map((result) => [caseKey(result), result]));
    return settings.flatMap((setting): [T, Group<CaseResult>][] => {
      const results = setting.cases.flatMap((each) => byKey.get(caseKey(identityOf(each))) ?? []);
      return results.length === setting.cases.length ? [[setting, results as Group<CaseResult>]] : [];
    });
  }

  /** A case of a workload is hopeless where it alone would make the total so. */
  #giveUpAbove(task: Task, best: number): number | undefined {
    const { region, objective } = this.setup;
    return hopelessTime(task, objective, isTotal(region) ? best / (task.settings.weight ?? 1) : best);
  }

  /** Measures these points. Once the time budget is spent, it takes only those that the journal has. */
  async #try(points: Point[]): Promise<void> {
    const { region, objective, budget } = this.setup;
    const best = this.#best?.figure;
    const pass: Pass = {
      ...TRIAL,
      giveUpAbove: (task) => (best === undefined ? undefined : this.#giveUpAbove(task, best)),
    };
    const over = 'time' in budget && this.trials.length > 0 && (this.#reachedFinalists || this.spent === 1);
    const due = points
      .map((point) => this.#settingAt(point))
      .filter((setting) => !over || this.isJournaled(setting, pass));
    // With a time budget, the number of cases to come is unknown.
    const left = 'cases' in budget ? mostTrials(budget, region) - this.trials.length - due.length : 0;
    this.setup.scheduler.casesToCome = left;
    for (const [setting, results] of await this.measure(due, pass)) {
      if (objective.reads === 'energy' && results[0].status === 'ok' && !results[0].energy && !this.#best)
        throw new InputError(
          `\`${objective.name}\` needs the energy of a run, which this device does not tell\n  hint: only NVIDIA cards do, through NVML; choose one with --device, or another --metric`,
        );
      const reading = readingOf(results, this.setup);
      const figure = reading.sound ? reading.figure : undefined;
      const score = figure === undefined ? undefined : scoreOf(figure, objective);
      const trial = { ...setting, results, figure, score, miss: reading.miss };
      this.trials.push(trial);
      if ((score ?? -Infinity) > (this.#best?.score ?? -Infinity)) this.#best = trial;
      this.#reachedFinalists ||= this.isJournaled(setting, this.finalPass);
    }
  }

  /**
   * Runs trials until the budget is spent. A resumed search proposes the same cases again, and takes their results
   * from the journal. Where it proposes others, as after an upgrade, the journal's remaining trials come first.
   */
  async explore(): Promise<void> {
    const { region, seed, budget, starts, journaled } = this.setup;
    const remaining = new Map(journaled.map((point) => [keyOf(point), point]));
    // If the budget covers every case, no model is needed to choose among them.
    const strategy = 'cases' in budget && budget.cases >= region.size ? 'random' : this.setup.strategy;
    // Measure only as many at a time as can build in parallel, so that the best figure and the time budget
    // are checked often.
    const stride = availableParallelism();
    for (const proposed of batchesOf(
      strategy,
      region,
      this.trials,
      seed,
      mostTrials(budget, region),
      starts,
    )) {
      const shared = proposed.filter((point) => remaining.has(keyOf(point))).length;
      const batch = shared < Math.min(proposed.length, remaining.size) ? [...remaining.values()] : proposed;
      const expected = this.trials.length + batch.length;
      for (const point of batch) remaining.delete(keyOf(point));
      for (let at = 0; at < batch.length; at += stride) await this.#try(batch.slice(at, at + stride));
      if (this.trials.length < expected) return;
    }
  }

  /** Validates a setting that is no trial, with the fewest samples. Nothing after an abort. */
  async check(point: Point): Promise<{ results: Group<CaseResult>; held: boolean } | undefined> {
    const [[, results] = []] = await this.measure([this.#settingAt(point)], CROSS_CHECK);
    if (!results) return undefined;
    const { sound, figure } = readingOf(results, this.setup);
    return { results, held: sound && figure !== undefined };
  }
}
