import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyOf, randomWriter, wordsOf } from '../../src/worker/fills/random-data.js';
import { unevenBetween, unevennessOf, unevenWords } from '../../src/worker/fills/uneven.js';
import { PAGE_CLASSES } from '../../src/worker/memory/pages.js';

const words = wordsOf(keyOf(0, 'a'));

function drawn(scalar, count, range) {
  const page = new PAGE_CLASSES[scalar](count);
  const write = range
    ? unevenBetween(words, scalar, count, range)
    : randomWriter(unevenWords(words, unevennessOf(scalar, count)), scalar);
  write(page, 0);
  return [...page];
}

test('most values are small, a few and those at the ends are large, and some repeat', () => {
  const values = drawn('float', 2 ** 16);
  const share = (test) => values.filter(test).length / values.length;
  expect(share((value) => value < 0.01)).toBeGreaterThan(0.8);
  expect(share((value) => value > 0.3)).toBeCloseTo(2 ** -8, 2);
  expect(Math.max(...values.slice(4, 2 ** 14))).toBeLessThan(2 ** -11);
  expect(Math.min(values[0], values.at(-1))).toBeGreaterThan(0.65);
  expect(Math.max(...values)).toBe(values.at(-1));
  expect(values.at(-1)).toBeLessThan(0.9);
  expect(share((value) => value === 0.375 / 256)).toBeGreaterThan(0.02);
});

test('a range on both sides of zero gets both signs, and a mask gets both values', () => {
  expect(new Set(drawn('float', 256, [-1, 1]).map(Math.sign))).toEqual(new Set([-1, 1]));
  expect(new Set(drawn('uchar', 256, [0n, 2n]))).toEqual(new Set([0, 1]));
});

test('only integers of few values have runs of zeros', () => {
  expect(drawn('uchar', 256).slice(0x70, 0x80)).toEqual(Array(16).fill(0));
  expect(drawn('uint', 256)).not.toContain(0);
});

test('values stay within their range', () => {
  const span = fc
    .bigInt({ min: 1n, max: 2n ** 62n })
    .chain((most) => fc.bigInt({ min: 1n, max: 1n + most ** (most % 2n) }));
  const ranges = fc.oneof(
    fc
      .tuple(fc.bigInt({ min: -(2n ** 61n), max: 2n ** 61n }), span)
      .map(([low, size]) => ['long', low, low + size]),
    fc
      .tuple(fc.integer({ min: -128, max: 0 }), fc.integer({ min: 1, max: 127 }))
      .map(([low, size]) => ['char', BigInt(low), BigInt(low + size)]),
    fc
      .tuple(
        fc.constantFrom('half', 'bfloat16', 'float', 'double'),
        fc.integer({ min: -50, max: 50 }),
        fc.integer({ min: 1, max: 99 }),
      )
      .map(([scalar, low, size]) => [scalar, low, low + size]),
  );
  const staysWithin = ([scalar, low, high]) =>
    drawn(scalar, 300, [low, high]).every((value) => value >= low && value < high);
  fc.assert(fc.property(ranges, staysWithin), { seed: 1, numRuns: 300 });
});
