// What the worker's own thread and the others agree on.

import type { MessagePort } from 'node:worker_threads';
import type { Pointer } from '../opencl/api.js';

/** A computation in parts that do not depend on each other. A part that gives nothing ends it. */
export interface Parts<T> {
  count: number;
  run(part: number): T | undefined;
}

/** A thread's own queue, and its pinned memory. */
export interface Lane {
  queue: Pointer;
  staging: Pointer | undefined;
}

/** The kinds of work that threads share. */
export type Work = 'check' | 'fill';

export interface Call extends Lane {
  work: Work;
  data: unknown;
  counters: Int32Array<SharedArrayBuffer>;
}

export interface ThreadSetup {
  port: MessagePort;
  /** Counts the threads that are ready. */
  started: Call['counters'];
}

/** A part of about this many operations takes a few milliseconds. */
const PART_COST = 2 ** 21;
const MOST_PARTS = 512;

/**
 * Splits rows into ranges. Their size is a power of two, so that few pages are read by two parts, and does not
 * depend on the number of threads, so that sums come out the same on every machine.
 */
export function inRanges<T>(
  rows: number,
  cost: number,
  run: (from: number, to: number) => T | undefined,
): Parts<T> {
  const wanted = Math.max(1, Math.min(MOST_PARTS, cost / PART_COST));
  const size = 2 ** Math.ceil(Math.log2(Math.max(1, rows / wanted)));
  return {
    count: Math.max(1, Math.ceil(rows / size)),
    run: (part) => run(part * size, Math.min(rows, (part + 1) * size)),
  };
}

/** Rows of this many operations have loops of their own. So many calls have V8 optimise a function, in a job of so many operations. */
const WARM_UP = { rowCost: 256, calls: 256, leastCost: 16 * PART_COST };

/**
 * Has `run` begin with single rows, whose results are dropped. V8 then optimises it between calls. In the midst of
 * nested loops that takes three times as long, and every thread pays it.
 */
export function warmingUp<T>(
  rows: number,
  cost: number,
  run: (from: number, to: number) => T,
): (from: number, to: number) => T {
  let cold = cost >= WARM_UP.leastCost && cost / rows >= WARM_UP.rowCost;
  return (from, to) => {
    if (cold && to - from > 1)
      for (let row = from; row < Math.min(to, from + WARM_UP.calls); row++) run(row, row + 1);
    cold = false;
    return run(from, to);
  };
}

/** About this share of the parts, evenly spaced, with the first and the last. */
export function spreadOver<T>(parts: Parts<T>, share: number): Parts<T> {
  const count = Math.ceil(parts.count * share) + 1;
  if (count >= parts.count) return parts;
  return { count, run: (part) => parts.run(Math.round((part * (parts.count - 1)) / (count - 1))) };
}

const [NEXT_PART, THREADS_DONE] = [0, 1];

/** Hands out the parts of one computation, and counts the threads that have finished with it. */
export class Counters {
  readonly cells: Int32Array<SharedArrayBuffer>;

  constructor(cells: Int32Array<SharedArrayBuffer> = new Int32Array(new SharedArrayBuffer(8))) {
    this.cells = cells;
  }

  /** The number of a part that no thread has taken, or one past the last. */
  claim(): number {
    return Atomics.add(this.cells, NEXT_PART, 1);
  }

  cancel(): void {
    Atomics.store(this.cells, NEXT_PART, MOST_PARTS);
  }

  threadDone(): void {
    Atomics.add(this.cells, THREADS_DONE, 1);
    Atomics.notify(this.cells, THREADS_DONE);
  }

  awaitThreads(count: number): void {
    for (let done = 0; done < count; done = Atomics.load(this.cells, THREADS_DONE))
      Atomics.wait(this.cells, THREADS_DONE, done);
  }
}
