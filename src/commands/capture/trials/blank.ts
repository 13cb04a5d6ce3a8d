// An output that starts with the program's own contents may hold the right result already, from an earlier
// launch, and then a kernel that does nothing would pass. So where a run on other contents shows that a kernel does
// not read an output, the components that it writes start blank.

import { appendFileSync } from 'node:fs';
import { isFloat, SCALARS } from '../../../core/protocol/element.js';
import type { Blank, Part } from '../buffers.js';
import { type Contents, floatsIn, packedIn, pagesOf, pagesTogether } from '../contents.js';

type Words = Uint8Array | Uint16Array | Uint32Array | BigUint64Array;

function wordsIn({ buffer, byteOffset, length }: Buffer, bytes: number): Words {
  const Words =
    bytes === 1 ? Uint8Array : bytes === 2 ? Uint16Array : bytes === 4 ? Uint32Array : BigUint64Array;
  return new Words(buffer as ArrayBuffer, byteOffset, length / bytes);
}

/** Each byte of a NaN, or of an unlikely integer. */
function blankByte({ scalar }: Contents): number {
  return isFloat(scalar) ? 0xff : 0x5a;
}

export function allBlank({ after }: Part, path: string): Blank {
  for (const page of pagesOf(after)) appendFileSync(path, page.fill(blankByte(after)));
  return { contents: packedIn(path, after), everywhere: true };
}

/** A kernel may take a wide integer for an index or a count, and crash or hang on a blank one. */
export function needsCare({ after: { scalar } }: Part): boolean {
  return !isFloat(scalar) && SCALARS[scalar].bytes > 2;
}

/** The start with the lowest bit of each component turned over, which is harmless enough to show whether they are read. */
export function slightlyOff({ before }: Part, path: string): Blank {
  for (const page of pagesOf(before)) {
    for (let at = 0; at < page.length; at += SCALARS[before.scalar].bytes)
      page[at] = (page[at] as number) ^ 1;
    appendFileSync(path, page);
  }
  return { contents: packedIn(path, before), everywhere: false };
}

/**
 * What a part should start with, given what a run `left` in it from the contents `tried`. Nothing where that run wrote
 * nothing, or not what the program's did. `right` is absent where runs differ anyway. The start is saved at `path`.
 */
export function blankStart(
  { before, after }: Part,
  tried: Contents,
  left: Contents,
  right: Contents | undefined,
  path: string,
): Blank | undefined {
  const { scalar } = after;
  const { bytes } = SCALARS[scalar];
  const blank = wordsIn(Buffer.from(new Uint8Array(bytes).fill(blankByte(after)).buffer), bytes)[0] as never;
  let [writes, keeps] = [false, false];
  for (const pages of pagesTogether(before, right ?? after, tried, left)) {
    const [old, wanted, given, got] = pages.map((page) => wordsIn(page, bytes)) as [
      Words,
      Words,
      Words,
      Words,
    ];
    const floats = isFloat(scalar) ? floatsIn(pages[3], scalar) : undefined;
    for (let at = 0; at < got.length; at++) {
      const untouched = floats ? Number.isNaN(floats[at]) : got[at] === given[at];
      if (got[at] === wanted[at] || (!right && !untouched)) old[at] = blank;
      else if (untouched && old[at] === wanted[at]) keeps = true;
      else return undefined;
      writes ||= !untouched;
    }
    appendFileSync(path, pages[0]);
  }
  return writes ? { contents: packedIn(path, after), everywhere: !keeps } : undefined;
}
