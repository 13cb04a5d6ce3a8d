// @module-tag long

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { keyOf, type Point, type Region, regionsOf } from '../../src/commands/tune/search-space.js';
import { batchesOf, type StrategyName } from '../../src/commands/tune/strategies/index.js';
import type { Observation } from '../../src/commands/tune/strategies/strategy.js';
import { makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { scratch } from '../support/bench.js';

function regions(parameters: string, where: string, per: string[] = []) {
  const suite = `benchmarks:
  b: { code: 'kernel void k() {}', run: { kernel: k, global: 1 }, parameters: { ${parameters} }, where: ['${where}'] }`;
  const { spaces } = makePlan(loadSuites([join(scratch({ 's.yaml': suite }), 's.yaml')]));
  return spaces.flatMap((space) => regionsOf(space, per, seededRandom(0)));
}

function digits(names: string) {
  return [...names].map((name) => `${name}: { from: 0, to: 7 }`).join(', ');
}

function search(
  name: StrategyName,
  region: Region,
  seed: number,
  count: number,
  score: (point: Point) => number | undefined,
) {
  const observations: Observation[] = [];
  for (const batch of batchesOf(name, region, observations, seed, count))
    observations.push(...batch.map((point) => ({ point, score: score(point) })));
  return observations;
}

/** Minus a time that is least, at 1, where a=5 b=2 c=6 and the fourth axis is at its second row. A part of the space fails. */
function valley([a = 0, b = 0, c = 0, d = 0]: Point) {
  return a + c < 4
    ? undefined
    : -(1 + (a + b - 7) ** 2 / 4 + (a - 5) ** 2 / 8 + Math.abs(c - 6) / 3) * (d === 1 ? 1 : 1.3);
}

test('with 4% of the cases, the default strategy finds the best where random search seldom does', () => {
  const [region] = regions(`${digits('abc')}, d: [x, y, z]`, 'a + b < 12') as [Region];
  const hits = (name: StrategyName) =>
    [0, 1, 2, 3, 4].filter((seed) => search(name, region, seed, 56, valley).some(({ score }) => score === -1))
      .length;
  expect(hits('bayesian')).toBe(5);
  expect(hits('random')).toBeLessThanOrEqual(1);
});

test.each(['bayesian', 'random'] as const)(
  '%s search tries each case of its region once, whatever the scores',
  (name) => {
    const all = regions(`${digits('ab')}, shape: [{ w: 1, h: 1 }, { w: 1, h: 2 }, { w: 2, h: 1 }]`, 'a > b', [
      'w',
    ]);
    expect(all.map(({ fixed, size }) => [fixed, size])).toEqual([
      [{ w: 1 }, 56],
      [{ w: 2 }, 28],
    ]);
    const [region] = all as [Region];
    for (const score of [valley, () => 1, () => undefined, ([a = 0]: Point) => a - 3]) {
      const tried = search(name, region, 0, 1000, score).map(({ point }) => keyOf(point));
      expect(tried.sort()).toEqual(region.points.map(keyOf).sort());
    }
  },
);

test('a seed fixes the order, and a larger budget only adds to it', () => {
  const [region] = regions(digits('abcd'), 'a >= b') as [Region];
  const order = (seed: number, count: number) => search('bayesian', region, seed, count, valley);
  expect(order(1, 30).slice(0, 22)).toEqual(order(1, 22));
  expect(order(2, 22)).not.toEqual(order(1, 22));
});

test('of a space too large to keep, the sample is even and the search still climbs', () => {
  const [region] = regions(digits('abcdef'), 'e + f < 14') as [Region];
  expect([region.size, region.points.length]).toEqual([63 * 8 ** 4, 100_000]);
  expect(region.points.filter(([a]) => a === 7).length / region.points.length).toBeCloseTo(1 / 8, 2);
  const scores = search('bayesian', region, 0, 60, valley).map(({ score = -Infinity }) => score);
  expect(Math.max(...scores)).toBeGreaterThanOrEqual(-1.3);
});

test('the default strategy learns that only powers of two are fast', () => {
  const sizes = '{ from: 8, to: 256, step: 8 }';
  const [region] = regions(`a: ${sizes}, b: ${sizes}, ${digits('c')}`, 'a > 0') as [Region];
  const cost = (row: number, best: number) => {
    const size = 8 * (row + 1);
    return (1 + Math.abs(Math.log2(size / best)) / 8) * (size & (size - 1) ? 1.6 : 1);
  };
  const score = ([a = 0, b = 0, c = 0]: Point) => -cost(a, 128) * cost(b, 64) * (1 + Math.abs(c - 5) / 10);
  const found = [0, 1, 2].map((seed) =>
    Math.max(...search('bayesian', region, seed, 60, score).map((each) => each.score)),
  );
  expect(found).toEqual([-1, -1, -1]);
});
