import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { pairedEffect } from '../../src/core/stats/paired-effect.js';

/** Takes pairs until there is an answer. Three runs in ten take up to four times as long. */
function answer(random, time, ratio) {
  const noisy = (value) => value * (random() < 0.3 ? 1 + 3 * random() : 1 + 0.05 * random());
  const pairs = [];
  for (let elapsed = 0; ; ) {
    pairs.push([noisy(time), noisy(time * ratio)]);
    elapsed += pairs.at(-1)[0] + pairs.at(-1)[1];
    const effect = pairedEffect(pairs, elapsed);
    if (effect !== 'unknown') return effect;
  }
}

test.each([1e4, 1e7])('among noisy runs of %d ns, no effect is imagined and a gross one is found', (time) => {
  const random = seededRandom(3);
  const found = (ratio, trials) =>
    Array.from({ length: trials }, () => answer(random, time, ratio)).filter((each) => each !== 'none');
  expect(found(1, 3000)).toEqual([]);
  expect(found(0.1, 100)).toHaveLength(100);
});

test('a quick pair that shows nothing does not hide an effect, and a slow one ends the search', () => {
  const pairs = [[7000, 7000], [7000, 7100], ...Array(40).fill([7000, 5600])];
  const answers = pairs.map((_, last) => pairedEffect(pairs.slice(0, last + 1), 1e5 * (last + 1)));
  expect(answers.find((each) => each !== 'unknown')).toBe(0.8);
  expect(pairedEffect([[7e6, 7e6]], 14e6)).toBe('none');
});

test('a gross effect is found although a third of the pairs are spoiled', () => {
  const pairs = Array.from({ length: 60 }, (_, at) => [2000, at % 3 === 2 ? 9000 : 400]);
  const answers = pairs.map((_, last) => pairedEffect(pairs.slice(0, last + 1), 1e5 * (last + 1)));
  expect(answers.find((each) => each !== 'unknown')).toBe(0.2);
});
