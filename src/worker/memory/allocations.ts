import { bytesOf } from '../../core/protocol/element.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';
import { marginsFor } from './guard.js';
import { type Allocation, allocate, type Storage } from './storage.js';

export type { Allocation };

export function poolKey(plan: BufferPlan): string {
  const { memory, access, image, type, global } = plan;
  return JSON.stringify([memory, access, global, image && [image, type], bytesOf(plan)]);
}

/** The memory of one case's buffers. It comes from the session's pool where it can, and goes back there. */
export class Allocations {
  /** Counts reallocations, after which commands must be made anew. */
  generation = 0;
  readonly #session: Session;
  readonly #queue: Queue;
  readonly #declared: BufferPlan[];
  readonly #withGuards: boolean;
  readonly #byName = new Map<string, Allocation>();

  /** `declared` is all of the benchmark's buffers. None is allocated yet. */
  constructor(session: Session, queue: Queue, declared: BufferPlan[], withGuards: boolean) {
    this.#session = session;
    this.#queue = queue;
    this.#declared = declared;
    this.#withGuards = withGuards;
  }

  #allocate(plan: BufferPlan): Storage {
    const { context, facts } = this.#session;
    return allocate(
      context,
      this.#queue,
      plan,
      this.#withGuards ? marginsFor(plan, this.#declared.length, facts) : undefined,
    );
  }

  acquire(plans: BufferPlan[]): void {
    const pooled = this.#session.pool.take(
      plans.map((plan) => ({ key: poolKey(plan), name: plan.name, bytes: bytesOf(plan) })),
    );
    for (const [place, plan] of plans.entries()) {
      const { storage, holds } = pooled[place] ?? { storage: this.#allocate(plan) };
      this.#byName.set(plan.name, {
        plan,
        ordinal: this.#declared.indexOf(plan),
        storage,
        holds,
        reused: pooled[place] !== undefined,
      });
    }
  }

  get(name: string): Allocation {
    return this.#byName.get(name) as Allocation;
  }

  /** In the order declared. */
  all(): Allocation[] {
    return [...this.#byName.values()].sort((a, b) => a.ordinal - b.ordinal);
  }

  /**
   * The new memory has undefined contents. A `plain` buffer has no margins, and so is no sub-buffer. NVIDIA's
   * driver takes about a second for each GiB to release a sub-buffer whose parent no command has used.
   */
  reallocate(name: string, plain: boolean): Allocation {
    const { plan, ordinal, storage } = this.get(name);
    if (storage.kind === 'host') this.#queue.finish();
    storage.release();
    // If the new allocation fails, the released one must not go back to the pool.
    this.#byName.delete(name);
    // The framework's own kernels fill and hash a buffer whatever its `access`.
    const access = plan.image ? plan.access : 'read-write';
    const fresh = plain
      ? allocate(this.#session.context, this.#queue, { ...plan, access })
      : this.#allocate(plan);
    this.#byName.set(name, { plan, ordinal, storage: fresh, plain });
    this.generation++;
    return this.get(name);
  }

  /** `holds` names what a buffer is now known to hold, so that the next case need not fill it again. */
  release(holds: (allocation: Allocation) => string | undefined): void {
    this.#queue.finish();
    for (const each of this.#byName.values()) {
      const { plan, storage } = each;
      if (each.plain) storage.release();
      else this.#session.pool.keep({ key: poolKey(plan), name: plan.name, storage, holds: holds(each) });
    }
  }
}
