import { expect, test } from 'vitest';
import { limitsFrom } from '../../src/commands/explain/limits.js';
import { occupancyOf } from '../../src/commands/explain/occupancy.js';
import { device, failed, timed } from '../report/made-up.js';
import { CARD, explained, kernel } from './support.js';

const MS = 1e6;
const bytes = { work: { bytes: 1e9 } };
const flops = { work: { flops: 10e9 }, arithmetic: 'fp32' };
const link = { usesMemory: false, upload: 10e6, download: 10e6 };

test.each([
  ['main memory', 'memory', 0.5, MS, bytes, {}],
  ['the cache that holds the working set', 'memory', 0.2, MS, { ...bytes, workingSet: 2 ** 22 }, {}],
  [
    'main memory, where caches are cold',
    'memory',
    0.5,
    MS,
    { ...bytes, workingSet: 2 ** 22, cache: 'cold' },
    {},
  ],
  ['floats', 'arithmetic', 0.2, MS, flops, {}],
  ['doubles', 'arithmetic', 0.4, MS, { ...flops, arithmetic: 'fp64' }, {}],
  ['the nearer of two limits', 'memory', 0.5, MS, { ...flops, work: { bytes: 1e9, flops: 10e9 } }, {}],
  ['each direction of the link in turn', 'transfer', 0.6, MS, {}, link],
  ['both directions at once', 'transfer', 0.4, MS, {}, { ...link, lanes: true }],
  ['the link alone, where no step stays on the device', 'transfer', 0.6, MS, { work: { bytes: 9e9 } }, link],
  [
    'the link, where transfers take most of the time',
    'transfer',
    0.12,
    5 * MS,
    { work: { bytes: 2e9 }, timeline: { steps: [{ transfer: true, share: 0.8 }] } },
    { ...link, usesMemory: true },
  ],
  ['one launch', 'launch', 1, 4900, {}, {}],
  ['a row of launches', 'launch', 0.5, 46_000, {}, { commands: 10 }],
  ['nothing, where it declares no work', 'unknown', undefined, MS, {}, {}],
  [
    'nothing, where the probe lacks its arithmetic',
    'unknown',
    undefined,
    MS,
    { ...flops, arithmetic: 'fp16' },
    {},
  ],
])('a case is held against %s', (_, bound, share, time, more, demand) => {
  expect(explained(time, more, demand).explain).toMatchObject({
    bound,
    ...(share && { share: expect.closeTo(share) }),
  });
});

const loop = { arithmetic: 64, doubles: 0, globalLoads: 0, localLoads: 4, privateAccesses: 0, barriers: 0 };
const slow = (facts, work = flops) => explained(10 * MS, { ...work, kernels: [kernel(facts)] });
const step = (name, share) => ({ name, kernel: name, count: 1, time: share * MS, share });
const SPILLS = { registers: 255, spillStores: 400, spillLoads: 400, privateMemory: 200 };

test.each([
  ['spill', 'spills 400 B', slow(SPILLS)],
  ['private-array', '256 B', slow({ privateMemory: 256 })],
  ['group-size', '24 of 32 lanes', slow({ local: [8] }, bytes)],
  ['few-groups', '10 groups for 100 compute units', slow({ global: [2560] })],
  ['occupancy', '128 registers', slow({ registers: 128 }, bytes)],
  ['doubles', '3 of the 64', slow({ loop: { ...loop, doubles: 3 } })],
  ['global-loads', '128 loads', slow({ loop: { ...loop, globalLoads: 128 } })],
  ['local-loads', '32 loads', slow({ loop: { ...loop, localLoads: 32 } })],
  [
    'sparse',
    '128 MiB of a working set of 1 GiB',
    explained(MS, { work: { bytes: 2 ** 27 }, workingSet: 2 ** 30 }),
  ],
  ['pageable', '6.0%', explained(10 * MS, {}, { ...link, pageable: 20e6 })],
  ['launches', '10 empty launches', explained(25_000, {}, { commands: 10 })],
  ['gaps', '40%', explained(MS, { timeline: { steps: [step('k', 0.6)], gaps: { time: 4e5, share: 0.4 } } })],
  [
    'throttled',
    '75%',
    explained(MS, { ...flops, sensors: { clockMHz: 1500, maxClockMHz: 2000, throttled: ['heat'] } }),
  ],
])('the first advice is %s, and rests on a number', (code, number, { explain }) => {
  expect(explain.advice[0]).toMatchObject({ code, finding: expect.stringContaining(number) });
});

