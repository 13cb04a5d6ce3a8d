import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drift } from '../../src/core/stats/drift.js';
import { confidenceInterval, medianInterval } from '../../src/core/stats/interval.js';
import { hasRampedUp, isHopeless, isPrecise, isWarm, steadyTime } from '../../src/core/stats/stopping.js';
import { ascending, countOutliers, summarize } from '../../src/core/stats/summary.js';
import { planRound } from '../../src/pipeline/execute/rounds.js';
import { keyOf, pointSampler } from '../../src/worker/fills/random-data.js';

const sampler = pointSampler(keyOf(1, 'statistics'));
const series = (length, at) => Array.from({ length }, (_, index) => at(index));

test('a summary has the quartiles, and outliers are counted but stay in it', () => {
  const values = [10, 11, 12, 13, 14, 15, 16, 17, 1000];
  const summary = summarize(values);
  expect(summary).toEqual({ min: 10, q1: 12, median: 14, q3: 16, max: 1000, mean: 1108 / 9 });
  expect(countOutliers(values, summary)).toBe(1);
});

test.each([6, 10, 40, 200])(
  "the median's interval holds the true median 95% of the time, with %i samples",
  (count) => {
    const hits = series(1000, (trial) =>
      medianInterval(ascending(series(count, (at) => sampler(trial, at) ** 3))),
    );
    expect(hits.filter(({ low, high }) => low <= 0.125 && high >= 0.125).length).toBeGreaterThan(935);
  },
);

test('the interval reflects the spread between rounds, however steady each is', () => {
  const held = series(1000, (trial) => {
    const rounds = series(5, (round) =>
      Array(50).fill(900 + 100 * (sampler(trial, round) + sampler(trial, round + 5))),
    );
    const { low, high } = confidenceInterval(rounds, 'median');
    return low <= 1000 && high >= 1000;
  });
  expect(held.filter(Boolean).length).toBeGreaterThan(935);
  expect(
    confidenceInterval(
      series(5, () => Array(50).fill(1000)),
      'median',
    ),
  ).toEqual({ low: 1000, high: 1000 });
});

test('too few samples give no interval', () => {
  expect(confidenceInterval([[5, 6, 7]], 'median')).toBeUndefined();
  expect(confidenceInterval([[5, 6, 7, 8, 9, 10, 11]], 'min')).toBeUndefined();
});

test('sampling stops once the interval meets the precision, and never on a handful', () => {
  expect(isPrecise([100, 100, 100, 100, 100], 0.01)).toBe(false);
  expect(isPrecise([100, 100.5, 99.5, 100, 100, 100], 0.01)).toBe(true);
  expect(isPrecise([100, 105, 95, 100, 100, 100], 0.01)).toBe(false);
});

test('a warm-up goes on while times fall, and ends when they settle or its time is up', () => {
  expect(isWarm([900, 700, 500, 400, 300], 1e7, 1e9)).toBe(false);
  expect(isWarm([900, 300, 301, 299, 305], 1e7, 1e9)).toBe(true);
  expect(isWarm([900, 300, 301, 299, 305], 1e5, 1e9)).toBe(false);
  expect(isWarm([900], 6e8, 1e9)).toBe(true);
});

test("a later round's warm-up ends at the first run that is as fast as an earlier round's", () => {
  expect([303, 330].map((time) => isWarm([time], 1e3, 1e9, 300))).toEqual([true, false]);
});

test('rounds whose runs kept slowing down give no time from which a later round is warm', () => {
  const scattered = [310, 300, 320, 330];
  expect(steadyTime([scattered, [290, 300]])).toBe(295);
  expect(steadyTime([scattered, [280, 290, 300, 310]])).toBeUndefined();
  expect(steadyTime([])).toBeUndefined();
});

test("a device's first warm-up takes a second, or 64 ms where its sensors show it at its full clock", () => {
  const ramped = (full) => [50e6, 64e6, 0.95e9, 1e9].map((elapsed) => hasRampedUp(elapsed, () => full));
  expect(ramped(false)).toEqual([false, false, false, true]);
  expect(ramped(true)).toEqual([false, true, true, true]);
});

test('one slow sample does not make a case hopeless', () => {
  expect([[500], [500, 90], [500, 400]].map((times) => isHopeless(times, 100))).toEqual([false, false, true]);
});

test('drift is a steady change, over a case or within each round, and scatter is none', () => {
  const rising = series(12, (at) => 100 + 2 * at);
  expect(drift([rising.slice(0, 6), rising.slice(6)])).toBeCloseTo(119 / 103 - 1);
  expect(drift([rising, rising, rising])).toBeCloseTo(119 / 103 - 1);
  expect(drift([rising.toReversed()])).toBeLessThan(0);
  expect(drift([series(60, (at) => 100 + 50 * sampler(0, at))])).toBe(0);
});

test('an exact count is shared among the rounds without loss', () => {
  const property = fc.property(fc.integer({ min: 1, max: 20 }), fc.nat(1000), (rounds, more) => {
    const iterations = { min: rounds + more, max: rounds + more, time: 1e9, precision: 0.01 };
    const plans = series(rounds, (round) => planRound(iterations, round, rounds));
    expect(plans.reduce((total, { min }) => total + min, 0)).toBe(rounds + more);
    expect(plans.every(({ min, max }) => min === max)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
