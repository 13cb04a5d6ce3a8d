import { expect, test } from 'vitest';
import { compileFill } from '../../src/core/expression/fill.js';
import { check, scopeWith, valueFor, written } from './support.js';

const a = [2n ** 64n - 1n, 2n ** 63n + 12_345n, 3n * 2n ** 53n + 3n, 300n, 0n];
const failures = (text: string, out: bigint[]) =>
  check(text, { a: ['ulong', a], out: ['ulong', out] }).failures;

test.each<[string, (x: bigint) => bigint]>([
  ['out[i] == a[i] / 3', (x) => x / 3n],
  ['out[i] == a[i] / 3 + 7', (x) => x / 3n + 7n],
  ['out[i] == -(-a[i] / 3)', (x) => x / 3n],
  ['out[i] == floor(a[i] / 4096)', (x) => x / 4096n],
  ['out[i] == ceil(a[i] / 7)', (x) => (x + 6n) / 7n],
  ['out[i] == round(a[i] / 2)', (x) => (x + 1n) / 2n],
  ['out[i] == ulong(a[i] * (2 / 7))', (x) => (x * 2n) / 7n],
  ['out[i] == floor(a[i] / 7 % 256)', (x) => (x / 7n) % 256n],
  ['out[i] == xor(a[i] / 3, 5)', (x) => (x / 3n) ^ 5n],
  ['abs(out[i] - a[i] / 7) < 1', (x) => x / 7n],
])('`%s` keeps every bit', (text, right) => {
  expect(failures(text, a.map(right))).toBe(0);
  expect(
    failures(
      text,
      a.map((x) => right(x) + 2n),
    ),
  ).toBe(a.length);
});

test('a quotient with a fraction is still a float', () => {
  const out = a.map((x) => Math.fround(Number(x) / 2 ** 64));
  expect(check('out[i] == a[i] / 2 ** 64', { a: ['ulong', a], out: ['float', out] }).failures).toBe(0);
  expect(failures('a[i] / 2 ** 65 != out[i]', Array(5).fill(0n))).toBe(1);
  expect(failures('out[i] == a[i] / (a[i] - a[i])', Array(5).fill(0n))).toBe(5);
  expect(valueFor('2 ** 60 / 2 ** 61')).toBe(0.5);
});

test('constants and fills keep every bit too', () => {
  expect(valueFor('(2 ** 64 - 1) / 3')).toBe(0x5555555555555555n);
  expect(valueFor('floor(-(2 ** 70 + 1) / 2)')).toBe(-(2n ** 69n) - 1n);
  const page = new BigUint64Array(2);
  compileFill(written('(2 ** 64 - 1 - 3 * i) / 3'), scopeWith({}), 'ulong', 2)(page, 0);
  expect([...page]).toEqual([0x5555555555555555n, 0x5555555555555554n]);
});
