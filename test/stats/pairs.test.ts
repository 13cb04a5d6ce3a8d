import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { LOOK_GROWTH, pairedRatio } from '../../src/core/stats/pairs.js';
import { ratioInterval } from '../../src/core/stats/ratio.js';
import { isVerdictSettled, judgeAll } from '../../src/pipeline/verdicts/verdict.js';

/** Pairs from a machine whose speed halves now and then, for a whole pair or for one side of it. */
function pairsOf(random, count: number, ratio: number, jitter: number) {
  const luck = () => (1 + jitter * (random() + random() - 1)) * (random() < 0.2 ? 1 + random() : 1);
  const speeds = Array.from({ length: count }, () => (random() < 0.5 ? 2 : 1));
  return [speeds.map((speed) => speed * luck()), speeds.map((speed) => speed * luck() * ratio)];
}

/** The verdict that comes of looking as often as interleaved cases do, and stopping as soon as it seems settled. */
function verdictOn([base, next]: number[][]) {
  let count = 11;
  while (count < base.length && !isVerdictSettled(pairedRatio(base.slice(0, count), next), 0, 1))
    count = Math.ceil(count * LOOK_GROWTH);
  const ratio = pairedRatio(base.slice(0, count + 1), next);
  return judgeAll([{ ...ratio, overall: ratio.value, paired: true, device: 'a' }])[0].verdict;
}

test('the interval holds the true ratio 19 times in 20, however the machine varies', () => {
  const random = seededRandom(1);
  for (const count of [6, 12, 60]) {
    const held = Array.from({ length: 200 }, () => pairsOf(random, count, 1.05, 0.05)).filter(([a, b]) => {
      const { low, high } = ratioInterval(pairedRatio(a, b), 0.05);
      return low <= 1.05 && high >= 1.05;
    });
    expect(held.length).toBeGreaterThanOrEqual(182);
  }
});

test('stopping early adds no false verdicts, even for a change just too small to count', () => {
  const random = seededRandom(2);
  const verdicts = (ratio: number, trials: number) =>
    Array.from({ length: trials }, () => verdictOn(pairsOf(random, 150, ratio, 0.03)));
  expect(verdicts(1.01, 200).filter((each) => each === 'slower').length).toBeLessThanOrEqual(4);
  expect(new Set(verdicts(1, 30))).toEqual(new Set(['same']));
  expect(new Set(verdicts(1.1, 30))).toEqual(new Set(['slower']));
});

test("a verdict is not settled while the gate's threshold is in doubt", () => {
  const ratio = { value: Math.log(1.05), error: 0.002, degreesOfFreedom: 20 };
  expect([0, 0.05, 0.1].map((threshold) => isVerdictSettled(ratio, threshold, 1))).toEqual([
    true,
    false,
    true,
  ]);
});

test('a change that is likely past 1%, but short of the stricter test on pairs, is not called the same', () => {
  const value = Math.log(1.02);
  const [{ verdict, interval }] = judgeAll([
    { value, overall: value, error: 0.0045, degreesOfFreedom: 60, paired: true, device: 'a' },
  ]);
  expect([verdict, interval.low > 1.01]).toEqual(['unclear', true]);
});
