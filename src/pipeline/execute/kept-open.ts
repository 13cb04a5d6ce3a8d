// A backend whose devices stay open from one run to the next, which saves their start, their own kernels and builds.

import { type Backend, type Closable, WORKER_BACKEND } from './backend.js';
import { type Executor, WorkerExecutor } from './executor.js';
import { Timings } from './timings.js';

interface Kept {
  executor: WorkerExecutor;
  calibration?: ReturnType<Executor['calibrate']>;
}

/** It serves one run at a time. */
export function keptOpen(): Backend & Closable {
  const all = new Map<string, Kept>();
  const others = new Map<string, Closable>();
  let survey: ReturnType<Backend['discover']> | undefined;
  let folder = process.cwd();
  const close = async (): Promise<void> => {
    const open = [...Array.from(all.values(), ({ executor }) => executor), ...others.values()];
    all.clear();
    others.clear();
    await Promise.all(open.map((each) => each.close()));
  };
  return {
    async discover(): ReturnType<Backend['discover']> {
      // A worker stays in the folder that it began in, and its driver looks for headers from there.
      if (folder !== process.cwd()) await close();
      folder = process.cwd();
      survey ??= WORKER_BACKEND.discover();
      return survey;
    },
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
          else executor.forgetProgramCalls();
        },
      };
    },
    keep<T extends Closable>(name: string, thing: T): T {
      if (!others.has(name)) others.set(name, thing);
      return others.get(name) as T;
    },
    close,
  };
}
