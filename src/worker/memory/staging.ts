// The framework's kernels reach only buffers, and those in whole vectors. So images, host memory and some views pass through one.

import type { Resource } from '../opencl/context.js';
import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';
import { boxes, type Storage } from './storage.js';

/** The most bytes of a part of a buffer, which keeps a kernel's counts within 32 bits. */
const LARGEST_PART = 2 ** 30;
const WIDEST_VECTOR = 64;
const STAGING = 2 ** 25;

/** A part of a storage that begins at `offset`, as it stands in `buffer` from `at` on. All are in bytes. */
export interface Part {
  buffer: Resource;
  at: number;
  offset: number;
  bytes: number;
}

function carry(queue: Queue, storage: Storage, direction: 'read' | 'write', part: Part): void {
  const { buffer, offset, bytes } = part;
  if (storage.kind === 'host')
    queue[direction === 'read' ? 'write' : 'read'](buffer, 0, bytes, storage.pointer + BigInt(offset))();
  if (storage.kind === 'buffer' && direction === 'read')
    queue.copy(storage.whole, buffer, bytes, 0, storage.front + offset)();
  if (storage.kind === 'buffer' && direction === 'write')
    queue.copy(buffer, storage.whole, bytes, storage.front + offset)();
  if (storage.kind !== 'image') return;
  const { resource, extent, pixel } = storage;
  for (const [box, done] of boxes(extent, offset / pixel, bytes / pixel)) {
    if (direction === 'read') queue.copyImageToBuffer(resource, buffer, box, done * pixel)();
    else queue.copyBufferToImage(buffer, resource, box, done * pixel)();
  }
}

/** Has `enqueue` read or write the first `total` bytes of any storage on the device, a part at a time. */
export function inParts(
  { session, queue }: { session: Session; queue: Queue },
  storage: Storage,
  direction: 'read' | 'write',
  total: number,
  enqueue: (part: Part) => void,
): void {
  const inPlace = storage.kind === 'buffer' && storage.front % WIDEST_VECTOR === 0;
  const step = inPlace ? LARGEST_PART : STAGING;
  for (let offset = 0; offset < total; offset += step) {
    const bytes = Math.min(step, total - offset);
    const part = inPlace
      ? { buffer: storage.whole, at: storage.front + offset, offset, bytes }
      : { buffer: session.ownBuffer('staging', STAGING), at: 0, offset, bytes };
    if (!inPlace && direction === 'read') carry(queue, storage, direction, part);
    enqueue(part);
    if (!inPlace && direction === 'write') carry(queue, storage, direction, part);
  }
}
