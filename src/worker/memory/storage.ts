// Where a buffer's bytes are: in a device buffer, in an image, or on the host.

import { bytesOf, sizeOf } from '../../core/protocol/element.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import type { Pointer } from '../opencl/api.js';
import type { Context, Resource } from '../opencl/context.js';
import { allocateHost, copyHost } from '../opencl/host-memory.js';
import type { Box, HostSide, Queue } from '../opencl/queue.js';

/** The bytes before and after a device buffer's contents. */
export interface Margins {
  front: number;
  back: number;
}

export interface DeviceBuffer extends Margins {
  kind: 'buffer';
  /** What the suite's kernels get. It begins with the contents, and has the suite's `access`. Of a view, it is `whole`. */
  resource: Resource;
  /** Of a view: where its contents begin in `resource`. */
  offset?: number;
  /** The same memory from the front margin on, which the framework's own kernels may read and write. */
  whole: Resource;
}

export type Storage = { bytes: number; release(): void } & (
  | DeviceBuffer
  | { kind: 'image'; resource: Resource; extent: [number, number, number]; pixel: number }
  | { kind: 'host'; pointer: Pointer }
);

export type OnDevice = Storage & { kind: 'buffer' | 'image' };

export interface Allocation {
  plan: BufferPlan;
  /** Its place among the benchmark's buffers. */
  ordinal: number;
  storage: Storage;
  /** The name of the contents that an earlier case left in it, where they are known. */
  holds?: string;
  /** Whether an earlier case had it, so that its pages have been touched. */
  reused?: boolean;
  /** Whether it lacks the margins that the next case would expect. */
  plain?: boolean;
}

/** Without `margins`, a device buffer is a plain one, and no sub-buffer. */
export function allocate(context: Context, queue: Queue, plan: BufferPlan, margins?: Margins): Storage {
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
  if (!image && !margins) {
    const resource = context.createBuffer(bytes, placement);
    return { kind: 'buffer', bytes, resource, whole: resource, front: 0, back: 0, release: resource.release };
  }
  if (!image) {
    const { front, back } = margins as Margins;
    const whole = context.createBuffer(front + bytes + back, { ...placement, access: 'read-write' });
    const resource = context.createSubBuffer(whole, front, bytes + back, access);
    const release = (): void => {
      resource.release();
      whole.release();
    };
    return { kind: 'buffer', bytes, resource, whole, front, back, release };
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

/** A view's bytes, which stay its root's. They need no alignment, since they are no sub-buffer. */
export function windowOn({ whole, front }: DeviceBuffer, start: number, bytes: number): Storage {
  const offset = front + start;
  return { kind: 'buffer', bytes, resource: whole, offset, whole, front: offset, back: 0, release: () => {} };
}

export function offsetIn(storage: Storage): number {
  return (storage.kind === 'buffer' && storage.offset) || 0;
}

/** Covers a run of pixels, row by row, with few boxes. Each comes with its offset into the run. */
export function* boxes(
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

/** The size of a queue's `staging`: a page of the widest components. */
export const STAGED_BYTES = 2 ** 21;

function transferDirectly(
  queue: Queue,
  storage: OnDevice,
  direction: 'read' | 'write',
  offset: number,
  bytes: number,
  hostSide: (offset: number) => HostSide,
): void {
  if (storage.kind === 'buffer')
    queue[direction](storage.resource, offsetIn(storage) + offset, bytes, hostSide(0))();
  else {
    for (const [box, done] of boxes(storage.extent, offset / storage.pixel, bytes / storage.pixel))
      queue[`${direction}Image`](storage.resource, box, hostSide(done * storage.pixel))();
  }
  queue.finish();
}

/** Moves whole elements between a storage and the host, and waits for them. */
export function transfer(
  queue: Queue,
  storage: Storage,
  direction: 'read' | 'write',
  offset: number,
  view: ArrayBufferView,
): void {
  const { buffer, byteOffset, byteLength: bytes } = view;
  const { staging } = queue;
  if (storage.kind === 'host') {
    const pointer = storage.pointer + BigInt(offset);
    if (direction === 'read') copyHost(view, pointer, bytes);
    else copyHost(pointer, view, bytes);
  } else if (staging && bytes <= STAGED_BYTES) {
    if (direction === 'write') copyHost(staging, view, bytes);
    transferDirectly(queue, storage, direction, offset, bytes, (at) => staging + BigInt(at));
    if (direction === 'read') copyHost(view, staging, bytes);
  } else {
    transferDirectly(
      queue,
      storage,
      direction,
      offset,
      bytes,
      (at) => new Uint8Array(buffer, byteOffset + at),
    );
  }
}
