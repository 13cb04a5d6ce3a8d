import { expect, test } from 'vitest';
import type { MeasuredCase } from '../../src/stored/results.js';
import { figureOf, TIME, winnersOf } from '../../src/tune/objective.js';

function finalist(median: number, reach?: number) {
  const interval = reach === undefined ? undefined : { low: median - reach, high: median + reach };
  const result = {
    status: 'ok',
    validated: false,
    statistic: 'median',
    time: { median, interval },
    metrics: {},
  };
  return { figure: median, result: result as MeasuredCase };
}

test.each([
  ['a clear lead wins alone', [finalist(110, 1), finalist(100, 1)], [100]],
  ['overlapping intervals tie', [finalist(110, 8), finalist(120, 1), finalist(100, 3)], [100, 110]],
  [
    'under 1% is a tie, however precise',
    [finalist(100, 0.1), finalist(100.9, 0.1), finalist(102, 0.1)],
    [100, 100.9],
  ],
  ['single samples decide nothing', [finalist(120), finalist(100)], [100, 120]],
])('%s', (_, finalists, winners) => {
  expect(winnersOf(finalists, TIME).map(({ figure }) => figure)).toEqual(winners);
});

test('a time of zero cannot win', () => {
  expect([5, 0].map((time) => figureOf(finalist(time).result, TIME))).toEqual([5, undefined]);
});
