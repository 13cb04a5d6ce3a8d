import { type FoundDevice, type Survey, surveyDevices } from '../devices/discover.js';
import { startSpare } from '../devices/spare-worker.js';
import { type Executor, WorkerExecutor } from './executor.js';
import type { Timings } from './timings.js';

export interface Closable {
  close(): Promise<void>;
}

/** All that a run knows of OpenCL. Tests of scheduling pass one that follows a script. */
export interface Backend {
  /** Lets the drivers start while the command loads and plans. */
  warmUp?(): void;
  discover(): Promise<Survey>;
  /** `files` gives the paths of all that the suites have read so far, which another machine must be sent. */
  open(device: FoundDevice, timings?: Timings, files?: () => string[]): Executor;
  /** Set where devices stay open between runs. Gives the first thing that was kept under this name, and closes it with them. */
  keep?<T extends Closable>(name: string, thing: T): T;
}

export const WORKER_BACKEND: Backend = {
  warmUp: startSpare,
  discover: () => surveyDevices(),
  open: (device, timings) => new WorkerExecutor(device, timings, true),
};
