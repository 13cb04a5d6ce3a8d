// What a case's buffers hold before `run`: their fills, as `setup` leaves them.

import type { PagedContents } from '../../expression/scope.js';
import { componentsOf } from '../../protocol/element.js';
import { sourcesOf } from '../../protocol/fills.js';
import { type Usage, usageOf } from '../../protocol/steps/index.js';
import type { FillContext } from '../fills/context.js';
import { contentsName, fillBuffer, writerFor } from '../fills/index.js';
import type { Allocation } from './allocations.js';
import { copyCommand } from './copy.js';
import { paged, storedContents } from './paging.js';
import { allocate, type Storage } from './storage.js';

export class StartingContents {
  readonly #context: FillContext;
  readonly #setup: Usage;
  readonly #later: Usage;
  /** Copies, of the buffers for which filling again would give other contents or take too long. */
  readonly #snapshots = new Map<string, Storage>();

  constructor(context: FillContext) {
    const { setup, reference, run, after } = context.job;
    this.#context = context;
    this.#setup = usageOf(setup);
    this.#later = usageOf(reference, run, after);
  }

  /**
   * Fills every buffer, which also touches each page before anything is timed. With `reuse`, a pooled buffer
   * that already holds its fill is left alone. A checked run never reuses: an earlier kernel may have
   * written to a buffer that it should only have read.
   */
  fill(reuse: boolean): void {
    for (const allocation of this.#context.memory.all()) {
      const { holds, plan } = allocation;
      if (!reuse || holds === undefined || holds !== this.lastingName(allocation))
        fillBuffer(plan.fill, allocation, this.#context);
    }
  }

  /**
   * A name for a buffer's contents, if another round can use them as this one leaves them. That is so for an
   * input that nothing writes, and for an output that no kernel reads.
   */
  lastingName(allocation: Allocation): string | undefined {
    const { name, access, fill } = allocation.plan;
    if (this.#setup.writes.has(name) || this.#later.replaces.has(name)) return undefined;
    if (access === 'write' && fill.kind === 'poison') return 'output';
    return access === 'read' ? contentsName(fill, allocation, this.#context) : undefined;
  }

  /** Takes the present contents of these buffers as their starting ones. */
  remember(names: Iterable<string>): void {
    const { memory, session, queue } = this.#context;
    for (const name of names) {
      const { plan, storage } = memory.get(name);
      const refillable = !this.#setup.writes.has(name) && sourcesOf(plan.fill).length === 0;
      if (this.#snapshots.has(name) || (refillable && !plan.reset)) continue;
      const place = plan.memory === 'pinned' ? 'host' : plan.memory;
      const snapshot = allocate(
        session.context,
        queue,
        { ...plan, image: undefined, access: 'read-write', memory: place },
        0,
      );
      this.#snapshots.set(name, snapshot);
      queue.perform(copyCommand(queue, storage, snapshot));
    }
  }

  /** Returns buffers to their starting contents. They must have been passed to `remember`. */
  restore(names: Iterable<string>): void {
    const { memory, queue } = this.#context;
    for (const name of names) {
      const [allocation, snapshot] = [memory.get(name), this.#snapshots.get(name)];
      if (snapshot) copyCommand(queue, snapshot, allocation.storage)();
      else fillBuffer(allocation.plan.fill, allocation, this.#context);
    }
    queue.finish();
  }

  /** The copy of a buffer's starting contents, if there is one. */
  snapshotOf(name: string): Storage | undefined {
    return this.#snapshots.get(name);
  }

  /** A buffer's starting contents, for a check. It must have been passed to `remember`. */
  contents(name: string): PagedContents {
    const { memory, queue } = this.#context;
    const [allocation, snapshot] = [memory.get(name), this.#snapshots.get(name)];
    const { plan } = allocation;
    if (snapshot) return storedContents(queue, snapshot, plan.type);
    return paged(plan.type, componentsOf(plan), writerFor(plan.fill, allocation, this.#context));
  }

  release(): void {
    for (const snapshot of this.#snapshots.values()) snapshot.release();
  }
}
