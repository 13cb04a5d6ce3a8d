import { type FoundDevice, STARTUP } from './discover.js';
import { takeWorker } from './spare-worker.js';
import type { WorkerProcess } from './worker-process.js';

/** Keeps a worker open on a device, and starts another whenever one is lost. */
export class DeviceWorker {
  /** The latest worker, alive or not. */
  process: WorkerProcess | undefined;
  readonly #device: FoundDevice;
  readonly #measures: boolean;
  #opening: Promise<unknown> | undefined;
  #opened: WorkerProcess | undefined;
  #closed = false;

  /** With `measures`, the first worker builds the framework's own kernels as it opens. */
  constructor(device: FoundDevice, measures = false) {
    this.#device = device;
    this.#measures = measures;
  }

  get isOpen(): boolean {
    return this.#opened?.alive === true;
  }

  async open(): Promise<WorkerProcess> {
    if (this.#closed) throw new Error('the device is closed');
    if (!this.process?.alive) {
      const { facts, address, environment } = this.#device;
      // Were that build to end the worker, no later one could open either.
      const measures = this.#measures && !this.process;
      this.process = takeWorker(environment);
      this.#opening = this.process.ask('open', { facts, address, measures }, STARTUP);
    }
    const worker = this.process;
    await this.#opening?.catch(async (error) => {
      await worker.kill();
      throw error;
    });
    this.#opened = worker;
    return worker;
  }

  /** Ends the worker. The next `open` starts another. */
  async stop(): Promise<void> {
    await this.process?.kill();
  }

  /** A GPU's driver takes a third of a second to let a killed process go. Without `waits`, the program may end first. */
  async close(waits = true): Promise<void> {
    this.#closed = true;
    const stopped = this.stop();
    if (waits) await stopped;
    else this.process?.holdsProgram(false);
  }
}
