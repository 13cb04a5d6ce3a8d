import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bfloat16round, e4m3, e5m2 } from '../../src/core/expression/operations/small-floats.js';

test('bfloat16 rounds as the bits of a float do, with ties to even', () => {
  const bits = new Uint32Array(1);
  const value = new Float32Array(bits.buffer);
  const floats = fc.tuple(
    fc.nat(0xffff),
    fc.oneof(fc.constantFrom(0, 0x7fff, 0x8000, 0x8001), fc.nat(0xffff)),
  );
  fc.assert(
    fc.property(floats, ([high, low]) => {
      bits[0] = high * 2 ** 16 + low;
      const given = value[0];
      fc.pre(!Number.isNaN(given));
      bits[0] = (bits[0] + 0x7fff + (high & 1)) & 0xffff0000;
      expect(bfloat16round(given)).toBe(value[0]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('the 8-bit floats have the ranges and special values of their standard', () => {
  expect([0x38, 0x7e, 0x7f, 0x08, 0x01, 0x80, 0xc0, -64].map(e4m3)).toEqual([
    1,
    448,
    Number.NaN,
    2 ** -6,
    2 ** -9,
    -0,
    -2,
    -2,
  ]);
  expect([0x3c, 0x7b, 0x7c, 0xfc, 0x7d, 0x04, 0x01].map(e5m2)).toEqual([
    1,
    57344,
    Infinity,
    -Infinity,
    Number.NaN,
    2 ** -14,
    2 ** -16,
  ]);
});
