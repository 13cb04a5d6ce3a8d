import fc from 'fast-check';
import { expect, test } from 'vitest';
import { discoveryCutoff, logMean, ratioInterval, welchRatio } from '../../src/core/stats/ratio.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { results, sampled } from '../report/made-up.js';

/** A run whose rounds each take from 1 to 1 + `spread` times what `timeOf` says. */
function noisyRun(seed: number, count: number, spread: number, timeOf: (index: number) => number) {
  const luck = fc
    .sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 5 * count })
    .map((draw) => 1 + (spread * draw) / 1e4);
  const cases = Array.from({ length: count }, (_, index) =>
    sampled(
      { index },
      luck.slice(5 * index, 5 * index + 5).map((factor) => [timeOf(index) * factor]),
    ),
  );
  return results(cases);
}

function verdicts(seed: number, count: number, spread: number, timeOf: (index: number) => number) {
  const { cases } = compare(
    noisyRun(seed, count, spread, () => 1e6),
    noisyRun(seed + 1000, count, spread, timeOf),
  );
  return cases.map(({ verdict }) => verdict);
}

test('among 200 unchanged cases, noise seldom raises even one alarm', () => {
  const alarmed = Array.from({ length: 20 }, (_, seed) => verdicts(seed, 200, 0.4, () => 1e6)).filter((all) =>
    all.some((verdict) => verdict === 'faster' || verdict === 'slower'),
  );
  expect(alarmed.length).toBeLessThanOrEqual(1);
});

test('twice the work is caught through that noise', () => {
  expect(new Set(verdicts(1, 200, 0.4, () => 2e6))).toEqual(new Set(['slower']));
});

test('on a steady device, one case in 200 with 3% more work stands out, and the rest are the same', () => {
  const [first, ...rest] = verdicts(1, 200, 0.004, (index) => (index === 0 ? 1.03e6 : 1e6));
  expect([first, ...new Set(rest)]).toEqual(['slower', 'same']);
});

test('swapping the runs swaps the verdicts', () => {
  const opposite = { faster: 'slower', slower: 'faster', same: 'same', unclear: 'unclear' };
  const property = fc.property(fc.nat(999), fc.constantFrom(0, 0.02, 0.3), (seed, spread) => {
    const [a, b] = [
      noisyRun(seed, 8, spread, () => 1e6),
      noisyRun(seed + 1, 8, spread, (index) => 1e6 * 1.1 ** (index - 4)),
    ];
    expect(compare(b, a).cases.map(({ verdict }) => verdict)).toEqual(
      compare(a, b).cases.map(({ verdict }) => opposite[verdict]),
    );
  });
  fc.assert(property, { seed: 3, numRuns: 30 });
});

test("the interval is Welch's: equal variances of 1 in five values give 8 degrees of freedom", () => {
  const logs = [-1, -1, 0, 1, 1];
  const { high } = ratioInterval(
    welchRatio(logMean(logs.map(Math.exp)), logMean(logs.map((log) => Math.exp(log + 2)))),
    0.05,
  );
  expect(Math.log(high)).toBeCloseTo(2 + 2.306 * Math.sqrt(2 / 5), 3);
});

test('the cut-off loosens as more p-values are small', () => {
  expect(discoveryCutoff([0.9, 0.5, 0.3, 0.02], 0.05)).toBeCloseTo(0.0125);
  expect(discoveryCutoff([0.9, 0.03, 0.026, 0.02], 0.05)).toBeCloseTo(0.0375);
});
