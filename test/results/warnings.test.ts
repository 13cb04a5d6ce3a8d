import { expect, test } from 'vitest';
import { figuresOf } from '../../src/pipeline/results/figures.js';

const steady = (time) => Array(6).fill(time);

/** The figures of a made-up case that moves a gigabyte, and by default is above all doubt. */
function figures({
  rounds = Array(5).fill(steady(1e6)),
  host = (time) => time + 15e3,
  footprint = {},
  device = {},
  metric = {},
  cores = undefined,
  settings = {},
  stopped = 'precision',
  planned = rounds.length,
  valueAt = ({ time }) => 1e18 / time,
} = {}) {
  return figuresOf({
    record: { suite: 's', benchmark: 'b', parameters: {}, device: 'd' },
    device: {
      id: 'd',
      name: 'd',
      platform: 'p',
      type: 'gpu',
      driver: '1',
      cacheSize: 2 ** 22,
      timerResolution: 1000,
      launchFloor: { device: 6e3, host: 17e3 },
      ...device,
    },
    settings: {
      timer: 'device',
      statistic: 'median',
      batch: 1,
      cache: 'warm',
      iterations: { min: 10, max: 1000, precision: 0.01 },
      expect: [],
      ...settings,
    },
    metrics: [{ name: 'bytes', unit: 'B/s', better: 'higher', work: 1e9, valueAt, ...metric }],
    validation: {
      checks: [],
      buildTime: 1,
      firstLaunch: 1,
      footprint: { workingSet: 2 ** 30, patterned: [], zeroCopy: false, ...footprint },
    },
    rounds: rounds.map((device) => ({
      samples: { device, host: device.map(host), enqueue: device.map(() => 5e3) },
      steps: [],
      stopped,
      cores,
    })),
    planned,
  });
}

test('a sound case has no warning', () => {
  expect(figures()).toMatchObject({
    warnings: [],
    stopped: 'precision',
    metrics: { bytes: { value: 1e12 } },
  });
});

test.each([
  [['noisy'], { rounds: [1e6, 1.3e6, 0.9e6, 1.2e6, 1e6].map(steady) }],
  [['noisy'], { rounds: [[1e6]] }],
  [['drift'], { rounds: Array(5).fill(Array.from({ length: 30 }, (_, at) => 1e6 + 4e3 * at)) }],
  [['launch-floor', 'timer-resolution'], { rounds: Array(5).fill(steady(7e3)) }],
  [['launch-floor'], { rounds: Array(5).fill(steady(7e3)), settings: { batch: 100 } }],
  [['cache'], { footprint: { workingSet: 40e6 } }],
  [[], { footprint: { workingSet: 40e6 }, settings: { cache: 'cold' } }],
  [['patterned'], { footprint: { patterned: ['a'] } }],
  [['zero-copy'], { footprint: { zeroCopy: true } }],
  [['incomplete'], { planned: 6 }],
  [['metric'], { valueAt: () => Infinity }],
])('the warnings are %j, each with a remedy', (codes, given) => {
  const { warnings } = figures(given);
  expect(warnings.map(({ code }) => code)).toEqual(codes);
  expect(warnings.filter(({ remedy }) => !remedy)).toEqual([]);
});

test.each([
  ['42 times too short', 1e6 / 42],
  ['near 2^64', 2 ** 64],
  ['zero', 0],
  ['negative', -5],
])("event times that are %s give way to the host's clock", (_, time) => {
  const result = figures({ rounds: Array(5).fill(steady(time)), host: () => 1e6 });
  expect(result).toMatchObject({ timer: 'host', time: { median: 1e6 }, warnings: [{ code: 'clock' }] });
  expect(result.metrics.bytes.value).toBe(1e12);
});

test('the result says why sampling ended', () => {
  const scattered = [1e6, 1.03e6, 0.97e6, 1.02e6, 1e6].map(steady);
  expect(figures({ rounds: scattered, stopped: 'time' }).stopped).toBe('time');
  expect(figures({ rounds: scattered, stopped: 'max' }).stopped).toBe('max');
  expect(figures({ rounds: scattered }).stopped).toBe('rounds');
  expect(figures({ settings: { iterations: { min: 30, max: 30, precision: 0.01 } } }).stopped).toBe('count');
});

test('a margin of millions of percent is given in words', () => {
  const { warnings } = figures({ rounds: [steady(1e6), steady(5e6)] });
  expect(warnings.find(({ code }) => code === 'noisy').message).toContain('may be off tenfold');
});

test('a case whose threads waited for their cores says so, and records those that it had', () => {
  const found = [0.3, 0.2].map((waited) => figures({ cores: { ran: 1.52, waited } }));
  expect(found.map(({ cores, warnings }) => [cores, ...warnings.map(({ code }) => code)])).toEqual([
    [1.5, 'contended'],
    [1.5],
  ]);
});

test('on a CPU, a rate is impossible beyond what its vectors can do', () => {
  const isImpossible = (rate, vectorBytes, narrowest = 4) =>
    figures({
      device: { type: 'cpu', computeUnits: 2, clockMHz: 2400, vectorBytes },
      metric: { name: 'ops', unit: 'OP/s' },
      footprint: { narrowest },
      valueAt: () => rate,
    }).warnings.some(({ code }) => code === 'impossible');
  expect([
    isImpossible(600e9, 32),
    isImpossible(550e9, 32),
    isImpossible(600e9, 64),
    isImpossible(600e9, 32, 1),
  ]).toEqual([true, false, false, false]);
});
