import type { Failure, ListedDevice } from '../core/protocol/messages.js';
import type { DeviceFacts } from '../core/stored/device.js';
import type { Timer } from '../core/stored/measurement.js';
import { CaseFailure } from './case-failure.js';
import type { Checksum, Examination } from './findings.js';
import { Pool } from './memory/pool.js';
import { loadOpenCL } from './opencl/api.js';
import { Context, type Resource } from './opencl/context.js';
import { cardAddress, describeDevice, listDevices, listPlatforms, pciAddress } from './opencl/platform.js';
import type { Kernel } from './opencl/program.js';
import { Queue } from './opencl/queue.js';
import { ownSource } from './programs/own-kernels.js';
import { type Built, Programs } from './programs/program-cache.js';
import { Recent } from './recent.js';
import { DeviceSensors } from './sensors/device-sensors.js';
import { Crew } from './threads/crew.js';

/** Enough for the distinct inputs and outputs of a sweep, and a few megabytes at most. */
const REMEMBERED = 1024;

/** An open device, and what is kept on it from one case to the next. */
export class Session {
  readonly facts: DeviceFacts;
  readonly context: Context;
  readonly programs: Programs;
  readonly pool: Pool;
  readonly crew: Crew;
  readonly sensors: DeviceSensors;
  /** The checksums of starting contents, by their names. */
  readonly fillChecksums = new Recent<Checksum>(REMEMBERED);
  /** Whether contents follow a pattern, by their checksums. */
  readonly patterns = new Recent<boolean>(REMEMBERED);
  /** The one value that contents hold, if they do, by their checksums. */
  readonly constants = new Recent<[number | undefined]>(REMEMBERED);
  /** What checks found, by the checks and the checksums of all that they read. */
  readonly examinations = new Recent<Examination>(REMEMBERED);
  /** Whether the device has had its first, long warm-up. */
  warm = false;
  /** Profiling slows a queue, so the host's clock times one without it. */
  readonly queues: Record<Timer, Queue>;
  #ownProgram: Built | Failure | undefined;
  readonly #kernels = new Map<string, Kernel>();
  readonly #scratch = new Map<string, Resource>();

  constructor({ facts, address }: ListedDevice) {
    loadOpenCL();
    const platform = listPlatforms()[address.platform];
    const device = platform && listDevices(platform)[address.device];
    if (!platform || !device || describeDevice(platform, device).name !== facts.name) {
      throw new Error(`${facts.name} is no longer there`);
    }
    this.facts = { ...facts, id: '' };
    this.context = new Context(platform, device);
    this.programs = new Programs(this.context, this.facts);

    this.queues = { device: Queue.create(this.context, true), host: Queue.create(this.context, false) };
    this.pool = new Pool(this.facts);
    this.sensors = new DeviceSensors(
      this.facts,
      cardAddress(device, this.facts),
      pciAddress(device, this.facts),
    );
    this.crew = new Crew(this.context, this.queues.host, !facts.unifiedMemory);
  }

  /** The framework's own kernels. It is not among `programs`, which are trimmed. */
  ownProgram(): Built | Failure {
    this.#ownProgram ??= this.programs.buildUncached({
      key: '',
      source: ownSource(this.facts),
      options: '',
      internal: true,
    });
    return this.#ownProgram;
  }

  ownKernel(name: string): Kernel {
    const built = this.ownProgram();
    if ('status' in built) throw new CaseFailure(built);
    const kernel = this.#kernels.get(name) ?? built.program.createKernel(name);
    this.#kernels.set(name, kernel);
    return kernel;
  }

  /** The size of work-group nearest to `wanted` that one of the framework's own kernels can have. */
  ownGroup(kernel: Kernel, wanted: number): number {
    return Math.min(wanted, kernel.largestGroup(), this.facts.maxWorkItemSizes[0] ?? wanted);
  }

  /** One of the framework's own buffers. `prepare` runs when it is first made. */
  ownBuffer(name: string, bytes: number, prepare?: (buffer: Resource) => void): Resource {
    let buffer = this.#scratch.get(name);
    if (!buffer) {
      buffer = this.context.createBuffer(bytes);
      this.#scratch.set(name, buffer);
      prepare?.(buffer);
    }
    return buffer;
  }
}
