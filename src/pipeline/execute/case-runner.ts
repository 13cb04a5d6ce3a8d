// One case on a device, a round at a time. In what order the rounds of several cases are taken is for the caller.

import { join } from 'node:path';
import type { Job } from '../../core/protocol/job.js';
import type { Inspection, SamplingPlan } from '../../core/protocol/messages.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { describeParameters } from '../../core/stored/identity.js';
import type { Leftovers, Round, RoundRecord, Validation } from '../../core/stored/journal.js';
import type { CaseRecord, FailedCase, MeasuredCase } from '../../core/stored/results.js';
import { figuresOf } from '../results/figures.js';
import type { Executor } from './executor.js';
import type { RunLog } from './run-log.js';
import type { Task } from './task.js';
import type { Timings } from './timings.js';

/** What all the cases on a device share. */
export interface DeviceRun {
  device: DeviceFacts;
  executor: Executor;
  log: RunLog;
  seed: number;
  /** Nanoseconds; replaces the suites' own. */
  timeout?: number;
  dump?: string;
  inspect?: Inspection;
  /** The most samples that adaptive sampling may take of a case. */
  sampleLimit: number;
  timings: Timings;
  signal?: AbortSignal;
}

export function dumpFolder(root: string, { device, suite, benchmark, parameters }: CaseRecord): string {
  const safe = (name: string): string =>
    name.replace(/^\.|[^\p{L}\p{N}_.,=+-]/gu, (odd) => `%${odd.codePointAt(0)?.toString(16)}`);
  return join(
    root,
    ...[device, suite, benchmark, describeParameters(parameters).replaceAll(' ', ',')].map(safe),
  );
}

export class CaseRunner {
  task: Task;
  /** The rounds so far. The first is the one that validated the case. */
  records: RoundRecord[];
  failure: FailedCase | undefined;
  /** Set once its runs are known to need their starting contents. */
  leftovers: Leftovers | undefined;
  readonly #run: DeviceRun;

  /** `records` are rounds from a journal. */
  constructor(task: Task, run: DeviceRun, records: RoundRecord[] = []) {
    this.task = task;
    this.records = [...records];
    this.leftovers = records[0]?.validation?.leftovers;
    this.#run = run;
  }

  /** As it is run: by the host's clock, where the device's events cannot be believed. */
  get job(): Job {
    const { log, device } = this.#run;
    return log.calibrations.get(device.id)?.clockFault ? { ...this.task.job, timer: 'host' } : this.task.job;
  }

  /** Whether a further round can be taken. */
  get isRunning(): boolean {
    return !this.failure && !this.#run.signal?.aborted;
  }

  /**
   * Takes a round, or without `sampling` only validates. Nothing where the case has failed or was interrupted,
   * or has found `leftovers`: its rounds are then dropped, and it must begin again.
   */
  async takeRound(
    sampling?: SamplingPlan,
    { last, warmup = this.task.job.warmup }: { last?: boolean; warmup?: Job['warmup'] } = {},
  ): Promise<RoundRecord | undefined> {
    const { log, executor, device, seed, signal, dump, inspect, timings } = this.#run;
    const {
      task: { record, settings },
      records: [first],
      leftovers,
    } = this;
    timings.case = record;
    const outcome = await executor.run(
      { ...this.job, warmup },
      {
        ...{ seed, validate: !first, last, checked: first?.validation?.buffers, leftovers, sampling },
        dump: sampling && dump && dumpFolder(dump, record),
        inspect: inspect && {
          ...inspect,
          events: !log.calibrations.get(device.id)?.clockFault,
          assembly: inspect.assembly && dumpFolder(inspect.assembly, record),
          counters: inspect.counters && dumpFolder(inspect.counters, record),
        },
      },
      this.#run.timeout ?? settings.timeout,
    );
    if (outcome.status === 'ok') {
      const { validation, round, facts } = outcome;
      // Later rounds only print the same again, unless they fail.
      const taken = {
        validation,
        round: round as Round,
        facts,
        output: (!first && outcome.output) || undefined,
      };
      this.records.push(taken);
      return taken;
    }
    // The abort killed the worker, which says nothing of the case.
    if (signal?.aborted) return undefined;
    if (outcome.status === 'restart') [this.records, this.leftovers] = [[], outcome.leftovers];
    else {
      const { status, message, checks } = outcome;
      this.failure = { ...record, status, message, checks, output: outcome.output || first?.output };
    }
    return undefined;
  }

  /** Of these rounds, out of so many that were planned. */
  figures(planned: number, rounds: Round[] = this.records.map(({ round }) => round)): MeasuredCase {
    const { device, log } = this.#run;
    const { task, records } = this;
    return figuresOf({
      ...task,
      record: { ...task.record, output: records[0]?.output },
      device: { ...device, ...log.calibrations.get(device.id) },
      validation: records[0]?.validation as Validation,
      rounds,
      facts: Object.assign({}, ...records.map(({ facts }) => facts)),
      planned,
    });
  }
}
