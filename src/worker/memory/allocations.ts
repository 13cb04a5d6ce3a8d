import type { Queue } from '../../opencl/queue.js';
import { bytesOf } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';
import type { Session } from '../session.js';
import { marginsFor } from './guard.js';
import { allocate, type Storage } from './storage.js';

export interface Allocation {
  plan: BufferPlan;
  /** Its place among the benchmark's buffers. */
  ordinal: number;
  storage: Storage;
  /** The name of the contents that an earlier case left in it, where they are known. */
  holds?: string;
  /** Whether an earlier case had it, so that its pages have been touched. */
  reused?: boolean;
}

export function poolKey(plan: BufferPlan): string {
  const { memory, access, image, type } = plan;
  return JSON.stringify([memory, access, image && [image, type], bytesOf(plan)]);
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

  /** The new memory has undefined contents. */
  reallocate(name: string): Allocation {
    const { plan, ordinal, storage } = this.get(name);
    if (storage.kind === 'host') this.#queue.finish();
    storage.release();
    // If the new allocation fails, the released one must not go back to the pool.
    this.#byName.delete(name);
    this.#byName.set(name, { plan, ordinal, storage: this.#allocate(plan) });
    this.generation++;
    return this.get(name);
  }

  /** `holds` names what a buffer is now known to hold, so that the next case need not fill it again. */
  release(holds: (allocation: Allocation) => string | undefined): void {
    this.#queue.finish();
    for (const each of this.#byName.values()) {
      const { plan, storage } = each;
      this.#session.pool.keep({ key: poolKey(plan), name: plan.name, storage, holds: holds(each) });
    }
  }
}
