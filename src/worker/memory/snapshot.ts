import { sizeOf } from '../../core/protocol/element.js';
import type { FillContext } from '../fills/context.js';
import { copyCommand } from './copy.js';
import { allocate, type Storage } from './storage.js';

/** A copy of a buffer as it is now, beside it. Of a plain buffer it can be just the first `most` bytes. */
export function snapshotOf(name: string, { session, queue, memory }: FillContext, most = Infinity): Storage {
  const { plan, storage } = memory.get(name);
  const copy = allocate(session.context, queue, {
    ...plan,
    length: plan.image ? plan.length : Math.min(plan.length, Math.floor(most / sizeOf(plan.type))),
    image: undefined,
    access: 'read-write',
    memory: plan.memory === 'pinned' ? 'host' : plan.memory,
  });
  queue.perform(copyCommand(queue, storage, copy));
  return copy;
}
