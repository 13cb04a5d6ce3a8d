import { programsOf } from '../../core/protocol/job.js';
import { PROGRAMS_KEPT } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { steadyTime } from '../../core/stats/stopping.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { type CaseIdentity, caseKey } from '../../core/stored/identity.js';
import type { RoundRecord } from '../../core/stored/journal.js';
import type { CaseResult, FailedCase } from '../../core/stored/results.js';
import { type Case, identityOf } from '../plan/case.js';
import type { Plan } from '../plan/plan.js';
import { BUILDS_AT_ONCE } from './builders.js';
import { CaseRunner, type DeviceRun } from './case-runner.js';
import { interleave, type SliceRules } from './interleave.js';
import { planRound, roundsFor } from './rounds.js';
import { type Task, taskFor } from './task.js';

/**
 * Rounds go over a block of cases at a time. A block ends before its programs would overflow the worker's
 * cache, or its jobs the parent's memory.
 */
const BLOCK = { programs: PROGRAMS_KEPT / 2, cases: 2000, steps: 500_000 };

/** One round of one case has ended. */
export interface RoundProgress {
  device: DeviceFacts;
  case: CaseIdentity;
  /** Counted from 1. */
  round: number;
  rounds: number;
  /** Nanoseconds that the round's samples took. */
  sampled?: number;
  /** Set once the case is finished. */
  result?: CaseResult;
}

export interface SchedulerSetup extends DeviceRun {
  plan: Plan;
  /** Done while the device starts. */
  meanwhile?: () => Promise<void>;
  onProgress?: (progress: RoundProgress) => void;
}

export interface Pass {
  rounds: number;
  /** Tells a repeated measurement of a case from the first. */
  name?: string;
  /** The time per run, in nanoseconds, beyond which a case is not worth sampling further. */
  giveUpAbove?: (task: Task) => number | undefined;
}

/** Measures cases on one device, in rounds, and passes over what its log already holds. */
export class Scheduler {
  readonly #setup: SchedulerSetup;
  readonly #prepared = new Set<string>();
  /** How many cases are expected after those that are being measured. */
  casesToCome = 0;

  constructor(setup: SchedulerSetup) {
    this.#setup = setup;
  }

  /** Aborts when the run is interrupted, or the device's machine is lost. */
  get signal(): AbortSignal | undefined {
    return this.#setup.signal;
  }

  keyOf(identity: CaseIdentity, { name = '' }: Pass): string {
    return `${this.#setup.device.id} ${name}${caseKey(identity)}`;
  }

  /** In the order of `cases`. Once aborted, it gives only those that have a round. */
  async measure(cases: Case[], pass: Pass): Promise<CaseResult[]> {
    const { log, plan, device, signal } = this.#setup;
    let block = { tasks: [] as Task[], programs: new Set<string>(), steps: 0 };
    for (const each of cases) {
      if (signal?.aborted) break;
      if (log.result(this.keyOf(identityOf(each), pass))) continue;
      const task = taskFor(each, plan, device);
      if ('status' in task) {
        this.#finish(task, pass, 1, 1);
        continue;
      }
      block.tasks.push(task);
      block.steps += task.job.run.length + task.job.setup.length;
      for (const { key } of programsOf(task.job)) block.programs.add(key);
      if (
        block.tasks.length < BLOCK.cases &&
        block.programs.size < BLOCK.programs &&
        block.steps < BLOCK.steps
      )
        continue;
      await this.#measureBlock(block.tasks, pass);
      block = { tasks: [], programs: new Set(), steps: 0 };
    }
    await this.#measureBlock(block.tasks, pass);
    return cases.flatMap((each) => this.#resultOf(each, pass) ?? []);
  }

  #resultOf(each: Case, pass: Pass): CaseResult | undefined {
    const { log, plan, device } = this.#setup;
    const key = this.keyOf(identityOf(each), pass);
    if (log.roundsOf(key).length === 0) return log.result(key);
    const task = taskFor(each, plan, device);
    return 'status' in task
      ? task
      : new CaseRunner(task, this.#setup, log.roundsOf(key)).figures(
          roundsFor(task.settings.iterations, pass.rounds),
        );
  }

