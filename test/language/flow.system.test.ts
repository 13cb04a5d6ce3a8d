import { expect, test } from 'vitest';
import { lacksEventClock, testOutcomes } from './outcomes.js';

const casesOf = testOutcomes('flow.yaml');
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

test('turns are recorded, and count in rates and metrics', async () => {
  for (const each of await casesOf('a loop ends after the first turn at whose end its condition holds')) {
    expect(each).toMatchObject({ turns: { turn: 7 }, work: { items: 28 } });
    expect(each.metrics['turns taken'].value).toBe(7);
    expect(each.metrics.items.value * each.time.median).toBeCloseTo(28e9, -3);
    expect(codesOf(each)).not.toContain('reset');
  }
  const [named] = await casesOf('loops and the steps in them are timed by name');
  expect(named.turns).toEqual({ settle: 7, x: 5 });
  expect(named.metrics.all.value).toBe(12);
  expect(Object.keys(named.steps)).toEqual(lacksEventClock(named) ? ['settle'] : ['settle', 'inner']);
});

test.each([
  ['a loop whose later runs would find their work done', 7],
  ['a loop whose later runs would never end', 3],
])('%s is timed from its starting contents', async (name, turn) => {
  const [each] = await casesOf(name);
  expect(each.turns).toEqual({ turn });
  expect(codesOf(each)).toContain('reset');
});

test('lanes last at least as long as each of their steps', async ({ skip }) => {
  const [lanes] = await casesOf('lanes and their steps are timed by name');
  skip(lacksEventClock(lanes), 'only events can time the steps of lanes');
  const { steps, sizes } = lanes;
  expect(steps.both).toBeGreaterThanOrEqual(Math.max(steps.left, steps.right));
  expect(Math.min(steps.left, steps.right)).toBeGreaterThan(0);
  expect(sizes.steps).toBe(4);
});

test('a metric reads the errors of a named check', async () => {
  const [{ metrics, checks }] = await casesOf('a named check gives its errors to a metric');
  expect([metrics.worst.value, metrics.norm.value, checks[1].name]).toEqual([1, 1.25, 'near']);
});
