// What a case's buffers hold before `run`: their fills, as `setup` leaves them.

import { typeName } from '../../core/protocol/element.js';
import { isRandom, sourcesOf } from '../../core/protocol/fills.js';
import { usageOf } from '../../core/protocol/steps/index.js';
import type { FillContext } from '../fills/context.js';
import { contentsName, fillBuffer } from '../fills/index.js';
import type { Checksum } from '../findings.js';
import { type Allocation, poolKey } from './allocations.js';
import type { ContentsTracker } from './contents-tracker.js';
import { copyCommand } from './copy.js';
import { snapshotOf } from './snapshot.js';
import type { Storage } from './storage.js';

/** Fewer bytes are drawn anew about as quickly as they are copied. */
const SMALLEST_KEPT = 2 ** 16;

export class StartingContents {
  readonly #context: FillContext;
  readonly #tracker: ContentsTracker;
  readonly #setUp: Set<string>;
  readonly #filled = new Set<string>();
  readonly #checksums = new Map<string, Checksum>();
  /** Copies, of the buffers for which filling again would give other contents or take too long. */
  #snapshots = new Map<string, Storage>();

  constructor(context: FillContext, tracker: ContentsTracker) {
    this.#context = context;
    this.#tracker = tracker;
    this.#setUp = usageOf(context.job.setup).writes;
  }

  #refillable({ plan }: Allocation): boolean {
    return !this.#setUp.has(plan.name) && sourcesOf(plan.fill).length === 0;
  }

  /** A text that is equal only for equal starting contents. Nothing where they are not a plain fill. */
  nameOf(allocation: Allocation): string | undefined {
    const name =
      this.#refillable(allocation) && contentsName(allocation.plan.fill, allocation, this.#context);
    const { plan } = allocation;
    return name ? `${plan.name} ${poolKey(plan)} ${typeName(plan.type)} ${name}` : undefined;
  }

  /** Whether a buffer starts with nothing that a kernel could use. */
  isPoison(name: string): boolean {
    const { fill } = this.#context.memory.get(name).plan;
    const blank =
      fill.kind === 'shared' ? fill.reads.every((outer) => this.isPoison(outer)) : fill.kind === 'poison';
    return blank && !this.#setUp.has(name);
  }

  /** Performs `setup`. It reaches all the views of an arena, but has set up only those that it changed. */
  setUp(perform: () => void): void {
    const views = [...this.#setUp].filter((name) => this.#context.memory.get(name).plan.view);
    const untouched = this.#tracker.watch(views);
    perform();
    for (const name of untouched()) this.#setUp.delete(name);
  }

  isFilled(name: string): boolean {
    return this.#filled.has(name);
  }

  /** Leaves these buffers as they are, until they are restored. */
  skipFill(names: string[]): void {
    for (const name of names) this.#filled.add(name);
  }

  /** Each case of a sweep puts two draws into its random inputs, so what the host computed is kept as a copy. */
  #refill(allocation: Allocation): void {
    const { session, queue } = this.#context;
    const { plan, storage } = allocation;
    const contents = isRandom(plan.fill) && storage.bytes >= SMALLEST_KEPT && this.nameOf(allocation);
    const copy = contents && session.pool.copyOf(contents);
    if (copy) copyCommand(queue, copy, storage)();
    else if (fillBuffer(plan.fill, allocation, this.#context) && contents)
      session.pool.keepCopy(contents, storage, () => snapshotOf(plan.name, this.#context));
  }

  /** Fills these buffers, unless that is done or an earlier case left the same contents. It also touches each page. */
  fill(names: Iterable<string>): void {
    for (const name of names) {
      if (this.#filled.has(name)) continue;
      this.#filled.add(name);
      const allocation = this.#context.memory.get(name);
      if (allocation.holds === undefined || allocation.holds !== this.nameOf(allocation))
        this.#refill(allocation);
    }
    this.#context.queue.finish();
  }

  /** Takes the checksums of these buffers, which must still have their starting contents. */
  measure(names: string[]): void {
    const { session, memory } = this.#context;
    const named = names.map((name) => ({ name, contents: this.nameOf(memory.get(name)) }));
    for (const { name, contents } of named)
      if (contents) this.#tracker.set(name, session.fillChecksums.get(contents));
    this.#tracker.measure(names);
    for (const { name, contents } of named) {
      this.#checksums.set(name, this.#tracker.of(name));
      if (contents) session.fillChecksums.set(contents, this.#tracker.of(name));
    }
  }

  /** The buffer must have been passed to `measure`. */
  checksumOf(name: string): Checksum {
    return this.#checksums.get(name) as Checksum;
  }

  /** Takes the present contents of these buffers as their starting ones. `often` says that restoring must be quick. */
  remember(names: Iterable<string>, often = false): void {
    for (const name of names) {
      if (!this.#snapshots.has(name) && (often || !this.#refillable(this.#context.memory.get(name))))
        this.#snapshots.set(name, snapshotOf(name, this.#context));
    }
  }

  /** Returns buffers to their starting contents. They must have been passed to `remember`. */
  restore(names: Iterable<string>): void {
    const { memory, queue } = this.#context;
    for (const name of names) {
      const [allocation, snapshot] = [memory.get(name), this.#snapshots.get(name)];
      if (snapshot) copyCommand(queue, snapshot, allocation.storage)();
      else this.#refill(allocation);
      this.#tracker.set(name, undefined);
    }
    queue.finish();
  }

  /** The copy of a buffer's starting contents. Without one, they are those of its fill. */
  snapshotOf(name: string): Storage | undefined {
    return this.#snapshots.get(name);
  }

  /** For the length of `work`, these snapshots count as the buffers' starting contents. They are then released. */
  replacedBy<T>(snapshots: Map<string, Storage>, work: () => T): T {
    const own = this.#snapshots;
    this.#snapshots = new Map([...own, ...snapshots]);
    try {
      return work();
    } finally {
      this.#snapshots = own;
      this.#context.queue.finish();
      for (const snapshot of snapshots.values()) snapshot.release();
    }
  }

  release(): void {
    for (const snapshot of this.#snapshots.values()) snapshot.release();
  }
}
