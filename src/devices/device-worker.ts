import { type FoundDevice, STARTUP } from './discover.js';
import { takeWorker } from './spare-worker.js';
import type { WorkerProcess } from './worker-process.js';

/** Keeps a worker open on a device, and starts another whenever one is lost. */
export class DeviceWorker {
  /** The latest worker, alive or not. */
  process: WorkerProcess | undefined;
  readonly #device: FoundDevice;
  #opening: Promise<unknown> | undefined;
  #closed = false;

  constructor(device: FoundDevice) {
    this.#device = device;
  }

  async open(): Promise<WorkerProcess> {
    if (this.#closed) throw new Error('the device is closed');
    if (!this.process?.alive) {
      const { facts, address, environment } = this.#device;
      this.process = takeWorker(environment);
      this.#opening = this.process.ask('open', { facts, address }, STARTUP);
    }
    const worker = this.process;
    await this.#opening?.catch(async (error) => {
      await worker.kill();
      throw error;
    });
    return worker;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.process?.kill();
  }
}
