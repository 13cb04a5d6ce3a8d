import { bytesOf } from '../../core/protocol/element.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import { ownersOf } from '../../core/protocol/views.js';
import type { Resource } from '../opencl/context.js';
import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';
import type { Arena } from './arena-gaps.js';
import { marginsFor } from './guard.js';
import { type Allocation, allocate, type DeviceBuffer, type Storage, windowOn } from './storage.js';
import { viewResource } from './view-resource.js';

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
  /** Arenas: the case fills and checks their views, and only guards the rest of their bytes. */
  readonly #arenas = new Map<string, Allocation>();
  readonly #viewResources = new Map<string, Resource>();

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

  acquire(wanted: BufferPlan[]): void {
    const plans = ownersOf(wanted, this.#declared);
    const pooled = this.#session.pool.take(
      plans.map((plan) => ({ key: poolKey(plan), name: plan.name, bytes: bytesOf(plan) })),
    );
    for (const [place, plan] of plans.entries()) {
      const { storage, holds } = pooled[place] ?? { storage: this.#allocate(plan) };
      (wanted.includes(plan) ? this.#byName : this.#arenas).set(plan.name, {
        plan,
        ordinal: this.#declared.indexOf(plan),
        storage,
        holds,
        reused: pooled[place] !== undefined,
      });
    }
    for (const plan of wanted) {
      if (!plan.view) continue;
      const storage = windowOn(this.memoryOf(plan.view.root), plan.view.offset, bytesOf(plan));
      this.#byName.set(plan.name, { plan, ordinal: this.#declared.indexOf(plan), storage });
    }
  }

  /** Of a buffer that is no view. */
  memoryOf(name: string): Storage & DeviceBuffer {
    return (this.#arenas.get(name) ?? this.get(name)).storage as Storage & DeviceBuffer;
  }

  /** What a kernel is given for a buffer. */
  resourceOf(name: string): Resource {
    const plan = this.#declared.find((each) => each.name === name) as BufferPlan;
    if (!plan.view) return this.memoryOf(name).resource;
    const resource =
      this.#viewResources.get(name) ??
      viewResource(plan, plan.view, this.memoryOf(plan.view.root), this.#session);
    this.#viewResources.set(name, resource);
    return resource;
  }

  arenas(): Arena[] {
    return [...this.#arenas.keys()].map((name) => ({
      name,
      storage: this.memoryOf(name),
      views: this.all().filter(({ plan }) => plan.view?.root === name),
    }));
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
    for (const resource of this.#viewResources.values()) resource.release();
    for (const { plan, storage } of this.#arenas.values())
      this.#session.pool.keep({ key: poolKey(plan), name: plan.name, storage });
    for (const each of this.#byName.values()) {
      const { plan, storage } = each;
      if (each.plain || plan.view) storage.release();
      else this.#session.pool.keep({ key: poolKey(plan), name: plan.name, storage, holds: holds(each) });
    }
  }
}
