import { expect, test } from 'vitest';
import { PAGE } from '../../src/core/expression/scope.js';
import { type Contents, check } from './support.js';

const passes = (...args: Parameters<typeof check>) => check(...args).failures === 0;
const pair = (scalar, a, b): Contents => ({ a: [scalar, a], b: ['double', b] });

test.each([
  ['half', 1e-2],
  ['float', 1e-5],
  ['double', 1e-12],
])('the default tolerance of %s is %d of the expected value', (scalar, r) => {
  expect(passes('a[i] == b[i]', pair(scalar, [8], [8 * (1 + 0.9 * r)]))).toBe(true);
  expect(passes('a[i] == b[i]', pair(scalar, [8], [8 * (1 + 1.1 * r)]))).toBe(false);
});

test('near zero it is that share of a typical value of the output', () => {
  const expected = [0, -300, 0, 100, Infinity];
  expect(passes('a[i] == b[i]', pair('float', [0.0009, -300, 0, 100, Infinity], expected))).toBe(true);
  const result = check('a[i] == b[i]', pair('float', [0.0009, -300, 0.0011, 100, Infinity], expected));
  expect(result).toMatchObject({ failures: 1, mismatches: [{ index: { i: 2 } }] });
});

test('an `==` has its tolerance wherever it stands', () => {
  const close = pair('float', [1, 1e-6], [1.000001, 0]);
  for (const text of [
    'i > 5 || a[i] == b[i]',
    'all(k, 2, a[k] == b[k])',
    '!!(a == b)',
    'a[i] == b[i] && true',
  ])
    expect([passes(text, close), passes(text, pair('float', [1, 1e-4], [1, 0]))]).toEqual([true, false]);
  expect(passes('a[i] * 1e6 == b[i] * 1e6 && a[i] == b[i]', pair('float', [1, 1e-4], [1, 0]))).toBe(false);
});

test('only a left side that reads a float buffer has the default tolerance', () => {
  const buffers: Contents = { a: ['float', [1]], n: ['int', [1000000]] };
  expect(passes('a[i] == 1.000001', buffers)).toBe(true);
  expect(passes('1.000001 == a[i]', buffers)).toBe(false);
  expect(passes('n[i] == 1000001 * a[i]', buffers)).toBe(false);
  expect(passes('a[i] >= 1.000001', buffers)).toBe(false);
});

test('a written tolerance replaces the default, and any one part of it is enough', () => {
  const within = (tolerance, actual) => passes('a[i] == 1024', pair('float', [actual], [0]), { tolerance });
  const ulp = 2 ** -13;
  expect([within({ abs: 0 }, 1024), within({ abs: 0 }, 1024 + ulp)]).toEqual([true, false]);
  expect([within({ abs: 0.5 }, 1024.5), within({ abs: 0.5 }, 1024.6)]).toEqual([true, false]);
  expect([within({ rel: 0.01 }, 1034), within({ rel: 0.01 }, 1035)]).toEqual([true, false]);
  expect([within({ ulp: 2 }, 1024 + 2 * ulp), within({ ulp: 2 }, 1024 + 3 * ulp)]).toEqual([true, false]);
  expect(within({ abs: 0, rel: 0, ulp: 1 }, 1024 + ulp)).toBe(true);
  expect(within({ abs: 2, rel: 0, ulp: 1 }, 1025)).toBe(true);
});

test('an infinity equals only itself', () => {
  for (const tolerance of [undefined, { rel: 10 }]) {
    const equal = (a, b) => passes('a[i] == b[i]', pair('float', [a], [b]), { tolerance });
    expect(equal(Infinity, Infinity)).toBe(true);
    expect([equal(-Infinity, Infinity), equal(3e38, Infinity), equal(Infinity, 1)]).not.toContain(true);
  }
});

test.each([
  'a[i] == 1',
  'a[i] != 1',
  '!(a[i] == 1)',
  '!(1 == a[i])',
  '!(a[i] < 0)',
  'a[i] > 0 || true',
  'isnan(min(a[i], 1))',
  'isnan(max(a))',
  'a != [1]',
  'int(a[i]) == 0',
])('a NaN fails %s', (text) => {
  expect(passes(text, { a: ['float', [Number.NaN]] })).toBe(false);
});

