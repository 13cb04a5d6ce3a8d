// Random data as a pure function of the seed, the buffer's name and the index. Stored results rest on
// it: test vectors freeze it, and random-kernel.ts computes the same.

import { createHash } from 'node:crypto';
import type { PointSampler } from '../../core/expression/checks/points.js';
import { ROUNDING } from '../../core/expression/compiler/rounding.js';
import type { PageWriter } from '../../core/expression/fill.js';
import { PAGE, type Page } from '../../core/expression/scope.js';
import { type FloatName, isFloat, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Scalar } from '../../core/protocol/expression.js';

/** Odd multipliers: the golden ratio's, and the two of MurmurHash3's finaliser. */
export const MIXERS = [0x9e3779b9, 0x85ebca6b, 0xc2b2ae35] as const;
const [GOLDEN, FIRST, SECOND] = MIXERS;

/** Two words for each of two independent streams. Types of 64 bits draw on both. */
export type Key = readonly [number, number, number, number];

export function keyOf(seed: number, name: string): Key {
  const digest = createHash('sha256').update(`${seed}:${name}`).digest();
  return [digest.readInt32LE(0), digest.readInt32LE(4), digest.readInt32LE(8), digest.readInt32LE(12)];
}

export function word(index: number, offset: number, mask: number): number {
  let x = Math.imul((index + offset) | 0, GOLDEN | 0) ^ mask;
  x = Math.imul(x ^ (x >>> 16), FIRST | 0);
  x = Math.imul(x ^ (x >>> 13), SECOND | 0);
  return x ^ (x >>> 16);
}

const streams = [new Int32Array(PAGE), new Int32Array(PAGE)] as const;

/** The words for the indices from `start` on. They last until the stream is drawn on again. */
export type Words = (stream: 0 | 1, start: number, count: number) => Int32Array;

export function wordsOf(key: Key): Words {
  return (stream, start, count) => draw(key, stream, start, count);
}

function draw(key: Key, stream: 0 | 1, start: number, count: number): Int32Array {
  const words = streams[stream].subarray(0, count);
  for (let done = 0; done < count; ) {
    // The high half of an index goes into the mask, so a run ends where the low half wraps.
    const low = (start + done) >>> 0;
    const end = Math.min(count, done + 2 ** 32 - low);
    const offset = ((key[2 * stream] as number) + low - done) | 0;
    const mask =
      ((key[2 * stream + 1] as number) + Math.imul(Math.floor((start + done) / 2 ** 32), GOLDEN | 0)) | 0;
    for (; done < end; done++) words[done] = word(done, offset, mask);
  }
  return words;
}

function unitDoubles(source: Words, start: number, page: Float64Array): void {
  const [high, low] = [source(0, start, page.length), source(1, start, page.length)];
  for (let at = 0; at < page.length; at++)
    page[at] = (((high[at] as number) >>> 0) * 2 ** 21 + ((low[at] as number) >>> 11)) * 2 ** -53;
}

function unitFloats(source: Words, start: number, page: Float32Array, digits: number): void {
  const words = source(0, start, page.length);
  const [shift, scale] = [32 - digits, 2 ** -digits];
  for (let at = 0; at < page.length; at++) page[at] = ((words[at] as number) >>> shift) * scale;
}

function longs(source: Words, start: number, page: Page): void {
  const [high, low] = [source(0, start, page.length), source(1, start, page.length)];
  const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
  for (let at = 0; at < page.length; at++) {
    halves[2 * at] = low[at] as number;
    halves[2 * at + 1] = high[at] as number;
  }
}

function wholeRange(source: Words, scalar: ScalarName): PageWriter {
  const info = SCALARS[scalar];
  if (scalar === 'double') return (page, start) => unitDoubles(source, start, page as Float64Array);
  if (info.kind === 'float')
    return (page, start) => unitFloats(source, start, page as Float32Array, info.digits);
  if (info.bytes === 8) return (page, start) => longs(source, start, page);
  return (page, start) => (page as Int32Array).set(source(0, start, page.length));
}

function floatsBetween(source: Words, scalar: FloatName, low: number, high: number): PageWriter {
  const round = ROUNDING[scalar];
  const unit = wholeRange(source, scalar);
  // For the few values that rounding takes out of the range.
  const inside = round(low) >= low ? round(low) : round(low / 2 + high / 2);
  return (page, start) => {
    unit(page, start);
    const values = page as Float64Array;
    for (let at = 0; at < values.length; at++) {
      const share = values[at] as number;
      const value = round(low * (1 - share) + high * share);
      values[at] = value >= low && value < high ? value : inside;
    }
  };
}

/** For a range of 2 ** `bits` integers, in which a share of 1 picks by its first bits alone. */
function leadingBits(words: Int32Array, low: number, bits: number): Int32Array {
  for (let at = 0; at < words.length; at++) words[at] = low + ((words[at] as number) >>> (32 - bits));
  return words;
}

function integersBetween(source: Words, scalar: ScalarName, low: bigint, high: bigint): PageWriter {
  const span = high - low;
  if (SCALARS[scalar].bytes === 8) {
    return (page, start) => {
      longs(source, start, page);
      const bits = new BigUint64Array(page.buffer, page.byteOffset, page.length);
      for (let at = 0; at < bits.length; at++) bits[at] = low + (((bits[at] as bigint) * span) >> 64n);
    };
  }
  const [base, size] = [Number(low), Number(span)];
  const bits = Math.log2(size);
  if (size > 1 && Number.isInteger(bits))
    return (page, start) =>
      (page as Int32Array).set(leadingBits(source(0, start, page.length), base | 0, bits));
  let shares = new Float64Array(0);
  return (page, start) => {
    if (shares.length !== page.length) shares = new Float64Array(page.length);
    unitDoubles(source, start, shares);
    for (let at = 0; at < page.length; at++) page[at] = base + Math.floor((shares[at] as number) * size);
  };
}

export function randomWriter(source: Words, scalar: ScalarName, range?: [Scalar, Scalar]): PageWriter {
  if (!range) return wholeRange(source, scalar);
  const [low, high] = range;
  return isFloat(scalar)
    ? floatsBetween(source, scalar, Number(low), Number(high))
    : integersBetween(source, scalar, BigInt(low), BigInt(high));
}

export function pointSampler(key: Key): PointSampler {
  return (point, dimension) => (word(point, key[0], word(dimension, key[2], key[1])) >>> 0) / 2 ** 32;
}