  /** Times these tasks interleaved. With a `pass`, the results are logged under it. `upcoming` are those to build alongside. */
  async pair(
    tasks: Task[],
    rules: SliceRules,
    { upcoming = [], pass }: { upcoming?: Task[]; pass?: Pass } = {},
  ): Promise<(CaseResult | undefined)[]> {
    const { log, signal } = this.#setup;
    await this.#calibrate(tasks);
    for (const place of tasks.keys()) await this.#buildAhead([...tasks, ...upcoming], place);
    const results = await interleave(this.#setup, tasks, rules);
    // Pairs cannot be taken up again later, so an interruption keeps none.
    for (const result of results)
      if (result && pass && !signal?.aborted) log.add({ key: this.keyOf(result, pass), result });
    return results;
  }

  taskOf(each: Case): Task | FailedCase {
    return taskFor(each, this.#setup.plan, this.#setup.device);
  }

  /** Checks a task without timing it, and logs nothing. Gives how it fails, if it does. */
  async validate(task: Task): Promise<FailedCase | undefined> {
    const runner = new CaseRunner(task, this.#setup);
    if (runner.isRunning) await runner.takeRound();
    return runner.failure;
  }

  /** Measures other suites' cases on the same device. */
  withPlan(plan: Plan): Scheduler {
    return new Scheduler({ ...this.#setup, plan });
  }

  async #calibrate(tasks: Task[]): Promise<void> {
    const { log, executor, device, signal, timings, meanwhile } = this.#setup;
    if (tasks.length > 0 && !log.calibrations.has(device.id) && !signal?.aborted) {
      // Builders start while the device opens.
      const [opening, building] = [executor.open(), this.#prepare(tasks, 0)];
      await timings.during('start-up', () => Promise.all([opening, meanwhile?.()]));
      await timings.during('builds', () => building);
      const found = await timings.during('start-up', () => executor.calibrate());
      if (found)
        log.add({
          device: device.id,
          floor: { device: found.device, host: found.host },
          clockFault: found.clockFault,
        });
    }
  }

  async #measureBlock(tasks: Task[], pass: Pass): Promise<void> {
    const { log, signal } = this.#setup;
    await this.#calibrate(tasks);
    const keys = tasks.map(({ record }) => this.keyOf(record, pass));
    for (let round = 0; round < pass.rounds; round++) {
      for (const [place, task] of tasks.entries()) {
        const key = keys[place] as string;
        if (signal?.aborted) return;
        // A case that had to begin again catches up here.
        while (!log.result(key) && log.roundsOf(key).length <= round && !signal?.aborted) {
          if (round === 0) await this.#buildAhead(tasks, place);
          await this.#runRound(task, key, pass);
        }
      }
    }
  }

  async #buildAhead(tasks: Task[], place: number): Promise<void> {
    await this.#setup.timings.during('builds', () => this.#prepare(tasks, place));
  }

  /** Before a case that needs a build, builds the next few programs too, side by side. Nothing is being timed then. */
  async #prepare(tasks: Task[], place: number): Promise<void> {
    const { executor, timeout } = this.#setup;
    const programs: ProgramPlan[] = [];
    // An endless build must not get a neighbour's longer time.
    let shortest = Infinity;
    for (let at = place; at < tasks.length && programs.length < BUILDS_AT_ONCE; at++) {
      const { job, settings } = tasks[at] as Task;
      const fresh = programsOf(job).filter(({ key }) => !this.#prepared.has(key));
      if (fresh.length === 0 && at === place) return;
      if (fresh.length > 0) shortest = Math.min(shortest, settings.timeout);
      for (const { key } of fresh) this.#prepared.add(key);
      programs.push(...fresh);
    }
    // Cases that share programs here will do so later too.
    const later = programs.length < tasks.length - place ? 0 : this.casesToCome;
    if (programs.length > 1)
      await executor.prepare(programs.slice(0, BUILDS_AT_ONCE), timeout ?? shortest, later);
  }

  async #runRound(task: Task, key: string, pass: Pass): Promise<void> {
    const { log, device, sampleLimit, onProgress } = this.#setup;
    const {
      job,
      record,
      settings: { iterations: wanted },
    } = task;
    const runner = new CaseRunner(task, this.#setup, log.roundsOf(key));
    const rounds = roundsFor(wanted, pass.rounds);
    const iterations = { ...wanted, max: Math.max(wanted.min, Math.min(wanted.max, sampleLimit)) };
    let [round, taken]: [number, RoundRecord?] = [0];
    while (!taken && runner.isRunning) {
      round = runner.records.length + 1;
      const sampling = {
        ...planRound(iterations, round - 1, rounds),
        giveUpAbove: pass.giveUpAbove?.(task),
        steady: steadyTime(runner.records.map((each) => each.round.samples.host)),
      };
      taken = await runner.takeRound(sampling, { last: round >= rounds });
    }
    if (runner.failure) this.#finish(runner.failure, pass, round, rounds);
    if (!taken) return;
    const sampled = job.batch * taken.round.samples.host.reduce((total, time) => total + time, 0);
    if (round >= rounds || taken.round.stopped === 'early') {
      this.#finish(runner.figures(rounds), pass, round, rounds, sampled);
      return;
    }
    log.add({ key, visited: taken });
    onProgress?.({ device, case: record, round, rounds, sampled });
  }

  #finish(result: CaseResult, pass: Pass, round: number, rounds: number, sampled?: number): void {
    const { log, device, onProgress } = this.#setup;
    log.add({ key: this.keyOf(result, pass), result });
    onProgress?.({ device, case: result, round, rounds, sampled, result });
  }
}
