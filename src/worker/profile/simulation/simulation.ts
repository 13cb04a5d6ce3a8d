// Simulates some launches of one kernel, each just before the device runs it.

import type { Inspection } from '../../../core/protocol/messages.js';
import type { Launch } from '../../../core/protocol/steps/launch.js';
import type { KernelProfile } from '../../../core/stored/profile.js';
import type { Queue } from '../../opencl/queue.js';
import { withoutForeignKernels } from '../../programs/foreign-builtins.js';
import type { HeldLaunch } from '../held-launch.js';
import { chooseLaunches, itemsOf, STEPS, sampleLaunch } from './sampling.js';
import { Simulator, SimulatorError } from './simulator.js';
import { Tally } from './tally.js';

const UNOPTIMISED = '-cl-opt-disable';

/**
 * The options with which a failed simulation may succeed: without one that only the device's compiler knows, with an older language, or without
 * the optimiser, which can make instructions that Oclgrind cannot run.
 */
function otherOptions(options: string, { message }: SimulatorError): string | undefined {
  const unknown = /unknown argument:? '(.+?)'/.exec(message)?.[1];
  if (/opencl-c\.h/.test(message) && options.includes('CL3.0')) return options.replaceAll('CL3.0', 'CL2.0');
  if (unknown) return options.includes(unknown) ? options.replace(unknown, '') : undefined;
  return /error:|too long/.test(message) || options.includes(UNOPTIMISED)
    ? undefined
    : `${options} ${UNOPTIMISED}`;
}

export class KernelSimulation {
  readonly #path: string;
  readonly #launches: Launch[];
  readonly #chosen: Map<number, number>;
  #source: string;
  #options: string;
  #simulator: Simulator | undefined;
  #tally: Tally | undefined;
  #failure: string | undefined;
  #left = STEPS;

  /** `launches` are all of the kernel's in a run, in order. */
  constructor(simulator: Inspection['simulator'], launches: [Launch, ...Launch[]]) {
    this.#path = 'path' in simulator ? simulator.path : '';
    this.#launches = launches;
    this.#chosen = chooseLaunches(launches);
    const { binary, target, source, options } = launches[0].program;
    this.#source = source;
    this.#options = options;
    if ('missing' in simulator) this.#failure = simulator.missing;
    else if (binary) this.#failure = 'it comes as a built program';
    else if (target) this.#failure = 'Oclgrind cannot run PTX';
  }

  wants(place: number): boolean {
    return this.#chosen.has(place) && this.#left > 0 && !this.#failure;
  }

  async observe(place: number, launch: HeldLaunch, queue: Queue): Promise<void> {
    const { kernel } = launch;
    this.#simulator ??= new Simulator(this.#path, this.#source, this.#options, kernel);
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
      if (this.#left === STEPS && this.#adapt(kernel, error)) await this.observe(place, launch, queue);
      else this.#failure = error.message;
    }
  }

  /** Changes the source or the options so that Oclgrind may succeed, and says whether there was a way. */
  #adapt(kernel: string, error: SimulatorError): boolean {
    const options = otherOptions(this.#options, error);
    if (options !== undefined) {
      this.#options = options;
      return true;
    }
    const foreign = withoutForeignKernels(this.#source, String(error.cause));
    if (!foreign || foreign.kernels.includes(kernel)) return false;
    this.#source = foreign.source;
    return true;
  }

  result(): Pick<KernelProfile, 'simulation' | 'notSimulated'> {
    const items = this.#launches.reduce((total, launch) => total + itemsOf(launch), 0);
    return this.#tally ? { simulation: this.#tally.total(items) } : { notSimulated: this.#failure };
  }

  close(): void {
    this.#simulator?.close();
  }
}
