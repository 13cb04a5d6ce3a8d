import type { LaunchFloor } from '../protocol/device.js';
import { messageOf } from '../protocol/errors.js';
import type { Job, ProgramPlan } from '../protocol/job.js';
import type { Failure, Outcome, Visit } from '../protocol/messages.js';
import { type FoundDevice, STARTUP } from './devices.js';
import { WorkerLost, WorkerProcess } from './worker-process.js';

/** Runs jobs on one device. Timeouts are in nanoseconds. */
export interface Executor {
  /** Nothing where it cannot be measured. */
  calibrate(): Promise<LaunchFloor | undefined>;
  /** Builds programs side by side. What fails here shows when its case is run. */
  prepare(programs: ProgramPlan[], timeout: number): Promise<void>;
  /** Never rejects: whatever goes wrong is the outcome. */
  run(job: Job, visit: Visit, timeout: number): Promise<Outcome & { output: string }>;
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
  #worker: WorkerProcess | undefined;
  #closed = false;

  constructor(device: FoundDevice) {
    this.#device = device;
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

  /** For work that a run can do without, and whose printing belongs to no case. */
  async #aside<T>(work: (worker: WorkerProcess) => Promise<T>): Promise<T | undefined> {
    try {
      const worker = await this.#open();
      const result = await work(worker);
      await worker.takeOutput();
      return result;
    } catch {
      await this.#worker?.kill();
      return undefined;
    }
  }

  calibrate(): Promise<LaunchFloor | undefined> {
    return this.#aside((worker) => worker.ask('calibrate', null, STARTUP));
  }

  async prepare(programs: ProgramPlan[], timeout: number): Promise<void> {
    await this.#aside((worker) => worker.ask('prepare', programs, { timeout, phase: 'build' }));
  }

  async run(job: Job, visit: Visit, timeout: number): Promise<Outcome & { output: string }> {
    const phase = visit.validate ? 'validation' : 'sampling';
    const outcome = await this.#open()
      .then((worker) => worker.ask('run', { job, visit }, { timeout, phase }))
      .catch(failureOf);
    const output = (await this.#worker?.takeOutput()) ?? '';
    if (outcome.status !== 'ok' && outcome.tainted) await this.#worker?.kill();
    return { ...outcome, output };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#worker?.kill();
  }
}
