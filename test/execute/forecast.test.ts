import { expect, test } from 'vitest';
import { Forecast } from '../../src/pipeline/execute/forecast.js';
import { timed } from '../report/made-up.js';

test('a slow first round does not inflate the time left', () => {
  const [cases, rounds, build, sampled] = [10, 5, 900, 100];
  const total = cases * (build + rounds * sampled);
  const forecast = new Forecast(cases, 0);
  const ends = [];
  let now = 0;
  for (let round = 1; round <= rounds; round++) {
    for (let each = 0; each < cases; each++) {
      now += sampled + (round === 1 ? build : 0);
      const left = forecast.after(
        { round, rounds, sampled, result: round === rounds ? timed({}, 1) : undefined },
        now,
      );
      if (left !== undefined) ends.push(now + left);
    }
  }
  expect(ends).toEqual(Array(cases * rounds - 1).fill(total));
});
