// Bytes on both sides of each device buffer, which show a write that just misses it. They are written and
// read only outside the timed region.

import { bytesOf, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { BufferPlan } from '../../core/protocol/job.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { CaseFailure } from '../case-failure.js';
import { type LastingBytes, lastingBytes } from '../opencl/host-memory.js';
import type { Queue } from '../opencl/queue.js';
import { type Arena, damagedGap, writeGaps } from './arena-gaps.js';
import { pageOf } from './pages.js';
import type { Allocation, Margins, Storage } from './storage.js';

/** A whole work-group of 1024 floats too many. It is also a page of the host's memory. */
const GUARD_BYTES = 4096;
/**
 * A page of a GPU's memory. A buffer that begins part of the way into one spans a page more, and one that shares its
 * page lies wherever earlier cases left room. Either moves the time of a kernel that works in a cache by several percent.
 */
const LARGE_PAGE = 2 ** 21;

/** The most of a device's memory that the large pages of one case's margins may take. */
const MARGINS_SHARE = 1 / 64;

/**
 * For one of `count` buffers. The front margin is a whole page, of which the guard is the end. A margin is left out,
 * or cut short, where it would take a buffer that just fits over a limit of the device.
 */
export function marginsFor(plan: BufferPlan, count: number, device: DeviceFacts): Margins {
  const { maxAlloc, constantMemory, unifiedMemory, globalMemory } = device;
  const bytes = bytesOf(plan);
  const room = [maxAlloc, ...(plan.global ? [] : [constantMemory])]
    .filter((limit) => limit >= bytes)
    .map((limit) => limit - bytes);
  const back = Math.min(GUARD_BYTES, ...room);
  const affordable = count * LARGE_PAGE <= MARGINS_SHARE * globalMemory;
  const pages =
    plan.memory === 'device' && !unifiedMemory && affordable ? [LARGE_PAGE, GUARD_BYTES] : [GUARD_BYTES];
  return { front: pages.find((page) => page + bytes + back <= maxAlloc) ?? 0, back };
}

// Native memory, so that all the transfers of a case share one wait.
const patterns = new Map<string, LastingBytes>();
const readBack: LastingBytes[] = [];

/** In the upper 16 bits of a float: its exponent, and the bit that makes that a signalling NaN. */
const SPECIAL: Partial<Record<ScalarName, [infinity: number, nan: number]>> = {
  half: [0x7c00, 0x100],
  bfloat16: [0x7f80, 0x20],
  float: [0x7f80, 0x20],
  double: [0x7ff0, 0x4],
};

/**
 * It differs between buffers, so that copying one guard over another shows. Beside floats it is a NaN, so that a result
 * shows a read of it; and a signalling one, which any arithmetic in place changes. A minimum or a maximum passes over
 * a NaN, so beside values from one half of their range it is the infinity of that side, or for integers that end of their type.
 */
function pattern({ ordinal, plan: { type, fill } }: Allocation): LastingBytes {
  const [infinity, nan = 0] = SPECIAL[type.scalar] ?? [];
  const own = 1 + (ordinal % 255);
  let unit = Uint16Array.of(0xc300 + own, 0x255a);
  const half = 'spread' in fill && (fill.spread === 'lower' || fill.spread === 'upper') && fill.spread;
  const info = SCALARS[type.scalar];
  if (half && info.kind === 'int') {
    const extreme = pageOf(type.scalar, Array(2).fill(half === 'lower' ? info.min : info.max));
    unit = new Uint16Array(extreme.buffer as ArrayBuffer);
  } else if (infinity) {
    const words = SCALARS[type.scalar].bytes / 2;
    const upper = half
      ? infinity + (half === 'lower' ? 0x8000 : 0)
      : infinity + nan + (words > 1 ? 0 : ordinal % 32);
    unit = Uint16Array.of(...Array(words - 1).fill(half ? 0 : own), upper);
  }
  const kept = patterns.get(`${unit}`) ?? lastingBytes(GUARD_BYTES, new Uint8Array(unit.buffer));
  patterns.set(`${unit}`, kept);
  return kept;
}

function patternBytes(allocation: Allocation): Uint8Array {
  return pattern(allocation).view;
}

interface Guarded {
  all(): Allocation[];
  arenas(): Arena[];
}

/** The offset and the size of each guard, in the whole of the buffer. */
function guardsOf({ front, bytes, back }: Storage & Margins): [offset: number, size: number][] {
  const ahead = Math.min(front, GUARD_BYTES);
  const both: [number, number][] = [
    [front - ahead, ahead],
    [front + bytes, back],
  ];
  return both.filter(([, size]) => size > 0);
}

function describeDamage(
  name: string,
  bytes: number,
  before: boolean,
  found: Buffer,
  expected: Buffer,
): string {
  const differs = (byte: number, at: number): boolean => byte !== expected[at];
  return before
    ? `a kernel wrote before the start of \`${name}\`: up to ${found.length - found.findIndex(differs)} bytes ahead of it`
    : `a kernel wrote past the end of \`${name}\`: up to ${found.findLastIndex(differs) + 1} bytes after its ${bytes}`;
}

/** The guards of one case's buffers. */
export class Guards {
  readonly #queue: Queue;
  readonly #written = new WeakSet<Storage>();

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  write(allocation: Allocation): void {
    const { storage, plan } = allocation;
    if (storage.kind !== 'buffer' || plan.view) return;
    for (const [offset, size] of guardsOf(storage))
      this.#queue.write(storage.whole, offset, size, pattern(allocation).pointer)();
    this.#written.add(storage);
  }

  writeAll(memory: Guarded): void {
    for (const allocation of memory.all()) this.write(allocation);
    for (const arena of memory.arenas()) writeGaps(this.#queue, arena, patternBytes, GUARD_BYTES);
  }

  /** Makes the case invalid if a kernel has written to a guard. */
  requireIntact(memory: Guarded): void {
    for (const arena of memory.arenas()) {
      const byte = damagedGap(this.#queue, arena, patternBytes, GUARD_BYTES);
      if (byte === undefined) continue;
      const message = `a kernel wrote to \`${arena.name}\` outside its views, at byte ${byte}\n  hint: if it is meant to, declare a view of those bytes`;
      throw new CaseFailure({ status: 'invalid', message, tainted: true });
    }
    let reads = 0;
    const guards = memory.all().flatMap((allocation) => {
      const {
        plan: { name },
        storage,
      } = allocation;
      if (storage.kind !== 'buffer' || !this.#written.has(storage)) return [];
      return guardsOf(storage).map(([offset, size]) => {
        readBack[reads] ??= lastingBytes(GUARD_BYTES);
        const { pointer, view } = readBack[reads++] as LastingBytes;
        this.#queue.read(storage.whole, offset, size, pointer)();
        const [found, expected] = [view.subarray(0, size), pattern(allocation).view.subarray(0, size)];
        return { name, bytes: storage.bytes, before: offset < storage.front, found, expected };
      });
    });
    this.#queue.finish();
    for (const { name, bytes, before, found, expected } of guards) {
      if (found.equals(expected)) continue;
      const message = describeDamage(name, bytes, before, found, expected);
      throw new CaseFailure({ status: 'invalid', message, tainted: true });
    }
  }
}
