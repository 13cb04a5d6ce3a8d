// One of several cases that are timed in turns. A turn is an ordinary round, only short, so it starts from the
// same contents as the checked run, and is reviewed like any other.

import type { Job } from '../../protocol/job.js';
import type { RoundRequest, SamplingPlan, Success } from '../../protocol/messages.js';
import { figuresOf } from '../../results/figures.js';
import { STATISTICS } from '../../stats/summary.js';
import type { Leftovers, Round, StopReason, Validation } from '../../stored/journal.js';
import { type Samples, usableTimes } from '../../stored/measurement.js';
import type { CaseResult, FailedCase } from '../../stored/results.js';
import type { SchedulerSetup } from '../scheduler.js';
import type { Task } from '../task.js';

/** The round that validates. Its samples only show how long a run takes, and what runs leave behind. */
const OPENING: SamplingPlan = { min: 1, max: 64, time: 10e6, precision: 0 };
/** A device that is still speeding up does so for all contenders alike, so a short warm-up will do. */
const OPENING_WARMUP = { time: 10e6 };

function joined(turns: Round[], stopped: StopReason): Round {
  const clock = (name: keyof Samples): number[] => turns.flatMap(({ samples }) => samples[name]);
  return {
    samples: { device: clock('device'), host: clock('host'), enqueue: clock('enqueue') },
    steps: (turns[0]?.steps ?? []).map(([name], at) => [
      name,
      turns.flatMap(({ steps }) => steps[at]?.[1] ?? []),
    ]),
    stopped,
    sensors: turns.at(-1)?.sensors,
    cores: turns.at(-1)?.cores,
  };
}

export class Contender {
  readonly task: Task;
  turns: Round[] = [];
  failure: FailedCase | undefined;
  /** Set once its runs are known to need their starting contents. */
  leftovers: Leftovers | undefined;
  readonly #setup: SchedulerSetup;
  #job: Job;
  #opening: (Success & { output: string }) | undefined;

  constructor(task: Task, setup: SchedulerSetup) {
    this.task = task;
    this.#setup = setup;
    this.#job = setup.log.calibrations.get(setup.device.id)?.clockFault
      ? { ...task.job, timer: 'host' }
      : task.job;
  }

  /** Nanoseconds that one sample takes on the host's clock. */
  get sampleTime(): number {
    const latest = this.turns.at(-1) ?? this.#opening?.round;
    return this.#job.batch * STATISTICS.min(latest?.samples.host ?? [0]);
  }

  /** The time of a run in each turn. */
  get times(): number[] {
    return this.turns.map(({ samples }) =>
      STATISTICS[this.task.settings.statistic](usableTimes(samples, this.#job.timer)),
    );
  }

  /** The buffers that are put back before each run because of `leftovers`. */
  get restored(): string[] {
    const changed =
      this.#opening?.validation?.buffers?.filter((buffer) => buffer.changed || buffer.drifts) ?? [];
    return this.leftovers ? [...this.leftovers.buffers, ...changed.map(({ name }) => name)] : [];
  }

  /** Putting a buffer back changes what is in the caches, so where one contender needs that, all get it. */
  reset(names: string[]): void {
    if (this.leftovers) return;
    const buffers = this.#job.buffers.map((plan) =>
      names.includes(plan.name) ? { ...plan, reset: true } : plan,
    );
    this.#job = { ...this.#job, buffers };
  }

  async #round(
    warmup: Job['warmup'],
    request: Omit<RoundRequest, 'seed'>,
  ): Promise<(Success & { output: string }) | undefined> {
    const { executor, seed, signal, timeout = this.task.settings.timeout } = this.#setup;
    const { leftovers } = this;
    this.#setup.timings.case = this.task.record;
    const outcome = await executor.run({ ...this.#job, warmup }, { ...request, seed, leftovers }, timeout);
    if (outcome.status === 'ok') return outcome;
    // The abort killed the worker, which says nothing of the case.
    if (signal?.aborted) return undefined;
    if (outcome.status === 'restart') this.leftovers = outcome.leftovers;
    else {
      const { status, message, checks } = outcome;
      const output = outcome.output || this.#opening?.output || undefined;
      this.failure = { ...this.task.record, status, message, checks, output };
    }
    return undefined;
  }

  /** Validates the case, and drops any turns so far. */
  async open(): Promise<void> {
    this.turns = [];
    do {
      this.#opening = await this.#round(this.#job.warmup ?? OPENING_WARMUP, {
        validate: true,
        sampling: OPENING,
      });
    } while (!this.#opening && !this.failure && !this.#setup.signal?.aborted);
  }

  /** Says whether the turn counts. If not, the case has failed, has found `leftovers`, or was interrupted. */
  async takeTurn(count: number, warm: boolean, last: boolean): Promise<boolean> {
    const outcome = await this.#round(
      { runs: warm ? 1 : 0 },
      {
        validate: false,
        last,
        checked: this.#opening?.validation?.buffers,
        sampling: { min: count, max: count, time: 0, precision: 0 },
      },
    );
    if (outcome) this.turns.push(outcome.round as Round);
    return outcome !== undefined;
  }

  /** Nothing where it was interrupted. */
  result(pairing: string, wanted: number, stopped: StopReason): CaseResult | undefined {
    const { turns, task } = this;
    if (this.failure || stopped === 'early') return this.failure;
    const { device, log } = this.#setup;
    // Neighbouring turns share their luck. So the case's own interval comes from a few rounds, as in any run.
    const count = Math.min(wanted, turns.length);
    const edge = (round: number): number => Math.round((round * turns.length) / count);
    const figures = figuresOf({
      record: { ...task.record, output: this.#opening?.output || undefined },
      device: { ...device, ...log.calibrations.get(device.id) },
      settings: task.settings,
      metrics: task.metrics,
      warnings: task.warnings,
      validation: this.#opening?.validation as Validation,
      rounds: Array.from({ length: count }, (_, at) => joined(turns.slice(edge(at), edge(at + 1)), stopped)),
      facts: this.#opening?.facts,
      planned: count,
    });
    return { ...figures, pairing: { id: pairing, turns: turns.map(({ samples }) => samples.host.length) } };
  }
}
