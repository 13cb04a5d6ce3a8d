// The bytes of an arena that lie in none of its views. They are guards, each half that of the view beside it.

import { extentOf } from '../../core/protocol/views.js';
import type { Queue } from '../opencl/queue.js';
import type { Allocation, DeviceBuffer } from './storage.js';

/** The most bytes that the host holds of a gap at a time. */
const PIECE = 2 ** 22;
/** No pattern is longer than a double. */
const LONGEST_UNIT = 8;

export interface Arena {
  name: string;
  storage: DeviceBuffer & { bytes: number };
  /** Those that the case uses. */
  views: Allocation[];
}

/** `start` counts from the arena's first byte, so it is negative in its front margin. */
interface Piece {
  start: number;
  expected: Buffer;
}

type Pattern = (beside: Allocation) => Uint8Array;

/** `reach` is how far the guards go into the arena's own margins. */
function* piecesOf({ storage, views }: Arena, pattern: Pattern, reach: number): Generator<Piece> {
  function* stretch(from: number, to: number, beside: Allocation): Generator<Piece> {
    for (let start = from; start < to; start += PIECE)
      yield { start, expected: Buffer.alloc(Math.min(PIECE, to - start), pattern(beside)) };
  }
  let [position, last]: [number, Allocation?] = [-Math.min(storage.front, reach)];
  for (const view of views.toSorted((a, b) => extentOf(a.plan)[0] - extentOf(b.plan)[0])) {
    const [start, end] = extentOf(view.plan);
    if (end <= position) continue;
    // Whole elements of its pattern stand before a view.
    const own = Math.max(0, (start - position) / (last ? 2 : 1));
    const middle = start - (own - (own % LONGEST_UNIT));
    yield* stretch(position, middle, last ?? view);
    yield* stretch(Math.max(position, middle), start, view);
    [position, last] = [end, view];
  }
  if (last) yield* stretch(position, storage.bytes + storage.back, last);
}

export function writeGaps(queue: Queue, arena: Arena, pattern: Pattern, reach: number): void {
  const { whole, front } = arena.storage;
  for (const { start, expected } of piecesOf(arena, pattern, reach))
    queue.write(whole, front + start, expected.length, expected)();
}

/** The first byte of the gaps that has changed. */
export function damagedGap(queue: Queue, arena: Arena, pattern: Pattern, reach: number): number | undefined {
  const { whole, front } = arena.storage;
  for (const { start, expected } of piecesOf(arena, pattern, reach)) {
    const found = Buffer.allocUnsafe(expected.length);
    queue.read(whole, front + start, found.length, found)();
    if (!found.equals(expected)) return start + found.findIndex((byte, at) => byte !== expected[at]);
  }
  return undefined;
}
