// What every command that measures shares: the devices, the journal, and the record of the run.

import { join, resolve } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Inspection } from '../../core/protocol/messages.js';
import { VERSION } from '../../core/protocol/version.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Invocation } from '../../core/stored/journal.js';
import { type CaseResult, RESULTS_VERSION, type Results, type RunRecord } from '../../core/stored/results.js';
import { type FoundDevice, selectDevices } from '../devices/discover.js';
import { machineName, thisHost } from '../devices/machine.js';
import { baselineOf, type Case } from '../plan/case.js';
import { checkOnDevices, type Plan, requirePermission } from '../plan/plan.js';
import { requireRoom } from '../results/folder.js';
import { gitStateOf } from '../results/git.js';
import { groupBy } from '../results/group-by.js';
import { Journal, type JournalContents } from '../results/journal.js';
import { withSpeedups } from '../results/speedups.js';
import { type Backend, WORKER_BACKEND } from './backend.js';
import {
  choiceOf,
  hashesOf,
  requireSame,
  requireSameDevices,
  requireSameFiles,
  requireSameOptions,
} from './resume.js';
import { DEFAULT_ROUNDS } from './rounds.js';
import { RunLog } from './run-log.js';
import { type RoundProgress, Scheduler } from './scheduler.js';
import { Timings } from './timings.js';

/** The most samples that one results file holds: about 150 MB of JSON. */
export const MAX_STORED_SAMPLES = 5_000_000;

export interface RunnerOptions {
  /** Each is `gpu`, `cpu`, an id, or part of a device's or platform's name. Default: all devices. */
  devices?: string[];
  seed?: number;
  rounds?: number;
  /** Nanoseconds for each of build, validation and sampling; replaces the suites' own. */
  timeout?: number;
  /** A folder for the buffers that checks read or the run may write, as .npy files. */
  dump?: string;
  /** Has each case's steps timed and its kernels profiled. `counters` lies within the run's folder. */
  inspect?: Inspection;
  /** Whether `program` steps may run. A journal never grants this. */
  allowPrograms?: boolean;
  /** The share of the cases to run. */
  shard?: RunRecord['shard'];
  label?: string;
  /** The command line to record. */
  command?: string[];
  /** Gives the folder for the journal. It is called once nothing else can refuse the run. */
  folder?: () => string;
  /** Whether an earlier run in that folder may be replaced. */
  force?: boolean;
  /** The journal in that folder, to go on from. */
  resume?: JournalContents;
  /** Default: OpenCL, in worker processes. */
  backend?: Backend;
  timings?: Timings;
  /** The caller's own work, done while the first device starts. Nothing is timed before it ends. */
  meanwhile?: () => Promise<void>;
  /** Whether the program ends after this run. */
  endsProgram?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: RoundProgress) => void;
  /** Receives warnings, such as that a platform cannot be used. */
  onProblem?: (problem: string) => void;
  /** Lets a signal end work that blocks the event loop and writes nothing, such as the reading of a table. */
  interruptibly?: <T>(work: () => T) => T;
}

/** Runs `work` through `interruptibly`. That drops a signal whose handler has yet to run, so the event loop goes first. */
export async function preparing<T>(
  { interruptibly }: Pick<RunnerOptions, 'interruptibly'>,
  work: () => T,
): Promise<T> {
  await yieldToEvents().then(yieldToEvents);
  return interruptibly ? interruptibly(work) : work();
}

function newRecord(
  plan: Plan,
  [first]: FoundDevice[],
  { command = [], seed = 0, rounds = DEFAULT_ROUNDS, shard, label }: RunnerOptions,
): RunRecord {
  return {
    tool: VERSION,
    started: new Date().toISOString(),
    command,
    seed,
    rounds,
    host: first?.facts.host ?? thisHost(),
    complete: false,
    ...hashesOf(plan),
    shard,
    label,
  };
}

