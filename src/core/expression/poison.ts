// Poison is what a buffer holds until something writes it. That of floats is a NaN that no arithmetic makes by itself.

import type { Context } from './compiler/context.js';
import { computed, emitFloat, NEEDS, type Term } from './compiler/term.js';
import { PAGE, type PagedContents } from './scope.js';

/** The upper word of the NaN, whose other bits are zeros. It keeps its payload when it is converted, even to 16 bits. */
export const POISON_WORDS = { float: 0x7fe50000, double: 0x7ffca000 };

export function isPoison(contents: PagedContents, position: number): boolean {
  const [number, at] = [Math.floor(position / PAGE), position % PAGE];
  const page = contents.pages[number] ?? contents.load(number);
  if (!Number.isNaN(page[at])) return page[at] === contents.poison;
  const size = page.BYTES_PER_ELEMENT;
  const upper = new DataView(page.buffer).getInt32(page.byteOffset + (at + 1) * size - 4, true);
  return (upper & 0x7fffffff) === POISON_WORDS[size === 8 ? 'double' : 'float'];
}

/**
 * Whether any of a check's reads meets poison, whatever conditions guard them. Each is marked as covered. Where a read
 * stands in a loop or takes its index from data, its whole buffer is marked instead.
 */
export function anyPoison(reads: Context['reads']): Term {
  return computed('bool', { needs: NEEDS.contents, cost: reads.length }, (code) => {
    const found = code.declare('false');
    for (const { source, index, looping } of reads) {
      if (!source) continue;
      const [contents, { count }] = [source.contents(), source];
      const look = (position: number): boolean => {
        if (position < 0 || position >= count) return false;
        contents.coverage?.mark(position);
        return isPoison(contents, position);
      };
      if (looping || index.needs & NEEDS.contents) contents.coverage?.markRun(0, 1, count);
      else code.line(`if (${code.refer(look)}(${emitFloat(code, index)})) ${found} = true;`);
    }
    return found;
  });
}
