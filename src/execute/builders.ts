// Drivers compile one program at a time in a process, but keep what they compile in a cache on disk. So
// many programs are built in further processes, side by side, and the measuring worker finds them there.

import { availableParallelism } from 'node:os';
import { type FoundDevice, STARTUP } from '../devices/discover.js';
import { WorkerProcess } from '../devices/worker-process.js';
import type { ProgramPlan } from '../protocol/job.js';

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
  readonly #device: FoundDevice;
  readonly #workers: (WorkerProcess | undefined)[];
  #asked = 0;
  #closed = false;

  constructor(device: FoundDevice) {
    this.#device = device;
    const count = Math.min(
      MOST_BUILDERS,
      availableParallelism(),
      Math.floor(device.facts.globalMemory / MEMORY_EACH),
    );
    this.#workers = Array(count > 1 ? count : 0).fill(undefined);
  }

  async #open(place: number): Promise<WorkerProcess> {
    const running = this.#workers[place];
    if (running?.alive) return running;
    const { facts, address, environment } = this.#device;
    const worker = new WorkerProcess(environment);
    this.#workers[place] = worker;
    await worker.ask('open', { facts, address }, STARTUP);
    return worker;
  }

  /** Resolves when all builders are idle again. What fails here shows when its case is run. */
  async build(programs: ProgramPlan[], timeout: number): Promise<void> {
    this.#asked += programs.length;
    if (this.#asked < WORTHWHILE) return;
    const queue = [...programs];
    const work = async (place: number): Promise<void> => {
      for (let program = queue.shift(); program && !this.#closed; program = queue.shift()) {
        const worker = await this.#open(place);
        const time = await worker.ask('build', program, { timeout, phase: 'build' }).catch(() => undefined);
        if (time !== undefined) this.times.set(program.key, time);
      }
    };
    await Promise.allSettled(this.#workers.map((_, place) => work(place)));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#workers.map((worker) => worker?.kill()));
  }
}
