// Drivers compile one program at a time in a process. So where many are due, further processes build them
// side by side, and hand them to the worker that measures.

import { availableParallelism } from 'node:os';
import type { Requests } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { DeviceWorker } from '../devices/device-worker.js';
import type { FoundDevice } from '../devices/discover.js';
import type { Deadline } from '../devices/worker-process.js';

/** In nanoseconds: a builder's start, the part of it that cannot overlap another's, and a build until one is timed. */
const USUAL = { start: 0.8e9, context: 0.12e9, build: 0.2e9 };
const MOST_BUILDERS = 15;
/** Each builder's context takes several hundred megabytes of a GPU, which the cases must not miss. */
const MEMORY_EACH = 4 * 2 ** 30;

/** Enough that no builder idles long while another finishes. */
export const BUILDS_AT_ONCE = 64;

export class Builders {
  readonly #measurer: DeviceWorker;
  readonly #workers: DeviceWorker[];
  /** PoCL compiles every kernel anew to give a binary, which takes longer than a fetch from its cache. */
  readonly #wantsBinary: boolean;
  /** Of the latest builds. It is short while the driver finds the programs in its cache. */
  #buildTime = USUAL.build;
  /** The nanoseconds that the measuring worker has spent building alone. */
  #missed = 0;

  constructor(device: FoundDevice, measurer: DeviceWorker) {
    const { globalMemory, platform } = device.facts;
    const count = Math.min(MOST_BUILDERS, availableParallelism() - 1, Math.floor(globalMemory / MEMORY_EACH));
    this.#measurer = measurer;
    this.#workers = Array.from({ length: count }, () => new DeviceWorker(device));
    this.#wantsBinary = platform !== 'Portable Computing Language';
  }

  /** Those that are running already, and as many more as would repay their start. */
  #worthCalling(programs: number, later: number): DeviceWorker[] {
    const work = this.#missed + (programs + later) * this.#buildTime;
    // A driver opens one context at a time, so each further builder delays the others.
    const wanted = work < USUAL.start ? 0 : Math.ceil(Math.sqrt(work / USUAL.context));
    return this.#workers.filter((worker, place) => worker.isOpen || place < wanted).slice(0, programs - 1);
  }

  /**
   * Resolves when no builder is busy any more. `expected` is how many further programs are to come. What fails here
   * shows when its case is run.
   */
  async build(programs: ProgramPlan[], timeout: number, expected = 0): Promise<void> {
    // Builders are started for later programs only once. A straggler would cost more than it saves.
    const later = this.#workers.some(({ isOpen }) => isOpen) ? 0 : expected;
    const deadline: Deadline = { timeout, phase: 'build' };
    const queue = [...programs];
    const handed: Requests['adopt']['ask'] = [];
    const working = new Map<DeviceWorker, Promise<unknown>>();
    const help = async (builder: DeviceWorker): Promise<void> => {
      while (queue.length > 0) {
        const worker = await builder.open();
        const plan = queue.pop();
        const ask = plan && worker.ask('handOver', { plan, binary: this.#wantsBinary }, deadline);
        const built = await ask?.catch(() => undefined);
        if (plan && built) handed.push([plan, built]);
      }
    };
    try {
      while (queue.length > 0) {
        for (const builder of this.#worthCalling(queue.length, later))
          if (!working.has(builder))
            working.set(
              builder,
              help(builder).catch(() => {}),
            );
        const worker = await this.#measurer.open();
        const plan = queue.shift();
        const time = plan && (await worker.ask('build', plan, deadline).catch(() => undefined));
        if (time === undefined) continue;
        this.#buildTime = (this.#buildTime + time) / 2;
        if (working.size === 0) this.#missed += time;
      }
    } finally {
      queue.length = 0;
      // One that is still starting must not run while a case is timed. It is waited for only if there is work to come.
      const wanted = later * this.#buildTime > working.size * USUAL.start;
      await Promise.all(
        [...working].map(([builder, work]) => (builder.isOpen || wanted ? work : builder.stop())),
      );
    }
    if (handed.length > 0) await (await this.#measurer.open()).ask('adopt', handed, deadline);
  }

  async close(waits?: boolean): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.close(waits)));
  }
}
