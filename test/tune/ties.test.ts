import { expect, test } from 'vitest';
import { winnersOf } from '../../src/commands/tune/finalists.js';
import { figureOf, TIME } from '../../src/commands/tune/objective.js';
import { sampled } from '../report/made-up.js';

function finalist(median: number, reach?: number) {
  const interval = reach === undefined ? undefined : { low: median - reach, high: median + reach };
  return { figure: median, results: [sampled({}, [[median]], { time: { median, interval } })] };
}

test.each([
  ['a clear lead wins alone', [finalist(110, 1), finalist(100, 1)], [100]],
  ['a gap that may be noise is a tie', [finalist(108, 8), finalist(120, 1), finalist(100, 3)], [100, 108]],
  ['intervals that only just overlap are no tie', [finalist(110, 5), finalist(100, 5.1)], [100]],
  [
    'under 1% is a tie, however precise',
    [finalist(100, 0.1), finalist(100.9, 0.1), finalist(102, 0.1)],
    [100, 100.9],
  ],
  ['single samples decide nothing', [finalist(120), finalist(100)], [100, 120]],
])('%s', (_, finalists, winners) => {
  expect(winnersOf(finalists, [], TIME).map(({ figure }) => figure)).toEqual(winners);
});

test('a figure that reads no clock ties only where it is equal, and one below zero by its interval', () => {
  const winners = (reads: string, figures: number[]) =>
    winnersOf(
      figures.map((figure) => ({ ...finalist(100, 5), figure })),
      [],
      { name: 'cost', unit: '', better: 'lower', reads },
    ).map(({ figure }) => figure);
  expect(winners('nothing', [100.1, 100, 100])).toEqual([100, 100]);
  expect(winners('nothing', [3, 0, 0])).toEqual([0, 0]);
  expect(winners('steps', [-50, 100, -98, -100])).toEqual([-100, -98]);
});

test('a time of zero cannot win', () => {
  expect([5, 0].map((time) => figureOf(finalist(time).results[0], TIME))).toEqual([5, undefined]);
});
