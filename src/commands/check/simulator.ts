import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Failure, Success } from '../../core/protocol/messages.js';
import { temporaryFolder } from '../../core/protocol/temporary.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { WorkerExecutor } from '../../pipeline/execute/executor.js';
import type { Task } from '../../pipeline/execute/task.js';
import { type Fault, fatalIn, faultsIn } from './oclgrind-log.js';

export interface Simulation {
  outcome: Success | Failure;
  faults: Fault[];
  /** Why the simulator gave up, if it did. */
  fatal?: string;
}

/** Runs cases in Oclgrind, and gives what it reported of each. */
export class Simulator {
  readonly facts: DeviceFacts;
  readonly #device: FoundDevice;
  readonly #timeout: number | undefined;
  readonly #folder = temporaryFolder('bench-check-');
  /**
   * Oclgrind's settings and its count of reports last for the whole process, so a worker is reused only if it
   * reported nothing.
   */
  #worker: { executor: WorkerExecutor; environment: NodeJS.ProcessEnv; clean: boolean } | undefined;

  /** `timeout` is in nanoseconds, and replaces the suites' own. */
  constructor(device: FoundDevice, timeout?: number) {
    this.facts = device.facts;
    this.#device = device;
    this.#timeout = timeout;
  }

  /**
   * Oclgrind's optimizer can produce instructions that Oclgrind cannot run, as for a rotation. But everything
   * is much slower without it, so it is turned off only when needed.
   */
  async run(task: Task): Promise<Simulation> {
    const optimized = await this.#runWith(task, '');
    return optimized.fatal ? this.#runWith(task, '-cl-opt-disable') : optimized;
  }

  async #runWith({ job, settings }: Task, options: string): Promise<Simulation> {
    const log = join(this.#folder.path, 'log');
    const environment = {
      ...this.#device.environment,
      OCLGRIND_LOG: log,
      OCLGRIND_DATA_RACES: settings.expect.includes('race') ? '0' : '1',
      // Oclgrind's compiler defines this macro, although the simulator does not support half arithmetic.
      OCLGRIND_BUILD_OPTIONS: `-Ucl_khr_fp16 ${options}`.trim(),
    };
    if (!this.#worker?.clean || !isDeepStrictEqual(this.#worker.environment, environment)) {
      await this.stop();
      writeFileSync(log, '');
      this.#worker = {
        executor: new WorkerExecutor({ ...this.#device, environment }),
        environment,
        clean: true,
      };
    }
    const worker = this.#worker;
    const outcome = await worker.executor.run(
      job,
      { seed: 0, validate: true, bare: true },
      this.#timeout ?? settings.timeout,
    );
    const text = readFileSync(log, 'utf8');
    worker.clean = text === '';
    // Oclgrind reports an unsupported instruction in its log, or prints it when the kernel is created.
    return {
      // Only sampling asks for a restart, and nothing is sampled here.
      outcome: outcome as Success | Failure,
      faults: faultsIn(text),
      fatal: fatalIn(text + outcome.output),
    };
  }

  /** Ends the case that is running. */
  async stop(): Promise<void> {
    await this.#worker?.executor.close();
  }

  async close(): Promise<void> {
    await this.stop();
    this.#folder.remove();
  }
}
