// Simulates some launches of one kernel, each just before the device runs it.

import type { Launch } from '../../core/protocol/steps/launch.js';
import type { KernelProfile } from '../../core/stored/profile.js';
import type { Queue } from '../opencl/queue.js';
import type { HeldLaunch } from './held-launch.js';
import { chooseLaunches, itemsOf, STEPS, sampleLaunch } from './sampling.js';
import { Simulator, SimulatorError } from './simulator.js';
import { Tally } from './tally.js';

/** The optimiser can make instructions that Oclgrind cannot run. Without it no loop can be sampled, so it comes first. */
const OPTIONS = ['', '-cl-opt-disable'];

export class KernelSimulation {
  readonly #path: string;
  readonly #launches: Launch[];
  readonly #chosen: Map<number, number>;
  #attempt = 0;
  #simulator: Simulator | undefined;
  #tally: Tally | undefined;
  #failure: string | undefined;
  #left = STEPS;

  /** `launches` are all of the kernel's in a run, in order. */
  constructor(path: string, launches: [Launch, ...Launch[]]) {
    this.#path = path;
    this.#launches = launches;
    this.#chosen = chooseLaunches(launches);
    const { binary, target } = launches[0].program;
    if (binary) this.#failure = 'it comes as a built program';
    else if (target) this.#failure = 'Oclgrind cannot run PTX';
  }

  wants(place: number): boolean {
    return this.#chosen.has(place) && this.#left > 0 && !this.#failure;
  }

  async observe(place: number, launch: HeldLaunch, queue: Queue): Promise<void> {
    const { program, kernel } = launch;
    this.#simulator ??= new Simulator(this.#path, program, kernel, OPTIONS[this.#attempt] ?? '');
    const simulator = this.#simulator;
    try {
      this.#tally ??= new Tally(await simulator.code);
      const steps = { share: STEPS / this.#chosen.size, left: this.#left };
      const trace = await sampleLaunch(launch, steps, (sample) => simulator.run(launch, queue, sample));
      // A launch that met only the last of the steps says less than those before it.
      if (!trace.cut || this.#left === STEPS)
        this.#tally.add(launch, trace, this.#chosen.get(place) as number);
      this.#left -= trace.steps;
    } catch (error) {
      if (!(error instanceof SimulatorError)) throw error;
      this.close();
      [this.#simulator, this.#tally] = [undefined, undefined];
      const retries = this.#left === STEPS && !/error:|too long/.test(error.message);
      if (retries && ++this.#attempt < OPTIONS.length) return this.observe(place, launch, queue);
      this.#failure = error.message;
    }
  }

  result(): Pick<KernelProfile, 'simulation' | 'notSimulated'> {
    const items = this.#launches.reduce((total, launch) => total + itemsOf(launch), 0);
    return this.#tally ? { simulation: this.#tally.total(items) } : { notSimulated: this.#failure };
  }

  close(): void {
    this.#simulator?.close();
  }
}
