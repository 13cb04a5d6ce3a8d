// One search on one device: trials until the budget is spent, and then the finalists again.

import { availableParallelism } from 'node:os';
import { InputError } from '../../core/protocol/errors.js';
import { caseKey } from '../../core/stored/identity.js';
import type { Bound, CaseResult, FailedCase, Warning } from '../../core/stored/results.js';
import { withDisagreements } from '../../pipeline/execute/references.js';
import type { RunLog } from '../../pipeline/execute/run-log.js';
import type { Pass, Scheduler } from '../../pipeline/execute/scheduler.js';
import type { Task } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import { MAX_CASES } from '../../pipeline/plan/plan.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import { twinSets } from '../../pipeline/results/twins.js';
import { TRUST, trustIn } from '../../pipeline/results/warnings.js';
import { missOf } from './bounds.js';
import { requireEqualWork } from './equal-work.js';
import { rulesFor, winnersOf } from './finalists.js';
import { type Finalist, figureOf, hopelessTime, type Objective, scoreOf, TIME } from './objective.js';
import { caseAt, keyOf, type Point, type Region } from './search-space.js';
import { batchesOf, type StrategyName } from './strategies.js';
import type { Observation } from './strategy.js';
import { failureInWorkload } from './workload.js';

/** A count of distinct cases, or nanoseconds. */
export type Budget = { cases: number } | { time: number };

/** Enough finalists to include the true best, even if noise in a single round has reordered the leaders. */
export const FINALISTS = 8;

/** After this many leaders with a fault, the fault is the kernel's and not that of some settings. */
const MOST_FAULTY = 32;

export const TRIAL: Pass = { rounds: 1 };
/** A cross-check needs no time, so it stops after its first samples. Energy, where asked for, takes a whole round. */
const CROSS_CHECK: Pass = {
  rounds: 1,
  name: 'cross-check',
  giveUpAbove: ({ job }) => (job.energy ? undefined : 0),
};

export interface SearchSetup {
  region: Region;
  objective: Objective;
  bounds: Bound[];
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

export interface Trial extends Observation {
  case: Case;
  /** The latest measurement of the case. */
  result: CaseResult;
  /** The figure from the first measurement. */
  figure?: number;
}

/** `twins` are the other trials that build the same program and launch it alike. */
export type Winner = Finalist & { case: Case; twins: Trial[] };

export function mostTrials(budget: Budget, { size }: Region): number {
  return Math.min('cases' in budget ? budget.cases : MAX_CASES, size);
}

export class Searcher {
  /** Why no trial can win, whatever its figure. */
  refusal: Warning | undefined;
  readonly trials: Trial[] = [];
  /** The leaders that failed elsewhere in their workload or in the simulator, the best first. */
  readonly faulty: FailedCase[] = [];
  readonly setup: SearchSetup;
  readonly #final: Pass;
  readonly #started = performance.now();
  #best: Trial | undefined;
  /** Whether the journal shows that the interrupted run had already moved on to the finalists. */
  #reachedFinalists = false;

  constructor(setup: SearchSetup) {
    this.setup = setup;
    this.#final = { rounds: setup.rounds, name: 'final' };
  }

  /** The share of the budget that is used, from 0 to 1. */
  get spent(): number {
    const { budget, region } = this.setup;
    const time = 'time' in budget ? ((performance.now() - this.#started) * 1e6) / budget.time : 0;
    return Math.min(1, Math.max(time, this.trials.length / mostTrials(budget, region)));
  }

  #journaled(each: Case, pass: Pass): boolean {
    const { scheduler, log } = this.setup;
    const key = scheduler.keyOf(identityOf(each), pass);
    return log.result(key) !== undefined || log.roundsOf(key).length > 0;
  }

  /** Whether a case is validated or, in a benchmark without checks, at least shows no impossible rate. */
  #isSound(result: CaseResult): boolean {
    const checked = this.setup.region.space.benchmark.checks.length > 0;
    return result.status === 'ok' && trustIn(result) >= (checked ? TRUST.validated : TRUST.unvalidated);
  }

  #missOf(result: CaseResult): number | undefined {
    return result.status === 'ok' ? missOf(result, this.setup.bounds) : undefined;
  }

