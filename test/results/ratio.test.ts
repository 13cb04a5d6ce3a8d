// Whoever asks whether one case is faster than another gets the same answer.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { winnersOf } from '../../src/commands/tune/finalists.js';
import { TIME } from '../../src/commands/tune/objective.js';
import { confidenceInterval } from '../../src/core/stats/interval.js';
import { lineUp } from '../../src/pipeline/report/lineup/lineup.js';
import { overviewOf } from '../../src/pipeline/report/view/overview.js';
import { directionOf } from '../../src/pipeline/results/ratio.js';
import { withSpeedups } from '../../src/pipeline/results/speedups.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { results, sampled } from '../report/made-up.js';

/** A sample for each round, and a rate. */
function measured(times: number[], more = {}) {
  const rounds = times.map((time) => [time]);
  const result = sampled({ variant: 'a' }, rounds, more);
  result.time.interval = confidenceInterval(rounds, 'median');
  return {
    ...result,
    metrics: { bytes: { value: 1e15 / result.time.median, unit: 'B/s', better: 'higher' } },
  };
}

function answersOn(base, next) {
  const [judged] = compare(results([base]), results([next])).cases;
  const cellOf = (cases) => overviewOf(lineUp([results(cases)], {})).summary[0].cells[1];
  const devices = [base, { ...next, device: 'b' }];
  const variants = results([base, { ...next, parameters: { variant: 'b' } }], {
    benchmarks: [{ suite: 'suite', benchmark: 'kernel', baseline: { variant: 'a' } }],
  });
  const finalists = [base, next].map((result) => ({ results: [result], figure: result.time.median }));
  return {
    judged,
    byRate: cellOf(devices),
    byTime: cellOf(devices.map((each) => ({ ...each, metrics: {} }))),
    speedup: withSpeedups(variants).cases[1].speedup,
    winners: winnersOf(finalists, [], TIME).map(({ results }) => (results[0] === base ? 'base' : 'next')),
  };
}

test('a comparison, a report, a speed-up and a search agree on any two cases', () => {
  const noise = fc.array(fc.nat(100), { minLength: 5, maxLength: 5 });
  const seen = new Set();
  const property = fc.property(noise, noise, fc.integer({ min: -60, max: 60 }), (a, b, change) => {
    const { judged, byRate, byTime, speedup, winners } = answersOn(
      measured(a.map((each) => 1e6 + 400 * each)),
      measured(b.map((each) => 1e6 + 400 * each + 1000 * change)),
    );
    const direction = judged.verdict === 'same' || judged.verdict === 'unclear' ? 'level' : judged.verdict;
    seen.add(direction);
    for (const { ratio } of [byRate, byTime])
      expect(ratio).toContain(direction === 'level' ? '≈' : direction);
    expect(winners.toSorted()).toEqual(
      { level: ['base', 'next'], faster: ['next'], slower: ['base'] }[direction],
    );
    expect(speedup.interval.low * judged.interval.high).toBeCloseTo(1, 9);
    expect(speedup.interval.high * judged.interval.low).toBeCloseTo(1, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
  expect(seen.size).toBe(3);
});

test('interleaved cases are judged by their pairs, even where their own times say the opposite', () => {
  // The machine's speed varies threefold, and the middle slice of the slower case alone is fast.
  const speeds = [1, 1.1, 1.2, 1.3, 1.4, 2, 2.6, 2.7, 2.8, 2.9, 3];
  const pairing = { id: 'x', turns: speeds.map(() => 1) };
  const { judged, byRate, byTime, speedup, winners } = answersOn(
    measured(
      speeds.map((speed) => 1e6 * speed),
      { pairing },
    ),
    measured(
      speeds.map((speed) => (speed === 2 ? 1.6e6 : 1.1e6 * speed)),
      { pairing },
    ),
  );
  expect(judged.verdict).toBe('slower');
  const behind = { ratio: '1.10× slower', winner: false, share: '90.9' };
  expect([byRate, byTime]).toMatchObject([behind, behind]);
  expect(winners).toEqual(['base']);
  expect(speedup.value).toBeCloseTo(1 / 1.1);
});

test.each([
  [1.011, 1.5, 'slower'],
  [0.5, 0.989, 'faster'],
  [1.005, 1.5, 'level'],
  [0.5, 0.995, 'level'],
  [0, Infinity, 'level'],
])('a ratio of times from %d to %d is %s', (low, high, direction) => {
  expect(directionOf({ low, high })).toBe(direction);
});
