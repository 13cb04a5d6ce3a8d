// Copies and constant fills, by whichever command the two ends call for.

import type { Page } from '../../core/expression/scope.js';
import { SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Scalar } from '../../core/protocol/expression.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import type { Pointer } from '../opencl/api.js';
import { copyHost } from '../opencl/host-memory.js';
import type { Command, Mapping, Queue } from '../opencl/queue.js';
import { pack, pageOf } from './pages.js';
import { type OnDevice, offsetIn, type Storage } from './storage.js';

const ORIGIN = [0, 0, 0];

/** An image is copied from and to the `whole` of a buffer, since PoCL 3 crashes where that end is a sub-buffer. */
export function copyCommand(queue: Queue, from: Storage, to: Storage): Command {
  if (from.kind === 'host') {
    if (to.kind === 'buffer') return queue.write(to.resource, offsetIn(to), to.bytes, from.pointer);
    if (to.kind === 'image')
      return queue.writeImage(to.resource, { origin: ORIGIN, size: to.extent }, from.pointer);
    return () => {
      queue.finish();
      copyHost(to.pointer, from.pointer, to.bytes);
    };
  }
  if (from.kind === 'buffer') {
    if (to.kind === 'host') return queue.read(from.resource, offsetIn(from), to.bytes, to.pointer);
    if (to.kind === 'image')
      return queue.copyBufferToImage(
        from.whole,
        to.resource,
        { origin: ORIGIN, size: to.extent },
        from.front,
      );
    return queue.copy(from.resource, to.resource, to.bytes, offsetIn(to), offsetIn(from));
  }
  if (to.kind === 'host')
    return queue.readImage(from.resource, { origin: ORIGIN, size: from.extent }, to.pointer);
  if (to.kind === 'image') return queue.copyImage(from.resource, to.resource, to.extent);
  return queue.copyImageToBuffer(from.resource, to.whole, { origin: ORIGIN, size: from.extent }, to.front);
}

function map(queue: Queue, storage: Storage, mode: 'read' | 'overwrite'): Mapping {
  if (storage.kind === 'host')
    return { pointer: storage.pointer, rowPitch: 0, slicePitch: 0, unmap: () => {} };
  return storage.kind === 'image'
    ? queue.mapImage(storage.resource, storage.extent, mode)
    : queue.map(storage.resource, storage.bytes, mode, offsetIn(storage));
}

/** Always moves the bytes: a map alone may move nothing, and would give a rate for no work. */
export function mappedCopyCommand(queue: Queue, from: Storage, to: Storage): Command {
  const image = [from, to].find((end) => end.kind === 'image');
  const [, height, depth] = image?.extent ?? [1, 1, 1];
  const rowBytes = to.bytes / (height * depth);
  const rowAt = ({ pointer, rowPitch, slicePitch }: Mapping, row: number): Pointer =>
    pointer +
    BigInt(rowPitch ? (row % height) * rowPitch + Math.floor(row / height) * slicePitch : row * rowBytes);
  return () => {
    const [source, target] = [map(queue, from, 'read'), map(queue, to, 'overwrite')];
    for (let row = 0; row < height * depth; row++) copyHost(rowAt(target, row), rowAt(source, row), rowBytes);
    source.unmap();
    target.unmap();
  };
}

/** Some drivers fill one pattern at a time, so the longest that divides the bytes and their offset is the quickest. */
export function patternOf(scalar: ScalarName, value: Page, bytes: number, offset = 0): Uint8Array {
  const size = [128, 64, 32, 16, 8, 4, 2, 1].find((each) => bytes % each === 0 && offset % each === 0) ?? 1;
  return Buffer.alloc(size, pack(value, scalar));
}

export function constantFillCommand(
  queue: Queue,
  to: OnDevice,
  { type, image }: BufferPlan,
  value: Scalar,
): Command {
  if (to.kind === 'buffer') {
    const pattern = patternOf(type.scalar, pageOf(type.scalar, [value]), to.bytes, offsetIn(to));
    return queue.fill(to.resource, pattern, to.bytes, offsetIn(to));
  }
  const info = SCALARS[type.scalar];
  const color = info.kind === 'float' || image?.normalized ? new Float32Array(4) : new Int32Array(4);
  return queue.fillImage(
    to.resource,
    to.extent,
    color.fill(Number(value) / (image?.normalized ? Number(info.max) : 1)),
  );
}
