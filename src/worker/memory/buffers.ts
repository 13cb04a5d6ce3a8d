import { bufferValue } from '../../expression/buffer.js';
import { type BufferValue, type PagedContents, Scope } from '../../expression/scope.js';
import type { Command, Queue } from '../../opencl/queue.js';

import type { BufferPlan, Job } from '../../protocol/job.js';
import type { RoundRequest } from '../../protocol/messages.js';
import { CaseFailure } from '../case-failure.js';
import { type DefiniteFill, poison, writerFor } from '../fills/index.js';
import { keyOf } from '../fills/random-data.js';
import { fillOnDevice, SMALLEST_ON_DEVICE } from '../fills/random-kernel.js';
import type { Session } from '../session.js';
import { buffersInUse, changedBy, overwrittenBy } from '../validation/footprint.js';
import { constantFillCommand, copyCommand } from './copy.js';
import { guardFor, overrun, readGuard, writeGuard } from './guard.js';
import { filler, mappedContents, paged, storedContents } from './paging.js';
import { allocate, bytesOf, type Storage } from './storage.js';

interface Slot {
  plan: BufferPlan;
  /** Its place among the benchmark's buffers. */
  ordinal: number;
  storage: Storage;
  /** The starting contents, where filling again would not give them or would be too slow. */
  snapshot?: Storage;
  guarded: boolean;
}

function poolKey(plan: BufferPlan): string {
  const { name, memory, access, image, type } = plan;
  return JSON.stringify([name, memory, access, image && [image, type], bytesOf(plan)]);
}

/** The buffers of one visit to a case. */
export class Buffers {
  readonly queue: Queue;
  /** Counts reallocations, after which commands must be made anew. */
  generation = 0;
  readonly #session: Session;
  readonly #job: Job;
  readonly #visit: RoundRequest;
  readonly #slots = new Map<string, Slot>();

  constructor(session: Session, job: Job, visit: RoundRequest) {
    this.#session = session;
    this.#job = job;
    this.#visit = visit;
    this.queue = session.queues[job.timer];
  }

