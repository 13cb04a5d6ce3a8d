import { type FoundDevice, STARTUP } from '../devices/discover.js';
import { WorkerLost, WorkerProcess } from '../devices/worker-process.js';
import { messageOf } from '../protocol/errors.js';
import { type Job, type ProgramPlan, programsOf } from '../protocol/job.js';
import type { Failure, Outcome, RoundRequest } from '../protocol/messages.js';
import type { LaunchFloor } from '../stored/device.js';
import { Builders } from './builders.js';

/** Runs jobs on one device. Timeouts are in nanoseconds. */
export interface Executor {
  /** Nothing where it cannot be measured. */
  calibrate(): Promise<LaunchFloor | undefined>;
  /** Builds programs side by side. What fails here shows when its case is run. */
  prepare(programs: ProgramPlan[], timeout: number): Promise<void>;
  /** Never rejects: whatever goes wrong is the outcome. */
  run(job: Job, visit: RoundRequest, timeout: number): Promise<Outcome & { output: string }>;
  /** Ends what is running, too. */
  close(): Promise<void>;
}

const TIMEOUT_HINTS: Record<string, string> = {
  validation: 'look for an endless kernel; a long check can take `sample`; or raise `timeout`',
  sampling: 'lower `iterations` or `warmup`, or raise `timeout`',
};

function failureOf(error: unknown): Failure {
  if (!(error instanceof WorkerLost)) return { status: 'error', message: messageOf(error), tainted: true };
  const hint =
    error.status === 'timeout' &&
    Object.entries(TIMEOUT_HINTS).find(([phase]) => error.message.includes(phase))?.[1];
  return { status: error.status, message: hint ? `${error.message}\n  hint: ${hint}` : error.message };
}

/** Keeps a worker open on the device, and starts another whenever one is lost. */
export class WorkerExecutor implements Executor {
  readonly #device: FoundDevice;
  readonly #builders: Builders;
  #worker: WorkerProcess | undefined;
  #closed = false;

  constructor(device: FoundDevice) {
    this.#device = device;
    this.#builders = new Builders(device);
  }

  async #open(): Promise<WorkerProcess> {
    if (this.#worker?.alive) return this.#worker;
    if (this.#closed) throw new Error('the device is closed');
    const { facts, address, environment } = this.#device;
    const worker = new WorkerProcess(environment);
    this.#worker = worker;
    await worker.ask('open', { facts, address }, STARTUP);
    return worker;
  }

  async calibrate(): Promise<LaunchFloor | undefined> {
    try {
      const worker = await this.#open();
      const floor = await worker.ask('calibrate', null, STARTUP);
      // What the driver printed as it started belongs to no case.
      await worker.takeOutput();
      return floor;
    } catch {
      await this.#worker?.kill();
      return undefined;
    }
  }

  async prepare(programs: ProgramPlan[], timeout: number): Promise<void> {
    await this.#builders.build(programs, timeout);
  }

  async run(job: Job, visit: RoundRequest, timeout: number): Promise<Outcome & { output: string }> {
    const phase = visit.validate ? 'validation' : 'sampling';
    const outcome = await this.#open()
      .then((worker) => worker.ask('run', { job, visit }, { timeout, phase }))
      .catch(failureOf);
    const output = (await this.#worker?.takeOutput()) ?? '';
    if (outcome.status !== 'ok' && outcome.tainted) await this.#worker?.kill();
    if (outcome.status === 'ok' && outcome.validation) {
      // The worker's own time is only that of a look into the driver's cache, where a builder went first.
      const times = programsOf(job).flatMap(({ key }) => this.#builders.times.get(key) ?? []);
      outcome.validation.buildTime = Math.max(
        outcome.validation.buildTime,
        times.reduce((a, b) => a + b, 0),
      );
    }
    return { ...outcome, output };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#worker?.kill(), this.#builders.close()]);
  }
}
