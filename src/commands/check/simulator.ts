import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../core/protocol/job.js';
import type { Failure, Success } from '../../core/protocol/messages.js';
import { OCLGRIND_OPTIONS } from '../../core/protocol/oclgrind.js';
import { temporaryFolder } from '../../core/protocol/temporary.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { WorkerExecutor } from '../../pipeline/execute/executor.js';
import { edited } from './edited.js';
import { fatalIn, type Report, reportsIn } from './oclgrind-log.js';

/** The most that devices allow: a work-group of Intel's CPU runtime, and local memory as large as PoCL's. */
const ROOM = { group: 8192, localMemory: 2 ** 22 };

const SETTINGS = {
  OCLGRIND_MAX_WGSIZE: String(ROOM.group),
  OCLGRIND_LOCAL_MEM_SIZE: String(ROOM.localMemory),
  OCLGRIND_BUILD_OPTIONS: OCLGRIND_OPTIONS,
};

/** What Oclgrind reports: faulty accesses and barriers, those and races, those and unset values, or nothing. */
const WATCHES = {
  accesses: {},
  races: { OCLGRIND_DATA_RACES: '1' },
  unset: {
    OCLGRIND_UNINITIALIZED: '1',
    // After a write to part of a buffer, Oclgrind takes what is set from newly allocated memory, so its reports would
    // vary from run to run. This has glibc clear all such memory.
    GLIBC_TUNABLES: 'glibc.malloc.perturb=255:glibc.malloc.tcache_count=0',
  },
  nothing: { OCLGRIND_MAX_ERRORS: '0' },
};

/** Which work-groups run: all side by side, all in turn so that a run can be repeated exactly, or the first and the last. */
const GROUPS = {
  parallel: {},
  serial: { OCLGRIND_NUM_THREADS: '1' },
  outermost: { OCLGRIND_NUM_THREADS: '1', OCLGRIND_QUICK: '1' },
};

export interface Manner {
  watch: keyof typeof WATCHES;
  groups?: keyof typeof GROUPS;
  /** Nanoseconds. */
  timeout: number;
}

export interface Simulation {
  outcome: Success | Failure;
  reports: Report[];
  /** Why the simulator gave up, if it did. */
  fatal?: string;
  /** Nanoseconds. */
  took: number;
}

/** Why a run did not reach its checks. Nothing where it did. */
export function obstacleOf({ outcome, fatal }: Simulation): string | undefined {
  if (fatal) return `Oclgrind cannot run the kernel: ${fatal}`;
  return outcome.status === 'ok' || outcome.status === 'invalid' ? undefined : outcome.message.split('\n')[0];
}

/** Runs jobs in Oclgrind, and gives what it reported of each. */
export class Simulator {
  /** With a usual GPU's limits, which suit a suite that takes its sizes from the device. */
  readonly facts: DeviceFacts;
  /** With the limits that the simulator keeps to. */
  readonly roomyFacts: DeviceFacts;
  readonly #device: FoundDevice;
  #signal: AbortSignal | undefined;
  readonly #folder = temporaryFolder('bench-check-');
  readonly #programFolder = join(this.#folder.path, 'programs');
  /** Oclgrind's settings last for the whole process, so each manner of running has its own worker. */
  readonly #workers = new Map<string, WorkerExecutor>();
  readonly #stop = async (): Promise<void> => {
    const closing = Array.from(this.#workers.values(), (worker) => worker.close());
    this.#workers.clear();
    await Promise.all(closing);
  };

  constructor(device: FoundDevice) {
    this.facts = device.facts;
    this.roomyFacts = {
      ...device.facts,
      id: `${device.facts.id}-roomy`,
      maxWorkGroupSize: ROOM.group,
      maxWorkItemSizes: [ROOM.group, ROOM.group, ROOM.group],
      localMemory: ROOM.localMemory,
    };
    this.#device = device;
  }

  /**
   * Begins a command, for which `program` steps are called anew. An abort ends the run that is under way, and each
   * later one fails at once.
   */
  serve(signal: AbortSignal | undefined): this {
    this.#signal = signal;
    rmSync(this.#programFolder, { recursive: true, force: true });
    return this;
  }

  async run(job: Job, { watch, groups = 'parallel', timeout }: Manner): Promise<Simulation> {
    const signal = this.#signal;
    if (signal?.aborted)
      return { outcome: { status: 'error', message: 'interrupted' }, reports: [], took: 0 };
    const began = performance.now();
    const name = `${watch}-${groups}`;
    const log = join(this.#folder.path, name);
    // Old temporary files may be cleared away during a long watch.
    if (this.#workers.has(name) && !existsSync(log)) await this.#stop();
    let worker = this.#workers.get(name);
    if (!worker) {
      mkdirSync(this.#folder.path, { recursive: true, mode: 0o700 });
      writeFileSync(log, '');
      const environment = {
        ...this.#device.environment,
        ...SETTINGS,
        OCLGRIND_DATA_RACES: '0',
        OCLGRIND_UNINITIALIZED: '0',
        ...WATCHES[watch],
        ...GROUPS[groups],
        OCLGRIND_LOG: log,
      };
      worker = new WorkerExecutor({ ...this.#device, facts: this.roomyFacts, environment });
      this.#workers.set(name, worker);
    }
    const programs = { folder: this.#programFolder, timeout };
    // A build of the same code that stood at other lines would report those.
    const placed = edited(job, () => ({}));
    signal?.addEventListener('abort', this.#stop);
    const outcome = await worker.run(placed, { seed: 0, validate: true, bare: true, programs }, timeout);
    signal?.removeEventListener('abort', this.#stop);
    const text = readFileSync(log, 'utf8');
    // The log and the count of reports last for the whole process too.
    if (text !== '' && (watch !== 'nothing' || fatalIn(text))) {
      this.#workers.delete(name);
      await worker.close();
    }
    return {
      // Only sampling asks for a restart, and nothing is sampled here.
      outcome: outcome as Success | Failure,
      reports: reportsIn(text),
      // Oclgrind reports an unsupported instruction in its log, or prints it when a kernel is created. That may be
      // another kernel of the file.
      fatal: fatalIn(outcome.status === 'ok' ? text : text + outcome.output),
      took: (performance.now() - began) * 1e6,
    };
  }

  async close(): Promise<void> {
    await this.#stop();
    this.#folder.remove();
  }
}
