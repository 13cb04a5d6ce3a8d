import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';

// Drivers misreport their caches (an H100's 50 MB as 4 MiB), so the reported size only ever adds to this.
const LEAST_BYTES = 2 ** 28;
const TIMES_REPORTED = 4;
/** The buffer must leave the case its room. */
const SHARE_OF_MEMORY = 1 / 4;
const GRANULE = 2 ** 16;
const VECTOR_BYTES = 16;
/** Drivers keep a little of a group's local memory for themselves. */
const DRIVERS_LOCAL_BYTES = 256;

/** Returns a function that pushes everything else out of the device's caches. */
export function evictor(session: Session, queue: Queue): () => void {
  const { cacheSize, maxAlloc, globalMemory } = session.facts;
  const wanted = Math.min(
    Math.max(LEAST_BYTES, TIMES_REPORTED * cacheSize),
    maxAlloc,
    globalMemory * SHARE_OF_MEMORY,
  );
  const bytes = Math.floor(wanted / GRANULE) * GRANULE;
  const work = { global: [bytes / VECTOR_BYTES] };
  const [scatter, sweep] = [session.ownKernel('scatter'), session.ownKernel('sweep')];
  const buffer = session.ownBuffer('eviction', bytes, (fresh) => {
    scatter.setResource(0, fresh);
    queue.perform(queue.launch(scatter, work));
  });
  sweep.setResource(0, buffer);
  return () => queue.perform(queue.launch(sweep, work));
}

/** Has a CPU forget which way a kernel's branches went. It learns thousands of them, if the data stays the same. */
export function clearBranchPredictors(session: Session, queue: Queue): void {
  if (session.facts.type !== 'cpu') return;
  // Several groups for each core, so that every core gets one. Each writes a cache line of its own.
  const groups = 4 * session.facts.computeUnits;
  const kernel = session.ownKernel('mispredict');
  kernel.setResource(0, session.ownBuffer('branches', 64 * groups));
  queue.perform(queue.launch(kernel, { global: [groups], local: [1] }));
}

/** Overwrites the local memory of every compute unit, and touches no other. */
export function wipeLocalMemory(session: Session, queue: Queue): void {
  const { computeUnits, localMemory } = session.facts;
  const kernel = session.ownKernel('wipe');
  const group = session.ownGroup(kernel, 64);
  const bytes = localMemory - DRIVERS_LOCAL_BYTES;
  kernel.setLocal(0, bytes);
  kernel.setValue(1, Uint32Array.of(bytes / 4));
  queue.perform(queue.launch(kernel, { global: [16 * computeUnits * group], local: [group] }));
}
