// Bytes after each device buffer that show a small overrun. They lie after it, so its alignment stays,
// and they are written and read only outside the timed region.

import type { Queue } from '../../opencl/queue.js';
import type { DeviceFacts } from '../../stored/device.js';
import type { Storage } from './storage.js';

/** A whole work-group of 1024 floats too many. */
const GUARD_BYTES = 4096;

/** None where it would take a buffer that just fits over one of the device's limits. */
export function guardFor(bytes: number, { maxAlloc, constantMemory }: DeviceFacts): number {
  const room = [maxAlloc, constantMemory].filter((limit) => limit >= bytes).map((limit) => limit - bytes);
  return Math.min(GUARD_BYTES, ...room);
}

const patterns: Buffer[] = [];

/** Differs between buffers, so that copying one guard over another shows. As floats it is tiny, so that adding does. */
function pattern(ordinal: number, bytes: number): Buffer {
  patterns[ordinal] ??= Buffer.alloc(GUARD_BYTES, Uint8Array.of(1 + (ordinal % 255), 0xc3, 0x5a, 0x25));
  return patterns[ordinal].subarray(0, bytes);
}

export function writeGuard(queue: Queue, storage: Storage, ordinal: number): void {
  if (storage.kind !== 'buffer' || storage.guard === 0) return;
  queue.write(storage.resource, storage.bytes, storage.guard, pattern(ordinal, storage.guard))();
}

const readBack: Buffer[] = [];

/** Enqueues the read, so that one wait serves all of a case's guards. */
export function readGuard(queue: Queue, storage: Storage, ordinal: number): void {
  if (storage.kind !== 'buffer' || storage.guard === 0) return;
  readBack[ordinal] ??= Buffer.alloc(GUARD_BYTES);
  queue.read(storage.resource, storage.bytes, storage.guard, readBack[ordinal])();
}

/** How far past the end the last changed byte of a guard that was read lies; 0 where it is whole. */
export function overrun(storage: Storage, ordinal: number): number {
  if (storage.kind !== 'buffer' || storage.guard === 0) return 0;
  const [found, expected] = [
    (readBack[ordinal] as Buffer).subarray(0, storage.guard),
    pattern(ordinal, storage.guard),
  ];
  return found.equals(expected) ? 0 : found.findLastIndex((byte, at) => byte !== expected[at]) + 1;
}