test('isnan expects one', () => {
  const buffers: Contents = { a: ['float', [Number.NaN, 2]] };
  expect(passes('isnan(a[i]) || a[i] == 2', buffers)).toBe(true);
  expect(check('isnan(a[i])', buffers).failures).toBe(1);
});

test('a result has the points, the largest error, its 2-norm, and the first few that differ', () => {
  expect(check('a[i] == 10', { a: ['int', [10, 13, 6, 10]] })).toEqual({
    check: 'a[i] == 10',
    points: 4,
    failures: 2,
    maxError: 4,
    errorNorm: 5,
    mismatches: [
      { index: { i: 1 }, expected: '10', actual: '13' },
      { index: { i: 2 }, expected: '10', actual: '6' },
    ],
  });
  const many = check('a[i] == 1', { a: ['float', Array(99).fill(0)] });
  expect([many.failures, many.mismatches.length]).toEqual([99, 5]);
});

test('one wrong component is found on either side of a page edge', () => {
  for (const at of [0, PAGE - 1, PAGE, 2 * PAGE + 2]) {
    const a = new Float32Array(2 * PAGE + 3).map((_, index) => index % 7);
    a[at] = 9;
    expect(check('a[i] == i % 7', { a: ['float', a] })).toMatchObject({
      points: a.length,
      failures: 1,
      mismatches: [{ index: { i: at } }],
    });
  }
});

test('a sample is that many seeded points and the corners', () => {
  const options = { counts: { r: 50, c: 40 }, sample: 10 };
  const wrongAt = (at) => ({ a: ['int', Array.from({ length: 2000 }, (_, k) => +(k === at))] }) as Contents;
  expect(check('a[r * 40 + c] == 0', wrongAt(-1), options)).toMatchObject({ points: 14, failures: 0 });
  for (const corner of [0, 39, 1960, 1999])
    expect(passes('a[r * 40 + c] == 0', wrongAt(corner), options)).toBe(false);
  const fifth = (seed) => check('a[r * 40 + c] == 1', wrongAt(-1), { ...options, seed }).mismatches[4];
  expect(fifth(1)).toEqual(fifth(1));
  expect(fifth(1)).not.toEqual(fifth(2));
});

test('a bound may use the indices before it', () => {
  expect(
    check('a[c] == 0', { a: ['int', Array(40).fill(0)] }, { counts: { r: 40, c: 'r + 1' } }).points,
  ).toBe(820);
});

test('sums of floats lose nothing to the order, and those of integers are exact', () => {
  expect(passes('sum(a) == 1', { a: ['double', [1e100, 1, -1e100]] })).toBe(true);
  expect(passes('sum(a) == 3 * (2 ** 64 - 1)', { a: ['ulong', Array(3).fill(2n ** 64n - 1n)] })).toBe(true);
  expect(passes('min(a) == -4 && max(a) == 7', { a: ['char', [1, -4, 7]] })).toBe(true);
});

test('an index that comes from data is held to the buffer', () => {
  expect(() => check('a[a[i]] == 0', { a: ['int', [0, 2]] })).toThrow('index 2 in `a[a[i]]` is out of range');
});

test('a word may change from point to point', () => {
  const text = "a[i] == sizeof(if(i == 0, char, int4)) && !has(if(i == 0, 'x', 'y'))";
  expect(passes(text, { a: ['int', [1, 16]] })).toBe(true);
});

test.each([
  ['uint(sum(a))', 2n ** 32n - 8n],
  ['int(sum(a))', -8n],
  ['uchar(sum(k, 4, 3 * a[k]))', 232n],
  ['sum(a) % 16', 8n],
  ['sum(a) - uint(sum(a))', 3n * 2n ** 32n],
])('a sum of which only low bits are wanted is exact: %s', (text, value) => {
  const a = Array(4).fill(2 ** 32 - 2);
  expect(passes(`b[0] == ${text}`, { a: ['uint', a], b: ['long', [value]] })).toBe(true);
});
