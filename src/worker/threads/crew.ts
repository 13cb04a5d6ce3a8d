// Shares a long computation among the host's cores. The worker's own thread takes part, and returns only
// once the others are idle again, so none of them runs while a case is being timed.

import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { reportShare } from '../activity.js';
import { STAGED_BYTES } from '../memory/storage.js';
import type { Context } from '../opencl/context.js';
import { Queue } from '../opencl/queue.js';
import { type Call, Counters, type Lane, type Parts, type ThreadSetup, type Work } from './parts.js';

/** Memory is the limit of a check long before this many cores are. */
const MOST_THREADS = 32;
/** In milliseconds: the work that repays waking the threads, and the work that repays starting them. */
const WORTH = { waking: 15, starting: 150 };

/** So many parts repay waking the threads, whatever they are. */
const MANY_PARTS = 4;

/** With this many further cores, the threads start while the driver opens the device, and cost no time. */
const SPARE_CORES = 3;

const SIZE = Math.min(MOST_THREADS, availableParallelism()) - 1;
const started = new Counters();
let ports: MessagePort[] | undefined;

/** The threads last as long as the process. */
function startThreads(): void {
  ports ??= Array.from({ length: SIZE }, () => {
    const { port1, port2 } = new MessageChannel();
    const workerData: ThreadSetup = { port: port2, started: started.cells };
    new Worker(new URL('./thread.js', import.meta.url), { workerData, transferList: [port2] }).unref();
    return port1;
  });
}

/** Has the threads start during `work`, if that leaves cores idle. */
export function startingThreads(work: () => void): void {
  if (SIZE >= SPARE_CORES) startThreads();
  work();
  started.awaitThreads(ports?.length ?? 0);
}

export class Crew {
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #pins: boolean;
  #lanes: Lane[] | undefined;
  /** The milliseconds of work that could have been shared, had the threads been there. */
  #missed = 0;

  /** `queue` is for the worker's own thread. `pins` says that transfers are quicker through pinned memory. */
  constructor(context: Context, queue: Queue, pins: boolean) {
    this.#context = context;
    this.#queue = queue;
    this.#pins = pins;
  }

  #makeLanes(): Lane[] {
    const bytes = (SIZE + 1) * STAGED_BYTES;
    const pinned = this.#pins && this.#context.createBuffer(bytes, { access: 'read-write', inHost: true });
    const first = pinned ? this.#queue.map(pinned, bytes, 'both').pointer : undefined;
    this.#queue.staging = first;
    return Array.from({ length: SIZE }, (_, place) => ({
      queue: Queue.create(this.#context, false).handle,
      staging: first && first + BigInt((place + 1) * STAGED_BYTES),
    }));
  }

  /** Gives the threads that are worth calling for this many parts, which would take this many milliseconds. */
  #threadsFor(parts: number, time: number): MessagePort[] {
    if (time < WORTH.waking || Math.min(parts, SIZE) < 1) return [];
    if (this.#missed + time >= WORTH.starting) startThreads();
    if (ports) this.#lanes ??= this.#makeLanes();
    return ports?.slice(0, parts) ?? [];
  }

  /**
   * The results of all parts, in order; nothing if one of them gives nothing. `work` tells the other threads
   * which `partsOf` it is. The device must be idle.
   */
  share<D, T>(partsOf: (data: D, queue: Queue) => Parts<T>, work: Work, data: D): T[] | undefined {
    const { count, run } = partsOf(data, this.#queue);
    if (count === 1) {
      const result = run(0);
      return result === undefined ? undefined : [result];
    }
    const counters = new Counters();
    const results = new Map<number, T | undefined>();
    const began = performance.now();
    let called: MessagePort[] = [];
    const call = (threads: MessagePort[]): void => {
      called = threads;
      for (const [place, port] of threads.entries()) {
        const lane = this.#lanes?.[place] as Lane;
        port.postMessage({ work, data, counters: counters.cells, ...lane } satisfies Call);
      }
    };
    try {
      // Each thread spends its first part compiling, so those that are there begin at once.
      if (ports && count >= MANY_PARTS) call(this.#threadsFor(count - 1, WORTH.waking));
      for (let part = counters.claim(); part < count; part = counters.claim()) {
        results.set(part, run(part));
        if (results.get(part) === undefined) return undefined;
        reportShare((part + 1) / count);
        if (called.length > 0) continue;
        const left = count - part - 1;
        call(this.#threadsFor(left - 1, ((performance.now() - began) / (part + 1)) * left));
      }
    } finally {
      counters.cancel();
      counters.awaitThreads(called.length);
      for (const port of called)
        for (const [part, result] of receiveMessageOnPort(port)?.message ?? []) results.set(part, result);
      // Threads that had no part may still be starting.
      started.awaitThreads(ports?.length ?? 0);
      this.#missed += performance.now() - began;
    }
    const ordered: T[] = [];
    for (let part = 0; part < count; part++) {
      // A part that threw on another thread is run again here, where its error can be thrown as it is.
      const result = results.has(part) ? results.get(part) : run(part);
      if (result === undefined) return undefined;
      ordered.push(result);
    }
    return ordered;
  }
}
