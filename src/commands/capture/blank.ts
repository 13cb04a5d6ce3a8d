// An output that starts with the program's own contents may hold the right result already, from an earlier
// launch, and then a kernel that does nothing would pass. So where a kernel does not read an output, the
// components that it writes start blank.

import { appendFileSync } from 'node:fs';
import { isFloat, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { CapturedBenchmark } from './benchmark.js';
import { isChanged, type Part } from './buffers.js';
import { type Contents, floatsIn, packedIn, pagesTogether } from './contents.js';

/** A NaN, or an unlikely integer. */
export function blankOf(scalar: ScalarName): Buffer {
  return Buffer.alloc(SCALARS[scalar].bytes, isFloat(scalar) ? 0xff : 0x5a);
}

/** The sets of parts that are worth a trial with blank contents, in the order to try them. */
export function blankTrials({ buffers, atomic }: CapturedBenchmark): Part[][] {
  const writable = buffers.filter(({ access }) => access !== 'read');
  if (atomic) return [];
  // A kernel that reads a blank integer may take it for an index or a count, and crash or hang.
  const likely = writable.flatMap(({ seemsOutput, parts }) =>
    parts.filter((part) => seemsOutput || (isFloat(part.after.scalar) && isChanged(part))),
  );
  const changes = buffers.some(({ parts }) => parts.some(isChanged));
  const alone = (changes ? likely : writable.flatMap(({ parts }) => parts)).map((part) => [part]);
  return likely.length > 1 ? [likely, ...alone] : alone;
}

function wordsIn(
  { buffer, byteOffset, length }: Buffer,
  bytes: number,
): Uint8Array | Uint16Array | Uint32Array | BigUint64Array {
  const Words =
    bytes === 1 ? Uint8Array : bytes === 2 ? Uint16Array : bytes === 4 ? Uint32Array : BigUint64Array;
  return new Words(buffer as ArrayBuffer, byteOffset, length / bytes);
}

/**
 * What a part should start with, given what a run `left` in it from blank contents. Nothing where that run
 * did not write what the program's did. Contents that are blank only in places are saved at `path`.
 */
export function blankStart({ before, after }: Part, left: Contents, path: string): Part['blank'] {
  const { scalar } = after;
  const { bytes } = SCALARS[scalar];
  const blank = wordsIn(Buffer.from(Uint8Array.from(blankOf(scalar)).buffer), bytes)[0] as never;
  let [writes, keeps] = [false, false];
  for (const [start, wanted, found] of pagesTogether(before, after, left)) {
    const [old, right, got] = [wordsIn(start, bytes), wordsIn(wanted, bytes), wordsIn(found, bytes)];
    const floats = isFloat(scalar) ? floatsIn(found, scalar) : undefined;
    for (let at = 0; at < got.length; at++) {
      const isBlank = floats ? Number.isNaN(floats[at]) : got[at] === blank;
      if (got[at] === right[at]) old[at] = blank;
      else if (isBlank && old[at] === right[at]) keeps = true;
      else return undefined;
      writes ||= !isBlank;
    }
    appendFileSync(path, start);
  }
  if (!writes) return undefined;
  return keeps ? packedIn(path, after) : 'everywhere';
}
