// Where a buffer's bytes are: in a device buffer, in an image, or on the host.

import type { Pointer } from '../../opencl/api.js';
import type { Context, Resource } from '../../opencl/context.js';
import { allocateHost, copyHost } from '../../opencl/host-memory.js';
import type { Box, Queue } from '../../opencl/queue.js';
import { bytesOf, sizeOf } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';

export type Storage = { bytes: number; release(): void } & (
  | { kind: 'buffer'; resource: Resource; guard: number }
  | { kind: 'image'; resource: Resource; extent: [number, number, number]; pixel: number }
  | { kind: 'host'; pointer: Pointer }
);

export type OnDevice = Storage & { kind: 'buffer' | 'image' };

/** `guard` is room after a device buffer's contents. */
export function allocate(context: Context, queue: Queue, plan: BufferPlan, guard: number): Storage {
  const bytes = bytesOf(plan);
  const { access, memory, image, type } = plan;
  if (memory === 'host') return { kind: 'host', bytes, ...allocateHost(bytes) };
  if (memory === 'pinned') {
    const backing = context.createBuffer(bytes, { access: 'read-write', inHost: true });
    const { pointer, unmap } = queue.map(backing, bytes, 'both');
    const release = (): void => {
      queue.perform(unmap);
      backing.release();
    };
    return { kind: 'host', bytes, pointer, release };
  }
  const placement = { access, inHost: memory === 'shared' };
  if (!image) {
    const resource = context.createBuffer(bytes + guard, placement);
    return { kind: 'buffer', bytes, resource, guard, release: resource.release };
  }
  const resource = context.createImage({ type, ...image }, placement);
  const [width = 1, height = 1, depth = 1] = image.shape;
  return {
    kind: 'image',
    bytes,
    resource,
    extent: [width, height, depth],
    pixel: sizeOf(type),
    release: resource.release,
  };
}

/** Covers a run of pixels, row by row, with few boxes. Each comes with its offset into the run. */
function* boxes(
  [width, height]: [number, number, number],
  first: number,
  count: number,
): Generator<[Box, number]> {
  for (let done = 0; done < count; ) {
    const row = Math.floor((first + done) / width);
    const origin = [(first + done) % width, row % height, Math.floor(row / height)] as const;
    const across = Math.min(width - origin[0], count - done);
    const down = across < width ? 1 : Math.min(height - origin[1], Math.floor((count - done) / width));
    yield [{ origin: [...origin], size: [across, down, 1] }, done];
    done += across * down;
  }
}

/** Moves whole elements between a storage and the host, and waits for them. */
export function transfer(
  queue: Queue,
  storage: Storage,
  direction: 'read' | 'write',
  offset: number,
  view: ArrayBufferView,
): void {
  if (storage.kind === 'host') {
    const pointer = storage.pointer + BigInt(offset);
    if (direction === 'read') copyHost(view, pointer, view.byteLength);
    else copyHost(pointer, view, view.byteLength);
  } else if (storage.kind === 'buffer') {
    queue.perform(queue[direction](storage.resource, offset, view.byteLength, view));
  } else {
    for (const [box, done] of boxes(
      storage.extent,
      offset / storage.pixel,
      view.byteLength / storage.pixel,
    )) {
      const part = new Uint8Array(view.buffer, view.byteOffset + done * storage.pixel);
      queue.perform(queue[`${direction}Image`](storage.resource, box, part));
    }
  }
}
