// A backend whose devices stay open from one run to the next, which saves their start, their own kernels and builds.

import { type Backend, WORKER_BACKEND } from './backend.js';
import { type Executor, WorkerExecutor } from './executor.js';
import { Timings } from './timings.js';

interface Kept {
  executor: WorkerExecutor;
  calibration?: ReturnType<Executor['calibrate']>;
}

/** It serves one run at a time. */
export function keptOpen(): Backend & { close(): Promise<void> } {
  const all = new Map<string, Kept>();
  let survey: ReturnType<Backend['discover']> | undefined;
  return {
    discover: () => (survey ??= WORKER_BACKEND.discover()),
    open(device, timings = new Timings()): Executor {
      const { id } = device.facts;
      const kept = all.get(id) ?? { executor: new WorkerExecutor(device, timings, true) };
      const { executor } = kept;
      all.set(id, kept);
      executor.timings = timings;
      let underWay = 0;
      const counted = <T>(work: Promise<T>): Promise<T> => {
        underWay++;
        return work.finally(() => underWay--);
      };
      return {
        open: () => counted(executor.open()),
        calibrate: () => (kept.calibration ??= counted(executor.calibrate())),
        prepare: (...args) => counted(executor.prepare(...args)),
        run: (...args) => counted(executor.run(...args)),
        // Only an abort closes a device that is at work, and that must end the work.
        async close(): Promise<void> {
          if (underWay > 0 && all.delete(id)) await executor.close();
        },
      };
    },
    async close(): Promise<void> {
      const closing = Array.from(all.values(), ({ executor }) => executor.close());
      all.clear();
      await Promise.all(closing);
    },
  };
}
