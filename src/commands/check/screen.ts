// Puts a measured case through the simulator before it may win a search or a comparison.

import { NoDeviceError } from '../../core/protocol/errors.js';
import { usageOf } from '../../core/protocol/steps/index.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { caseKey, describeParameters } from '../../core/stored/identity.js';
import type { FailedCase } from '../../core/stored/results.js';
import { findOclgrind } from '../../pipeline/devices/oclgrind.js';
import type { RunnerOptions } from '../../pipeline/execute/runner.js';
import type { Scheduler } from '../../pipeline/execute/scheduler.js';
import { type Task, taskFor } from '../../pipeline/execute/task.js';
import { Timings } from '../../pipeline/execute/timings.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import { problemSize } from './affordable.js';
import { examine } from './examine.js';
import { formatFault } from './faults.js';
import { Simulator } from './simulator.js';

/** Nanoseconds for a case's first run in the simulator. */
const TIMEOUT = 3e9;

export interface Measuring {
  plan: Plan;
  device: DeviceFacts;
  scheduler: Scheduler;
}

export type ScreenOptions = Pick<RunnerOptions, 'signal' | 'timings' | 'backend'>;

/** Starts Oclgrind for the first case that is small enough. */
class LazySimulator {
  #simulator: Promise<Simulator | undefined> | undefined;

  /** Nothing where Oclgrind is not installed. */
  open(): Promise<Simulator | undefined> {
    this.#simulator ??= findOclgrind().then(
      (device) => new Simulator(device),
      (error) => (error instanceof NoDeviceError ? undefined : Promise.reject(error)),
    );
    return this.#simulator;
  }

  async close(): Promise<void> {
    await (await this.#simulator)?.close();
  }
}

export class Screen {
  readonly #options: ScreenOptions;
  readonly #simulator: LazySimulator;
  #serving: Promise<Simulator | undefined> | undefined;
  /** For each benchmark, the faults of the cases that were simulated. Several sizes may share one. */
  readonly #faults = new Map<Benchmark, Map<string, string>>();
  /** For each benchmark, the size of a problem that took too long. */
  readonly #tooLarge = new Map<Benchmark, number>();

  /** A backend that keeps its devices open keeps the simulator for each `machine` too. */
  constructor(options: ScreenOptions, machine: string) {
    this.#options = options;
    const own = new LazySimulator();
    this.#simulator = options.backend?.keep?.(`simulator ${machine}`, own) ?? own;
  }

  /** Only faults of the timed kernels count. A wrong result or a failed build may be the simulator's own doing. */
  async #simulate(task: Task, benchmark: Benchmark): Promise<string> {
    const timed = usageOf(task.job.run).launches.map(({ kernel }) => kernel);
    if (timed.length === 0 || problemSize(task) >= (this.#tooLarge.get(benchmark) ?? Infinity)) return '';
    this.#serving ??= this.#simulator.open().then((simulator) => simulator?.serve(this.#options.signal));
    const simulator = await this.#serving;
    if (!simulator) return '';
    const { outcome, faults } = await examine(task, simulator, TIMEOUT);
    const own = faults.filter(({ kernel }) => kernel === undefined || timed.includes(kernel));
    if (outcome.status === 'timeout' && own.length === 0) this.#tooLarge.set(benchmark, problemSize(task));
    const context = [describeParameters(task.record.parameters), 'as Oclgrind simulates it']
      .filter(Boolean)
      .join(', ');
    return own.map((fault) => formatFault(fault, benchmark.at, context)).join('\n');
  }

  /** The result that replaces a case's figures, if Oclgrind is installed and soon finds a fault in `small`, which stands for it. */
  async failureOf(
    each: Case,
    { plan, device, scheduler }: Measuring,
    small: Task | undefined,
  ): Promise<FailedCase | undefined> {
    const { signal, timings = new Timings() } = this.#options;
    const own = taskFor(each, plan, device);
    if (!small || 'status' in own) return undefined;
    const known = this.#faults.get(each.benchmark) ?? new Map<string, string>();
    const key = device.id + caseKey(small.record);
    const message =
      known.get(key) ?? (await timings.during('checks', () => this.#simulate(small, each.benchmark)));
    this.#faults.set(each.benchmark, known.set(key, message));
    if (!message) return undefined;
    // If the device fails at the smaller size too, and not at this one, the kernel is not meant for that size.
    const isOwn = caseKey(small.record) === caseKey(identityOf(each));
    if ((!isOwn && (await scheduler.validate(small))) || signal?.aborted) return undefined;
    return { ...own.record, status: 'invalid', message };
  }

  async close(): Promise<void> {
    if (!this.#options.backend?.keep) await this.#simulator.close();
  }
}