export class Runner {
  readonly devices: FoundDevice[];
  readonly record: RunRecord;
  log = new RunLog();
  #inspect: Inspection | undefined;
  /** A message for each machine that was lost. */
  readonly #losses = new Set<string>();
  /** Stops the other machines, when the work on one has thrown. */
  readonly #failed = new AbortController();
  readonly #plan: Plan;
  /** All whose cases may run: a comparison has two. */
  readonly #plans = new Set<Plan>();
  readonly #invocation: Invocation;
  readonly #options: RunnerOptions;

  private constructor(
    plan: Plan,
    devices: FoundDevice[],
    record: RunRecord,
    invocation: Invocation,
    options: RunnerOptions,
  ) {
    this.#plan = plan;
    this.devices = devices;
    this.record = record;
    this.#invocation = invocation;
    this.#options = options;
  }

  /** Finds the devices, and refuses to resume a run with other settings than it began with. Nothing is written yet. */
  static async prepare(
    plan: Plan,
    purpose: Pick<Invocation, 'command' | 'extra'>,
    options: RunnerOptions,
  ): Promise<Runner> {
    requirePermission(plan, options.allowPrograms);
    const { backend = WORKER_BACKEND, timings = new Timings() } = options;
    const [survey, git] = await Promise.all([
      timings.during('start-up', () => backend.discover()),
      gitStateOf(plan.paths[0] as string, [...plan.files.hashes.keys()]),
    ]);
    for (const problem of survey.devices.length > 0 ? survey.problems : []) options.onProblem?.(problem);
    const header = options.resume?.header;
    const { label = header?.run.label, timeout = header?.order.timeout, dump = header?.order.dump } = options;
    const invocation = { ...purpose, ...choiceOf(plan), timeout, dump: dump && resolve(dump) };
    if (header) {
      requireSame('the command', purpose.command, header.order.command);
      requireSameOptions(['seed', 'rounds', 'shard'], options, header.run);
    }
    const devices = header
      ? requireSameDevices(header, survey, options.devices)
      : selectDevices(survey, options.devices);
    const record = header ? { ...header.run, label } : { ...newRecord(plan, devices, options), git };
    return new Runner(plan, devices, record, invocation, options);
  }

  /** Throws a `SuiteError` with the faults of these cases that show only on the devices. */
  check(plan: Plan, cases: Case[]): void {
    const devices = this.devices.map(({ facts }) => facts);
    const { interruptibly = (work) => work() } = this.#options;
    this.#plans.add(plan);
    interruptibly(() => checkOnDevices(plan, cases, devices));
  }

