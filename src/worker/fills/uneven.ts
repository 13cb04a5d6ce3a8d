// Uneven random data: most values small, a few large, large ones at both ends, and some repeated. A sum or a
// maximum of such values depends on which of them were read, as one of evenly spread values hardly does.

import { ROUNDING } from '../../core/expression/compiler/rounding.js';
import type { PageWriter } from '../../core/expression/fill.js';
import { isFloat, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Scalar } from '../../core/protocol/expression.js';
import { type Key, type Words, word } from './random-data.js';

/**
 * Sizes as shares of 2³². A value starts from `large` below `large` + 1/4, and is then halved. Those at the ends are
 * larger still, and the last is the largest of all, though well short of what the fill allows.
 */
export const SHARES = { large: 0x60000000, head: 0xb0000000, tail: 0xc0000000, last: 0xd0000000 };

export interface Unevenness {
  count: number;
  /** How often most values are halved. One in 2 ** halvings stays large. */
  halvings: number;
  /** How many values at each end are large. */
  ends: number;
  /** How many more times the values of the first quarter are halved, none of which is large; 0 to treat it like the rest. */
  quiet: number;
  /** Whether some runs of 16 values are zeros. */
  zeros: boolean;
  /** How far a size is shifted to become a value, and whether that has a sign. */
  shift: number;
  signed: boolean;
}

/** Beyond these, a float sum loses the small values whole, and their products are subnormal in 16 bits. */
const MOST_HALVINGS: Partial<Record<ScalarName, number>> = { half: 6, bfloat16: 5, char: 4, uchar: 5 };
const USUAL_HALVINGS = 10;
/** Values that crowd around anything but zero differ only in their last digits, which few right kernels can bear. */
const HALVINGS_OFF_ZERO = 3;

/** They come first, since a float sum would lose them behind the others. */
const QUIET_HALVINGS = 3;
/** An even draw of so few integers has zeros too, so a right kernel bears them. */
const FEW_VALUES = 2 ** 16;

/** For a fill without a range. */
export function unevennessOf(scalar: ScalarName, count: number, halved = 0): Unevenness {
  const info = SCALARS[scalar];
  const signed = info.kind === 'int' && info.signed;
  return {
    count,
    halvings: Math.min(MOST_HALVINGS[scalar] ?? USUAL_HALVINGS, Math.ceil(Math.log2(count) / 2)),
    ends: Math.min(4, Math.ceil(count / 64)),
    quiet: info.kind === 'float' && info.bytes > 2 ? QUIET_HALVINGS : 0,
    zeros: info.kind === 'int' && 2 ** (8 * info.bytes) <= FEW_VALUES,
    shift: (info.kind === 'int' ? Math.max(0, 32 - 8 * info.bytes) : 0) + Number(signed) + halved,
    signed,
  };
}

/** The first stream of `even`, made uneven. The kernel in `programs/own-kernels.ts` computes the same. */
export function unevenWords(
  even: Words,
  { count, halvings, ends, quiet, zeros, shift, signed }: Unevenness,
): Words {
  return (stream, start, length) => {
    const low = even(1, start, length);
    if (stream === 1) return low;
    const high = even(0, start, length);
    const [head, tail, last] = [ends - start, count - ends - start, count - 1 - start];
    const loud = quiet > 0 ? Math.floor(count / 4) - start : 0;
    for (let at = 0; at < length; at++) {
      const bits = high[at] as number;
      const dice = low[at] as number;
      // One in four keeps only its first bits. A branch on random bits would take most of the loop's time.
      // `0 - x` stays an integer, where `-x` may be −0.
      const large = ((bits >>> 2) + SHARES.large) & (0xf0000000 | ((0 - (bits & 3)) >> 31));
      let size = large >>> (at < loud ? halvings + quiet : Math.max(0, halvings - Math.clz32(dice)));
      let negative = dice & 1;
      if (zeros && ((start + at) & 0xf0) === 0x70) size = negative = 0;
      if (at < head || at >= tail) {
        size = (at === last ? SHARES.last : at >= tail ? SHARES.tail : SHARES.head) + (bits >>> 6);
        negative = at < tail ? 1 : 0;
      }
      high[at] = (size >>> shift) ^ (signed ? 0 - negative : 0);
    }
    return high;
  };
}

