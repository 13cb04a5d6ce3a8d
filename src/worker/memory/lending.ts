// A case's buffers as plain data, so that any thread can read them, or write a part of one.

import { componentsOf } from '../../core/protocol/element.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { FillContext, HostContext } from '../fills/context.js';
import type { Resource } from '../opencl/context.js';
import type { Queue } from '../opencl/queue.js';
import type { Allocation } from './allocations.js';
import { Mirror } from './mirror.js';
import { offsetIn, type Storage } from './storage.js';

/** Below this, one read is quicker than a map and an unmap. */
const SMALLEST_MAPPED = 2 ** 22;

export interface Loan extends Pick<HostContext, 'job' | 'request' | 'derived'> {
  device: DeviceFacts;
  allocations: Map<string, Allocation>;
  /** Copies of starting contents, by buffer. */
  snapshots: Map<string, Storage>;
  /** By buffer, with `old ` before the name for its starting contents. */
  mirrors: Map<string, Mirror['pointers']>;
}

export interface Access {
  name: string;
  /** Whether it is the buffer's starting contents that are read. */
  old?: boolean;
  writes?: boolean;
}

/** Without its functions, which cannot be sent to a thread. A borrower releases nothing. */
function borrowed(storage: Storage): Storage {
  const plain = ({ handle }: Resource): unknown => ({ handle });
  return {
    ...storage,
    release: undefined,
    ...('resource' in storage && { resource: plain(storage.resource) }),
    ...('whole' in storage && { whole: plain(storage.whole) }),
  } as unknown as Storage;
}

/**
 * Lends these buffers for the length of `work`, during which no command may touch them. A CPU device's are
 * mapped, and read where they lie.
 */
export function lend<T>(context: FillContext, accesses: Access[], work: (loan: Loan) => T): T {
  const { session, job, request, queue, memory } = context;
  const releases: (() => void)[] = [];
  const reach = (storage: Storage, writes?: boolean): Storage => {
    const { bytes } = storage;
    if (session.facts.type !== 'cpu' || storage.kind !== 'buffer' || bytes < SMALLEST_MAPPED)
      return borrowed(storage);
    const { pointer, unmap } = queue.map(
      storage.resource,
      bytes,
      writes ? 'overwrite' : 'read',
      offsetIn(storage),
    );
    releases.push(() => queue.perform(unmap));
    return { kind: 'host', pointer, bytes } as Storage;
  };
  const loan: Loan = {
    job: { constants: job.constants, structs: job.structs, buffers: job.buffers },
    derived: context.derived ?? new Map(),
    request: { seed: request.seed },
    device: session.facts,
    allocations: new Map(),
    snapshots: new Map(),
    mirrors: new Map(),
  };
  try {
    for (const { name, old, writes } of accesses) {
      const key = old ? `old ${name}` : name;
      if (loan.mirrors.has(key)) continue;
      const { plan, ordinal, storage } = memory.get(name);
      const mirror = Mirror.ofComponents(componentsOf(plan));
      releases.push(() => mirror.release());
      loan.mirrors.set(key, mirror.pointers);
      const snapshot = old && context.start?.snapshotOf(name);
      if (snapshot) loan.snapshots.set(name, reach(snapshot));
      if (!old || !loan.allocations.has(name))
        loan.allocations.set(name, {
          plan,
          ordinal,
          storage: old ? borrowed(storage) : reach(storage, writes),
        });
    }
    return work(loan);
  } finally {
    for (const release of releases) release();
  }
}

/** A loan as the thread that has this queue uses it. */
export function borrow(
  { job, request, derived, device, allocations, snapshots, mirrors }: Loan,
  queue: Queue,
): HostContext {
  return {
    job,
    request,
    derived,
    queue,
    session: { facts: device },
    memory: { get: (name) => allocations.get(name) as Allocation },
    start: { snapshotOf: (name) => snapshots.get(name) },
    mirrorOf: (name, old) => new Mirror(mirrors.get(old ? `old ${name}` : name) as Mirror['pointers']),
  };
}