  /** Nothing where the case is outside the bounds. */
  #figureOf(result: CaseResult): number | undefined {
    return this.#missOf(result) === undefined ? figureOf(result, this.setup.objective) : undefined;
  }

  /** Pairs each item with its result. After an abort, some have none and are left out. */
  async #measure<T extends { case: Case }>(items: T[], pass: Pass): Promise<[T, CaseResult][]> {
    const results = await this.setup.scheduler.measure(
      items.map((item) => item.case),
      pass,
    );
    const byKey = new Map(results.map((result) => [caseKey(result), result]));
    return items.flatMap((item): [T, CaseResult][] => {
      const result = byKey.get(caseKey(identityOf(item.case)));
      return result ? [[item, result]] : [];
    });
  }

  /** Measures these points. Once the time budget is spent, it takes only those that the journal has. */
  async #try(points: Point[]): Promise<void> {
    const { region, objective, budget } = this.setup;
    const best = this.#best?.figure;
    const pass: Pass = {
      ...TRIAL,
      giveUpAbove: (task) => (best === undefined ? undefined : hopelessTime(task, objective, best)),
    };
    const over = 'time' in budget && this.trials.length > 0 && (this.#reachedFinalists || this.spent === 1);
    const due = points
      .map((point) => ({ point, case: caseAt(region, point) }))
      .filter((item) => !over || this.#journaled(item.case, pass));
    // With a time budget, the number of cases to come is unknown.
    const left = 'cases' in budget ? mostTrials(budget, region) - this.trials.length - due.length : 0;
    this.setup.scheduler.casesToCome = left;
    for (const [item, result] of await this.#measure(due, pass)) {
      if (objective.reads === 'energy' && result.status === 'ok' && !result.energy && !this.#best)
        throw new InputError(
          `\`${objective.name}\` needs the energy of a run, which this device does not tell\n  hint: only NVIDIA cards do, through NVML; choose one with --device, or another --metric`,
        );
      const figure = this.#isSound(result) ? this.#figureOf(result) : undefined;
      const score = figure === undefined ? undefined : scoreOf(figure, objective);
      const trial = { ...item, result, figure, score, miss: this.#missOf(result) };
      this.trials.push(trial);
      if ((score ?? -Infinity) > (this.#best?.score ?? -Infinity)) this.#best = trial;
      this.#reachedFinalists ||= this.#journaled(item.case, this.#final);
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

  /** Times these interleaved. A resumed search whose journal has rounds of them finishes those rounds. */
  async #measureAgain(leaders: Trial[]): Promise<[Trial, CaseResult][]> {
    const { objective, rounds, scheduler, signal, tasksOf } = this.setup;
    const cases = leaders.map((trial) => trial.case);
    if (
      cases.length < 2 ||
      objective.reads === 'nothing' ||
      objective.reads === 'energy' ||
      cases.some((each) => this.#journaled(each, this.#final))
    )
      return this.#measure(leaders, this.#final);
    const tasks = tasksOf(cases);
    const results = await scheduler.pair(tasks, rulesFor(tasks, objective, rounds), { pass: this.#final });
    return signal?.aborted ? [] : leaders.map((trial, place) => [trial, results[place] as CaseResult]);
  }

  /** Validates a case that is no trial, with the fewest samples. Nothing after an abort. */
  async check(each: Case): Promise<{ result: CaseResult; held: boolean } | undefined> {
    const [result] = await this.setup.scheduler.measure([each], CROSS_CHECK);
    return result && { result, held: this.#isSound(result) && this.#figureOf(result) !== undefined };
  }

  /** The trials that could have won, the best first. */
  get contenders(): Trial[] {
    return this.#ranked().flatMap(({ trial }) => (trial.figure === undefined ? [] : trial));
  }

  /** The trials that have a figure, ordered by trust and then by score. */
  #ranked(): { trial: Trial; trust: number; score: number; givenUp: boolean }[] {
    return this.trials
      .flatMap((trial) => {
        const { result } = trial;
        const figure = this.#figureOf(result);
        if (result.status !== 'ok' || figure === undefined) return [];
        const score = scoreOf(figure, this.setup.objective);
        return { trial, trust: trustIn(result), score, givenUp: result.stopped === 'early' };
      })
      .sort((a, b) => b.trust - a.trust || b.score - a.score);
  }

  /** Whether a trial fails elsewhere in its workload or in the simulator. It is then invalid, and its twins with it. */
  async isFaulty(trial: Trial, twins: Trial[] = []): Promise<boolean> {
    const { region, tasksOf, scheduler, screen } = this.setup;
    const failure =
      (await failureInWorkload(trial.case, region, tasksOf, scheduler)) ?? (await screen(trial.case));
    if (!failure) return false;
    this.faulty.push(failure);
    for (const each of [trial, ...twins]) {
      each.result = { ...failure, ...tasksOf([each.case])[0]?.record };
      each.figure = undefined;
      each.miss = undefined;
    }
    return true;
  }

  /** The best finalist and those that tie with it, once all that have a fault are out. */
  async #winnersAmong(finalists: Winner[]): Promise<Winner[]> {
    const { objective, tasksOf } = this.setup;
    const winners = winnersOf(finalists, tasksOf(finalists.map((each) => each.case)), objective);
    for (const winner of winners) {
      const trial = this.trials.find((each) => each.case === winner.case) as Trial;
      if (await this.isFaulty(trial, winner.twins))
        return this.#winnersAmong(finalists.filter((each) => each !== winner));
    }
    return winners;
  }

  /** Measures the leaders again, since a trial may have led by luck. Twins are one finalist. */
  async decide(): Promise<Winner[]> {
    const { objective, signal, tasksOf, scheduler } = this.setup;
    if (objective === TIME) requireEqualWork(tasksOf(this.trials.map((trial) => trial.case)));
    const marked = await withDisagreements(
      this.trials.map((trial) => [trial.case, trial.result]),
      scheduler,
      true,
    );
    for (const trial of this.trials) trial.result = marked.get(trial.result) ?? trial.result;
    // Where the cases' references disagree, the case that does the least work would win, however wrong it is.
    this.refusal = [...marked.values()][0]?.warnings[0];
    if (this.refusal) return [];
    // A figure that reads no clock comes from the parameters or the checks, in which twins may differ.
    const alike = groupBy(this.#ranked(), ({ trust, score }) =>
      objective.reads === 'nothing' ? `${trust} ${score}` : '',
    );
    const sets = alike.flatMap((group) => twinSets(group, ({ trial }) => trial.result));
    const ranked = sets.map(([first]) => first);
    const twinsOf = new Map(
      sets.map(([first, ...rest]) => [
        first.trial,
        rest.flatMap(({ trial, trust }) => (trust === first.trust ? trial : [])),
      ]),
    );
    const finalists: Winner[] = [];
    const mostTrust = (): number => Math.max(-1, ...finalists.map(({ result }) => trustIn(result)));
    // Further cases become finalists only if those so far have failed, or turned out less trustworthy than they.
    while (ranked[0] && ranked[0].trust > mostTrust() && !signal?.aborted) {
      const { trust, trial: leader } = ranked[0];
      if (this.faulty.length >= MOST_FAULTY) return [];
      // The leader is simulated first, so that no round of finalists is spent on faulty cases alone.
      if (await this.isFaulty(leader, twinsOf.get(leader))) {
        ranked.shift();
        continue;
      }
      const count = ranked.slice(0, FINALISTS).filter((each) => each.trust === trust).length;
      // A case that was given up beside a faulty one may yet be the best.
      const leaders = ranked
        .splice(0, count)
        .filter(({ givenUp }, rank) => rank === 0 || !givenUp || this.faulty.length > 0);
      for (const [trial, result] of await this.#measureAgain(leaders.map(({ trial }) => trial))) {
        const figure = this.#figureOf(result);
        trial.result = result;
        trial.miss = this.#missOf(result);
        if (result.status === 'ok' && figure !== undefined)
          finalists.push({ case: trial.case, result, figure, twins: twinsOf.get(trial) ?? [] });
        if (figure === undefined || !this.#isSound(result)) trial.figure = undefined;
      }
    }
    const trusted = finalists.filter(({ result }) => trustIn(result) === mostTrust());
    const winners = signal?.aborted ? [] : await this.#winnersAmong(trusted);
    return signal?.aborted ? [] : winners;
  }
}