/** Values from `low` below `high`, most of them near `centre`. By default that is the one nearest to zero. */
export function unevenBetween(
  even: Words,
  scalar: ScalarName,
  count: number,
  [low, high]: [Scalar, Scalar],
  halved = 0,
  centre: Scalar = low > 0 ? low : high < 0 ? high : 0,
): PageWriter {
  const distance = (from: Scalar, to: Scalar): number =>
    isFloat(scalar) ? Number(to) - Number(from) : Number(BigInt(to) - BigInt(from));
  const [below, above] = [distance(low, centre), distance(centre, high)];
  const plain = unevennessOf(scalar, count);
  const fewest = isFloat(scalar) ? Infinity : Math.max(1, Math.floor(Math.log2(Math.max(below, above))) - 2);
  const halvings = Math.min(plain.halvings, fewest, Number(centre) === 0 ? Infinity : HALVINGS_OFF_ZERO);
  const quiet = Number(centre) === 0 ? plain.quiet : 0;
  const zeros = !isFloat(scalar) && below + above <= FEW_VALUES;
  const words = unevenWords(even, { ...plain, halvings, quiet, zeros, shift: 1 + halved, signed: true });
  const reachBySign = Float64Array.of(above || -below, below || -above);
  const offsetOf = (word: number): number => (reachBySign[word >>> 31] as number) * (word + 0.5) * 2 ** -31;
  const round = isFloat(scalar) ? ROUNDING[scalar] : Math.floor;
  const [least, beyond, middle] = [Number(low), Number(high), Number(centre)];
  // For the few values that rounding takes out of the range.
  const inside = round(least) >= least ? round(least) : round(least / 2 + beyond / 2);
  const big = !isFloat(scalar) && SCALARS[scalar].bytes === 8;
  return (page, start) => {
    const drawn = words(0, start, page.length);
    for (let at = 0; at < page.length; at++) {
      const offset = offsetOf(drawn[at] as number);
      const value = round(middle + offset);
      if (big) page[at] = BigInt(centre) + BigInt(Math.floor(offset));
      else page[at] = value >= least && value < beyond ? value : inside;
    }
  };
}

/**
 * For values from one half of their range. The outermost 1/32 of them become one, so that a row's largest or smallest is
 * often repeated, and the first value is the other extreme. Integers end with a stretch of the outermost, but for one in 64.
 * Floats do not, since equal points and singular matrices are beyond many right kernels.
 */
export function lopsidedWords(
  even: Words,
  side: 'lower' | 'upper',
  scalar: ScalarName,
  count: number,
): Words {
  const flip = side === 'upper' ? -1 : 0;
  const flatFrom = isFloat(scalar) ? Infinity : (3 / 4) * count;
  return (stream, start, length) => {
    const high = even(0, start, length);
    const varied = Math.max(0, Math.min(length, Math.ceil(flatFrom - start))) | 0;
    for (let at = 0; at < length; at++) {
      const bits = high[at] as number;
      const isOutermost = bits >>> 27 === 0 || (at >= varied && (bits & 63) !== 0);
      high[at] = (isOutermost ? 2 ** 27 + flip : bits) ^ flip;
    }
    if (start === 0) high[0] = ~flip;
    if (stream === 0) return high;
    // Equal values of 64 bits need equal low words too.
    const low = new Int32Array(length);
    for (let at = 0; at < length; at++) low[at] = word(high[at] as number, 0, 0);
    return low;
  };
}

/**
 * Values in patches, as pictures and signals have them. A patch is 4 to 512 values from a narrow part of the range, which
 * for one patch in two is at an end of it. Floats that lie much closer than their size cancel, which few right kernels bear.
 */
export function patchyWords(even: Words, key: Key, scalar: ScalarName, [low, high]: [Scalar, Scalar]): Words {
  const span = Math.log2(Number(high) - Number(low));
  const size = Math.log2(Math.max(-Number(low), Number(high)));
  const most = Math.max(1, Math.round(isFloat(scalar) ? span - size + 2 : Math.min(span, 30) - 2));
  const mostAtLow = isFloat(scalar) && Number(low) === 0 ? (MOST_HALVINGS[scalar] ?? USUAL_HALVINGS) : most;
  return (stream, start, length) => {
    const drawn = even(stream, start, length);
    for (let at = 0; stream === 0 && at < length; ) {
      const index = start + at;
      const patch = 4 << (word(Math.floor(index / 512), key[0], key[2]) & 7);
      const passed = index & (patch - 1);
      const dice = word(index - passed, key[1], key[3]);
      const place = dice & 2 ? dice : -(dice & 1);
      const limit = place === 0 ? mostAtLow : most;
      const halvings = limit - (((dice >>> 2) & 0xff) % Math.ceil(limit / 2));
      for (const end = Math.min(length, at + patch - passed); at < end; at++)
        drawn[at] = (place & ~(-1 >>> halvings)) | ((drawn[at] as number) >>> halvings);
    }
    return drawn;
  };
}