  #slot(name: string): Slot {
    return this.#slots.get(name) as Slot;
  }

  plan(name: string): BufferPlan {
    return this.#slot(name).plan;
  }

  storage(name: string): Storage {
    return this.#slot(name).storage;
  }

  /** Allocates and fills the buffers, which also touches each page before anything is timed. */
  create(): void {
    const plans = buffersInUse(this.#job, this.#visit.validate);
    const pooled = this.#session.pool.take(plans.map(poolKey));
    for (const plan of plans) {
      const { storage } = pooled.get(poolKey(plan)) ?? { storage: this.#allocate(plan) };
      this.#slots.set(plan.name, { plan, ordinal: this.#job.buffers.indexOf(plan), storage, guarded: false });
    }
    for (const slot of this.#slots.values()) {
      const holds = pooled.get(poolKey(slot.plan))?.holds;
      // A validation takes nothing on trust.
      if (this.#visit.validate || holds === undefined || holds !== this.#lasting(slot.plan))
        this.#fill(slot, this.#startingFill(slot));
      this.#guard(slot);
    }
    this.queue.finish();
  }

  #allocate(plan: BufferPlan): Storage {
    return allocate(
      this.#session.context,
      this.queue,
      plan,
      this.#visit.bare ? 0 : guardFor(bytesOf(plan), this.#session.facts),
    );
  }

  #guard(slot: Slot): void {
    writeGuard(this.queue, slot.storage, slot.ordinal);
    slot.guarded = true;
  }

  #drawsOnDevice(plan: BufferPlan): boolean {
    const plain = plan.fill.kind === 'random' && !plan.fill.range && plan.type.width !== 3;
    return plain && !this.#visit.bare && bytesOf(plan) >= SMALLEST_ON_DEVICE;
  }

  /** Describes starting contents that a later round would find unchanged, or that no kernel reads. */
  #lasting({ name, access, fill, type }: BufferPlan): string | undefined {
    const { setup, reference, run, after, seed } = this.#job;
    if (changedBy(setup).has(name) || overwrittenBy([...reference, ...run, ...after]).has(name))
      return undefined;
    if (access === 'write' && fill.kind === 'poison') return 'output';
    return access === 'read' && fill.kind === 'random'
      ? `${seed} ${type.scalar} ${type.width === 3} ${fill.range}`
      : undefined;
  }

  #startingFill({ plan, ordinal }: Slot): DefiniteFill {
    return plan.fill.kind === 'poison' ? poison(plan.type.scalar, ordinal) : plan.fill;
  }

  #fill({ plan, storage }: Slot, fill: DefiniteFill): void {
    if (fill.kind === 'random' && storage.kind === 'buffer' && this.#drawsOnDevice(plan))
      fillOnDevice(this.#session, this.queue, storage, plan.type.scalar, keyOf(this.#job.seed, plan.name));
    // An image is filled by colour, which keeps a float but not every pattern of a normalized integer.
    else if (storage.kind === 'image' && plan.type.scalar !== 'float')
      filler(this.queue, storage, plan.type, writerFor(fill, plan, this.#job.seed, this.#scope()))();
    else this.fillCommand(plan.name, fill)();
  }

  fillCommand(name: string, fill: DefiniteFill): Command {
    const { plan, storage } = this.#slot(name);
    const [value, second] = fill.kind === 'list' ? fill.values : [];
    if (storage.kind !== 'host' && value !== undefined && second === undefined)
      return constantFillCommand(this.queue, storage, plan, value);
    const sources: PagedContents[] = [];
    const write = filler(
      this.queue,
      storage,
      plan.type,
      writerFor(fill, plan, this.#job.seed, this.#scope(sources)),
    );
    return () => {
      this.queue.finish();
      for (const source of sources) source.forget?.();
      write();
    };
  }

  /** Takes the present contents of these buffers as their starting ones. */
  remember(names: Iterable<string>): void {
    const changed = changedBy(this.#job.setup);
    for (const slot of [...names].map((name) => this.#slot(name))) {
      const { name, fill, reset, memory } = slot.plan;
      if (
        slot.snapshot ||
        !(reset || changed.has(name) || (fill.kind === 'formula' && fill.reads.length > 0))
      )
        continue;
      const twin = {
        ...slot.plan,
        image: undefined,
        access: 'read-write',
        memory: memory === 'pinned' ? 'host' : memory,
      } as const;
      slot.snapshot = allocate(this.#session.context, this.queue, twin, 0);
      this.queue.perform(copyCommand(this.queue, slot.storage, slot.snapshot));
    }
  }

  /** Returns buffers to their starting contents. They must have been passed to `remember`. */
  restore(names: Iterable<string>): void {
    for (const name of names) {
      const slot = this.#slot(name);
      if (slot.snapshot) copyCommand(this.queue, slot.snapshot, slot.storage)();
      else this.#fill(slot, this.#startingFill(slot));
    }
    this.queue.finish();
  }

  /** When `checked`, the new memory is poisoned and guarded, which a timed run cannot afford. */
  reallocate(name: string, checked: boolean): void {
    const slot = this.#slot(name);
    if (checked) this.refuseOverruns();
    if (slot.storage.kind === 'host') this.queue.finish();
    slot.storage.release();
    this.#slots.delete(name);
    Object.assign(slot, { storage: this.#allocate(slot.plan), guarded: false });
    this.#slots.set(name, slot);
    this.generation++;
    if (!checked) return;
    this.#fill(slot, poison(slot.plan.type.scalar, slot.ordinal));
    this.#guard(slot);
  }

  refuseOverruns(): void {
    const slots = [...this.#slots.values()].filter(({ guarded }) => guarded);
    for (const { storage, ordinal } of slots) readGuard(this.queue, storage, ordinal);
    this.queue.finish();
    for (const { plan, storage, ordinal } of slots) {
      const reach = overrun(storage, ordinal);
      if (reach === 0) continue;
      const message = `a kernel wrote past the end of \`${plan.name}\`: up to ${reach} bytes after its ${storage.bytes}`;
      throw new CaseFailure({ status: 'invalid', message, tainted: true });
    }
  }

  contents({ name, old }: Pick<BufferValue, 'name' | 'old'>): PagedContents {
    const slot = this.#slot(name);
    const { plan, storage, snapshot } = slot;
    const stored = old ? snapshot : storage;
    if (stored) return storedContents(this.queue, stored, plan.type);
    return paged(
      plan.type,
      plan.length * plan.type.width,
      writerFor(this.#startingFill(slot), plan, this.#job.seed, this.#scope()),
    );
  }

  /** Gives one check its scope. No command may touch a buffer until it returns. */
  inspect<T>(check: (scope: Scope) => T): T {
    const sources: PagedContents[] = [];
    const open = (buffer: BufferValue): PagedContents => {
      const { storage, snapshot } = this.#slot(buffer.name);
      const stored = this.#session.facts.type === 'cpu' && (buffer.old ? snapshot : storage);
      return (stored && mappedContents(this.queue, stored, buffer.type)) || this.contents(buffer);
    };
    try {
      return check(this.#scope(sources, open));
    } finally {
      for (const source of sources) source.release?.();
    }
  }

  /** For one fill or check. The contents that it reads are added to `sources`. */
  #scope(sources: PagedContents[] = [], open = (buffer: BufferValue) => this.contents(buffer)): Scope {
    const opened = new Map<string, PagedContents>();
    const contents = (buffer: BufferValue): PagedContents => {
      const key = `${buffer.old} ${buffer.name}`;
      const source = opened.get(key) ?? open(buffer);
      if (!opened.has(key)) sources.push(source);
      opened.set(key, source);
      return source;
    };
    const scope = new Scope({ device: this.#session.facts, contents }).defineValues(this.#job.constants);
    for (const plan of this.#job.buffers) scope.define(plan.name, bufferValue(plan));
    return scope;
  }

  /** `intact` says that the case went well, so that its read-only buffers still hold their fills. */
  close(intact: boolean): void {
    this.queue.finish();
    for (const { plan, storage, snapshot } of this.#slots.values()) {
      snapshot?.release();
      this.#session.pool.keep(poolKey(plan), { storage, holds: intact ? this.#lasting(plan) : undefined });
    }
  }
}