  /** Checks these cases on the devices, then opens the journal. `expected` is how many will be measured on each. */
  begin(cases: Case[], expected: number = cases.length): void {
    const [plan, invocation] = [this.#plan, this.#invocation];
    const { folder: locate, resume, force = false, inspect } = this.#options;
    const devices = this.devices.map(({ facts }) => facts);
    this.check(plan, cases);
    if (resume) requireSameFiles(resume.header, plan);
    for (const extra of [invocation.dump, inspect?.assembly]) if (extra) requireRoom(extra, 0);
    const folder = locate?.();
    if (folder === undefined) return;
    if (inspect?.counters) this.#inspect = { ...inspect, counters: join(folder, inspect.counters) };
    requireRoom(folder, expected * devices.length);
    const journal = resume
      ? Journal.resume(folder, resume)
      : Journal.begin(
          folder,
          { run: this.record, order: invocation, devices, files: [...plan.files.hashes] },
          force,
        );
    this.log = new RunLog(journal, resume?.entries);
  }

  /** Opens a device for the length of `work`. An abort ends what is running on it at once. */
  async #onDevice<T>(
    device: FoundDevice,
    { sampleLimit, last }: { sampleLimit: number; last: boolean },
    work: (scheduler: Scheduler) => Promise<T>,
  ): Promise<T> {
    const { signal, backend = WORKER_BACKEND, timings: all = new Timings(), onProblem } = this.#options;
    const timings = this.devices.some(({ facts }) => facts.host) ? all.on(machineName(device.facts)) : all;
    const executor = backend.open(device, timings, () =>
      [...this.#plans].flatMap(({ files }) => [...files.hashes.keys()]),
    );
    const { lost } = executor;
    timings.idle = false;
    const close = (): void => void executor.close();
    signal?.addEventListener('abort', close);
    try {
      return await work(
        new Scheduler({
          ...this.#options,
          inspect: this.#inspect ?? this.#options.inspect,
          plan: this.#plan,
          device: device.facts,
          executor,
          log: this.log,
          seed: this.record.seed,
          timeout: this.#invocation.timeout,
          dump: this.#invocation.dump,
          sampleLimit,
          timings,
          signal: AbortSignal.any([signal, lost, this.#failed.signal].filter((each) => each !== undefined)),
        }),
      );
    } finally {
      signal?.removeEventListener('abort', close);
      timings.idle = timings !== all;
      if (lost?.aborted && !signal?.aborted && !this.#losses.has(lost.reason)) {
        this.#losses.add(lost.reason);
        onProblem?.(lost.reason);
      }
      // Waits for the worker to end only where something may be timed afterwards.
      await executor.close(!this.#options.endsProgram || !last);
    }
  }

  /**
   * Does `work` on each device, then closes the journal. Each device stores `count` cases. Machines go side by side,
   * and the devices of one in turn. Where `work` is `busyHere` for any device, this machine's own wait for the others.
   */
  async onEachDevice<T>(
    count: number,
    work: (scheduler: Scheduler, device: DeviceFacts) => Promise<T>,
    { busyHere = false } = {},
  ): Promise<T[]> {
    const sampleLimit = Math.floor(MAX_STORED_SAMPLES / (count * this.devices.length));
    const gathered: T[] = [];
    const inTurn = async (devices: FoundDevice[]): Promise<void> => {
      for (const device of devices)
        gathered[this.devices.indexOf(device)] = await this.#onDevice(
          device,
          { sampleLimit, last: device === devices.at(-1) },
          (scheduler) => work(scheduler, device.facts),
        );
    };
    const failed = this.#failed;
    for (const stage of [false, true]) {
      const due = this.devices.filter(({ machine }) => (busyHere && !machine) === stage);
      const machines = failed.signal.aborted ? [] : groupBy(due, ({ machine }) => machine);
      await Promise.all(machines.map((devices) => inTurn(devices).catch((error) => failed.abort(error))));
    }
    this.log.close();
    failed.signal.throwIfAborted();
    return gathered;
  }

  /** How much is done of the whole run and on the machine of `device`, given how much is done on each device. */
  shares(device: DeviceFacts, doneOn: (device: DeviceFacts) => number): { done: number; doneThere: number } {
    const meanOf = (some: FoundDevice[]): number =>
      Math.min(1, some.reduce((total, { facts }) => total + doneOn(facts), 0) / some.length);
    const there = this.devices.filter(({ facts }) => machineName(facts) === machineName(device));
    return { done: meanOf(this.devices), doneThere: meanOf(there) };
  }

  /** `plan` is the baseline's, where a comparison measures two on these devices. */
  results(cases: CaseResult[], plan: Plan = this.#plan): Results {
    return withSpeedups({
      version: RESULTS_VERSION,
      run: {
        ...this.record,
        ...(plan !== this.#plan && hashesOf(plan)),
        complete: !this.#options.signal?.aborted && this.#losses.size === 0,
      },
      devices: this.devices.map(({ facts }) => ({ ...facts, ...this.log.calibrations.get(facts.id) })),
      benchmarks: plan.spaces.map(({ benchmark }) => {
        const { suite, name, description, suiteDescription, group } = benchmark;
        return {
          suite,
          benchmark: name,
          description,
          suiteDescription,
          group,
          baseline: baselineOf(benchmark),
        };
      }),
      cases,
    });
  }
}
