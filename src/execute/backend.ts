import { type FoundDevice, type Survey, surveyDevices } from '../devices/discover.js';
import { type Executor, WorkerExecutor } from './executor.js';

/** All that a run knows of OpenCL. Tests of scheduling pass one that follows a script. */
export interface Backend {
  discover(): Promise<Survey>;
  open(device: FoundDevice): Executor;
}

export const WORKER_BACKEND: Backend = {
  discover: () => surveyDevices(),
  open: (device) => new WorkerExecutor(device),
};