test.each([
  ['is slow for no cause in sight', slow({ loop })],
  ['spills, but is at its limit', explained(0.21 * MS, { ...flops, kernels: [kernel(SPILLS)] })],
  [
    'has few warps, yet keeps the units busy',
    explained(0.28 * MS, { ...flops, kernels: [kernel({ registers: 252 })] }),
  ],
  ['is an empty launch', explained(5000, { kernels: [kernel({ global: [1], local: [1] })] })],
  [
    'spills in a kernel that takes little of the time',
    explained(MS, {
      ...flops,
      kernels: [kernel(SPILLS), kernel({ name: 'main' })],
      timeline: { steps: [step('k', 0.05), step('main', 0.95)] },
    }),
  ],
])('nothing is advised for a case that %s', (_, { explain }) => {
  expect(explain.advice).toEqual([]);
});

test('of many causes, the three largest are named', () => {
  const { advice } = slow({ ...SPILLS, local: [8], loop: { ...loop, doubles: 9, localLoads: 20 } }).explain;
  expect(advice.map(({ code }) => code)).toEqual(['spill', 'doubles', 'group-size']);
});

test.each([
  [{ registers: 32 }, { share: 1, groups: 8, limitedBy: undefined }],
  [{ registers: 33 }, { share: 0.75, groups: 6, limitedBy: 'registers' }],
  [{ local: [4, 8] }, { share: 0.5, groups: 32, limitedBy: 'group size' }],
  [{ localMemory: 48 * 1024 }, { share: 0.5, groups: 4, limitedBy: 'local memory' }],
])('on compute capability 9.0, %j has the occupancy %j', (facts, occupancy) => {
  expect(occupancyOf(kernel(facts), CARD)).toMatchObject(occupancy);
});

test('occupancy is not guessed', () => {
  expect(occupancyOf(kernel({ local: undefined }), CARD)).toBeUndefined();
  expect(occupancyOf(kernel(), device('other'))).toBeUndefined();
});

test("limits come from the probe's validated cases, and a smaller working set is never held to less", () => {
  // The fastest sample of such a case takes about a second.
  const probe = (benchmark, work, parameters = {}, more = {}) =>
    timed(parameters, 1e9 / 0.9979, { benchmark, work, ...more });
  const cases = [
    probe('read', { bytes: 90 }),
    probe('copy', { bytes: 100 }),
    ...[300, 400, 200, 105, 95].map((rate, at) => probe('cache', { bytes: rate }, { size: 2 ** at })),
    probe('fp32', { flops: 700 }),
    probe('fp16', { flops: 9000 }, {}, { validated: false }),
    failed({}, 'invalid', 'wrong', { benchmark: 'fp64' }),
  ];
  const { memory, arithmetic } = limitsFrom(cases, { arithmetic: { int32: 5 } });
  expect(memory.map(({ size, rate }) => [size, Math.round(rate)])).toEqual([
    [1, 400],
    [2, 400],
    [4, 200],
    [8, 100],
  ]);
  expect(arithmetic).toEqual({ int32: 5, fp32: expect.closeTo(700) });
});

test.each([
  ['gpu', 'unknown'],
  ['cpu', 'launch'],
])(
  'on a %s, a run of four empty launches that is shorter than a round trip has the bound %s',
  (type, bound) => {
    const card = { ...CARD, type, launchFloor: { device: 5000, host: 24_000 } };
    expect(explained(20_000, {}, {}, card).explain.bound).toBe(bound);
  },
);
