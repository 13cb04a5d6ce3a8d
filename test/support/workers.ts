// Real OpenCL for commands that run in the test's process. A new worker takes about a second to start and
// make its first build, so the commands of a test file share one.

import { WORKER_BACKEND } from '../../dist/pipeline/execute/backend.js';
import type { Survey } from '../../src/pipeline/devices/discover.js';
import type { Backend } from '../../src/pipeline/execute/backend.js';
import type { Executor } from '../../src/pipeline/execute/executor.js';

/** As users have it: each command looks for devices, and starts its own workers and builders. */
export const OWN_WORKERS: Backend = { ...WORKER_BACKEND };

let survey: Promise<Survey> | undefined;
const executors = new Map<string, Executor>();

export const SHARED_WORKER: Backend = {
  discover: () => {
    survey ??= OWN_WORKERS.discover();
    return survey;
  },
  open(device) {
    const executor = executors.get(device.facts.id) ?? OWN_WORKERS.open(device);
    executors.set(device.facts.id, executor);
    return {
      open: () => executor.open(),
      calibrate: () => executor.calibrate(),
      // Builders would gain nothing, since other tests use the other cores.
      prepare: async () => {},
      run: (...args) => executor.run(...args),
      close: async () => {},
    };
  },
};

/** Takes two samples a round, whatever the suite asks. For tests that ask only whether a suite is right. */
export const TWO_SAMPLES: Backend = {
  ...SHARED_WORKER,
  open(device) {
    const executor = SHARED_WORKER.open(device);
    return {
      ...executor,
      run: (job, request, timeout) =>
        executor.run(job, { ...request, sampling: { min: 2, max: 2, time: 0, precision: 0 } }, timeout),
    };
  },
};

/** Makes the built command use this backend for as long as `work` takes. */
export async function withBackend<T>(backend: Backend, work: () => Promise<T>) {
  Object.assign(WORKER_BACKEND, { warmUp: undefined, discover: backend.discover, open: backend.open });
  try {
    return await work();
  } finally {
    Object.assign(WORKER_BACKEND, OWN_WORKERS);
  }
}

export async function closeSharedWorkers() {
  await Promise.all(Array.from(executors.values(), (executor) => executor.close()));
  executors.clear();
}
