// Bytes after each device buffer that show a small overrun. They lie after it, so its alignment stays,
// and they are written and read only outside the timed region.

import type { Queue } from '../../opencl/queue.js';
import type { DeviceFacts } from '../../stored/device.js';
import { CaseFailure } from '../case-failure.js';
import type { Allocation } from './allocations.js';
import type { Storage } from './storage.js';

/** A whole work-group of 1024 floats too many. */
const GUARD_BYTES = 4096;

/** None where it would take a buffer that just fits over one of the device's limits. */
export function guardFor(bytes: number, { maxAlloc, constantMemory }: DeviceFacts): number {
  const room = [maxAlloc, constantMemory].filter((limit) => limit >= bytes).map((limit) => limit - bytes);
  return Math.min(GUARD_BYTES, ...room);
}

const patterns: Buffer[] = [];
const readBack: Buffer[] = [];

/** Differs between buffers, so that copying one guard over another shows. As floats it is tiny, so that adding does. */
function pattern(ordinal: number, bytes: number): Buffer {
  patterns[ordinal] ??= Buffer.alloc(GUARD_BYTES, Uint8Array.of(1 + (ordinal % 255), 0xc3, 0x5a, 0x25));
  return patterns[ordinal].subarray(0, bytes);
}

/** The guards of one case's buffers. */
export class Guards {
  readonly #queue: Queue;
  readonly #written = new WeakSet<Storage>();

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  write({ storage, ordinal }: Allocation): void {
    if (storage.kind !== 'buffer' || storage.guard === 0) return;
    this.#queue.write(storage.resource, storage.bytes, storage.guard, pattern(ordinal, storage.guard))();
    this.#written.add(storage);
  }

  /** Makes the case invalid if a kernel has written to a guard. */
  requireIntact(allocations: Allocation[]): void {
    const guarded = allocations.flatMap(({ plan: { name }, storage, ordinal }) => {
      if (storage.kind !== 'buffer' || !this.#written.has(storage)) return [];
      readBack[ordinal] ??= Buffer.alloc(GUARD_BYTES);
      const found = readBack[ordinal].subarray(0, storage.guard);
      this.#queue.read(storage.resource, storage.bytes, storage.guard, found)();
      return [{ name, bytes: storage.bytes, found, expected: pattern(ordinal, storage.guard) }];
    });
    this.#queue.finish();
    for (const { name, bytes, found, expected } of guarded) {
      if (found.equals(expected)) continue;
      const reach = found.findLastIndex((byte, at) => byte !== expected[at]) + 1;
      const message = `a kernel wrote past the end of \`${name}\`: up to ${reach} bytes after its ${bytes}`;
      throw new CaseFailure({ status: 'invalid', message, tainted: true });
    }
  }
}
