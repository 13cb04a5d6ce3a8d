// Drivers compile one program at a time in a process, but keep what they compile in a cache on disk. So
// many programs are built in further processes, side by side, and the measuring worker finds them there.

import { availableParallelism } from 'node:os';
import { DeviceWorker } from '../devices/device-worker.js';
import type { FoundDevice } from '../devices/discover.js';
import type { ProgramPlan } from '../protocol/steps/launch.js';

/** Starting the builders takes about as long as this many builds. */
const WORTHWHILE = 16;
const MOST_BUILDERS = 8;
/** Each builder's context takes several hundred megabytes of a GPU, which the cases must not miss. */
const MEMORY_EACH = 4 * 2 ** 30;

/** Enough that no builder idles long while another finishes. */
export const BUILDS_AT_ONCE = 4 * MOST_BUILDERS;

export class Builders {
  /** Nanoseconds, by program. */
  readonly times = new Map<string, number>();
  readonly #workers: DeviceWorker[];
  #asked = 0;

  constructor(device: FoundDevice) {
    const count = Math.min(
      MOST_BUILDERS,
      availableParallelism(),
      Math.floor(device.facts.globalMemory / MEMORY_EACH),
    );
    this.#workers = Array.from({ length: count > 1 ? count : 0 }, () => new DeviceWorker(device));
  }

  /** Resolves when all builders are idle again. What fails here shows when its case is run. */
  async build(programs: ProgramPlan[], timeout: number): Promise<void> {
    this.#asked += programs.length;
    if (this.#asked < WORTHWHILE) return;
    const queue = [...programs];
    const work = async (builder: DeviceWorker): Promise<void> => {
      for (let program = queue.shift(); program; program = queue.shift()) {
        const worker = await builder.open();
        const time = await worker.ask('build', program, { timeout, phase: 'build' }).catch(() => undefined);
        if (time !== undefined) this.times.set(program.key, time);
      }
    };
    await Promise.allSettled(this.#workers.map(work));
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.close()));
  }
}
