import { expect, test } from 'vitest';
import { lacksEventClock, testOutcomes } from './outcomes.js';

const casesOf = testOutcomes('figures.yaml');
const near = (value: number) => expect.toSatisfy((actual) => Math.abs(actual / value - 1) < 1e-6);

test('rates and metrics follow the headline statistic of the timer', async () => {
  for (const each of await casesOf('rates')) {
    const { parameters, timer, statistic, time, samples, metrics } = each;
    expect({ timer, statistic }).toEqual(
      lacksEventClock(each) ? { ...parameters, timer: 'host' } : parameters,
    );
    expect(samples[timer]).toHaveLength(4);
    expect(time.min).toBe(Math.min(...samples[timer]));
    const seconds = time[statistic] / 1e9;
    expect(metrics).toMatchObject({
      bytes: { value: near(4 / seconds), unit: 'B/s', better: 'higher' },
      flops: { value: near(2000 / seconds) },
      ops: { value: near(3 / seconds) },
      items: { value: near(1.5 / seconds) },
      pace: { value: near(1000 * seconds), unit: 'ms/frame', better: 'lower' },
    });
    expect(Object.entries(metrics).at(-1)).toEqual(['__proto__', { value: 7, unit: '' }]);
  }
});

test('`elapsed` gives steps and clocks under both timers, and 0 for a step that is not performed', async () => {
  for (const { parameters, batch, metrics, samples } of await casesOf('named steps')) {
    expect(batch).toBe(parameters.batch);
    expect(metrics.never.value).toBe(0);
    for (const name of ['first', 'rest', 'wait']) expect(metrics[name].value).toBeGreaterThan(0);
    for (const clock of ['host', 'enqueue']) {
      const [, low, high] = samples[clock].toSorted((a, b) => a - b);
      expect(metrics[clock].value).toEqual(near((low + high) / 2e9));
    }
  }
});

test('adaptive sampling keeps between `min` and `max`', async () => {
  const [{ samples, timer }] = await casesOf('limits on samples');
  expect(samples[timer].length).toBeGreaterThanOrEqual(6);
  expect(samples[timer].length).toBeLessThanOrEqual(8);
});

test('`expect` silences the warning that it names, and no other', async () => {
  const cases = await casesOf('a working set that fits the cache');
  expect(cases.map(({ warnings }) => warnings.some(({ code }) => code === 'cache'))).toEqual([false, true]);
});
