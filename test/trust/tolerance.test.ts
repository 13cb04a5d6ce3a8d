import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { check, verification } from '../expression/support.js';

const passes = (...args) => check(...args).failures === 0;
const random = seededRandom(1);
const values = (count, make) => Array.from({ length: count }, (_, at) => Math.fround(make(at)));
const signed = (count) => values(count, () => 2 * random() - 1);

/** Dot products of 256 terms, added up in floats. Many cancel to nearly zero. */
const [K, ROWS] = [256, 2000];
const [a, b] = [signed(K * ROWS), signed(K)];
const dots = (order) =>
  values(ROWS, (row) => order.reduce((sum, k) => Math.fround(sum + Math.fround(a[row * K + k] * b[k])), 0));
const FORWARD = [...b.keys()];
const DOT = `sum(k, ${K}, a[i * ${K} + k] * b[k])`;

test('cancellation passes without a doubt, by a formula and against a reference', () => {
  const buffers = {
    a: ['float', a],
    b: ['float', b],
    out: ['float', dots(FORWARD)],
    want: ['float', dots(FORWARD.toReversed())],
  };
  for (const text of [`out[i] == ${DOT}`, 'out[i] == want[i]', 'out == want', 'out[i] == 4 * want[i] / 4'])
    expect(verification(text, buffers)).toMatchObject({ result: { failures: 0 }, lost: 0 });
});

test('a mask lends nothing to the other points, and takes nothing from them', () => {
  const text = `out[i] == if(i % 8 > 0, -1e9, ${DOT})`;
  const out = dots(FORWARD).map((value, row) => (row % 8 > 0 ? -1e9 : value));
  const judged = (changed) =>
    verification(text, { a: ['float', a], b: ['float', b], out: ['float', changed] });
  expect(judged(out)).toMatchObject({ result: { failures: 0 }, lost: 0 });
  expect(judged(out.with(8, 0)).result).toMatchObject({ failures: 1, mismatches: [{ index: { i: 8 } }] });
  expect(judged(out.with(8, out[8] + 0.003)).result.failures).toBe(1);
});

test('one sentinel in a reference does not cover the rest', () => {
  const want = signed(1000).with(0, 3e38);
  const judged = (out) => check('out[i] == want[i]', { out: ['float', out], want: ['float', want] }).failures;
  expect([judged(want), judged(want.with(500, 7))]).toEqual([0, 1]);
});

test('small values that are lost among a wide range of large ones are a doubt', () => {
  const x = values(1000, () => 40 * random() - 20);
  const judged = (kernel) =>
    verification('out[i] == exp(x[i])', {
      x: ['float', x],
      out: ['float', values(1000, (at) => kernel(x[at]))],
    });
  expect(judged((v) => Math.exp(v) * (1 + 1e-6))).toMatchObject({
    result: { failures: 0 },
    lost: 0,
  });
  expect(judged((v) => (v < -15 ? 0 : Math.exp(v) * (1 + 1e-6))).lost).toBeGreaterThan(100);
});

test('the roundings of large terms are allowed, and no more', () => {
  const x = values(100, random);
  const judged = (kernel) =>
    passes('out[i] == x[i] + 1000 - 1000', { x: ['float', x], out: ['float', x.map(kernel)] });
  expect([judged((v) => Math.fround(v + 1000) - 1000), judged((v) => v + 0.002)]).toEqual([true, false]);
});

test.each([undefined, { abs: 0 }, { rel: 1e-9 }, { ulp: 0 }])(
  'the nearest value of the type is right under %j',
  (tolerance) => {
    const holds = (scalar, actual, expected) =>
      passes(`out[i] == ${expected}`, { out: [scalar, [actual]] }, { tolerance });
    expect([
      holds('float', 0.1, 0.1),
      holds('half', 3 * 2 ** -24, 2.6 * 2 ** -24),
      holds('half', Infinity, '7e4'),
    ]).not.toContain(false);
    expect([
      holds('float', 0.1001, 0.1),
      holds('half', 2 * 2 ** -24, 2.6 * 2 ** -24),
      holds('half', Infinity, '6e4'),
    ]).not.toContain(true);
  },
);

test('a stated tolerance applies to what a check claims of integers, and not to its conditions', () => {
  const holds = (text, tolerance) =>
    passes(text, { n: ['uchar', [10, 21]], x: ['float', [0, 1]] }, { tolerance });
  const claim = 'n[i] == 10 * (i + 1)';
  expect(
    [undefined, { abs: 1 }, { rel: 0.05 }, { rel: 0.04 }, { ulp: 1 }].map((each) => holds(claim, each)),
  ).toEqual([false, true, true, false, true]);
  expect(holds('x[i] == if(n[i] == 20, 100, i)', { abs: 1 })).toBe(true);
});

test('a failure says which comparison it was, and whether a NaN was the cause', () => {
  const first = (text, value) => check(text, { a: ['float', [value]] }).mismatches[0];
  expect(first('a[i] <= 1', 2)).toEqual({ index: { i: 0 }, actual: '2', expected: '1', operator: '<=' });
  expect(first('a[i] != 1', Number.NaN)).toMatchObject({ operator: '!=', nan: true });
});
