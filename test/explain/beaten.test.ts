// Limits that were probed on a busy machine.

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { limitsBeaten } from '../../src/commands/explain/bounds.js';
import { withKeptLimits } from '../../src/commands/explain/limits.js';
import { bestLimits } from '../../src/pipeline/report/lineup/limits.js';
import { results, timed } from '../report/made-up.js';
import { bench, scratch } from '../support/bench.js';
import { scripted } from '../support/scripted.js';
import { CARD, kernel } from './support.js';

beforeEach(() => void vi.stubEnv('XDG_CACHE_HOME', scratch()));
afterEach(() => vi.unstubAllEnvs());

const SUITE = `
benchmarks:
  mine:
    code: 'kernel void k(global float *x) { *x = 1; }'
    parameters: { mine: 1 }
    buffers: { x: { type: float, length: 1 } }
    run: { kernel: k, global: 1 }
    flops: 2 * 8 * 16Ki * 8 * 127 * 65
    iterations: 2
    validate: x[i] == 1
`;

/** The case takes `time`, and the probe each of `probes` in turn, in milliseconds. Both do the same work. */
async function explained(time: number, probes: number[], suite = SUITE) {
  let opened = -2;
  const inner = scripted(({ values }) => 1e6 * (values.mine ? time : probes[opened]));
  const open = (...args) => {
    opened++;
    return inner.open(...args);
  };
  const { stdout, stderr } = await bench(['explain', 's.yaml', '--json'], {
    cwd: scratch({ 's.yaml': suite }),
    backend: { ...inner, open },
  });
  const ended = JSON.parse(stdout);
  return { share: ended.cases[0].explain.share, probes: opened + 1, stderr, results: ended };
}

test('a limit that a validated case beats is measured again, and the new one is kept', async () => {
  expect(await explained(8, [4])).toMatchObject({ share: expect.closeTo(0.5), probes: 1 });
  expect(await explained(2, [1])).toMatchObject({
    share: expect.closeTo(0.5),
    probes: 1,
    stderr: expect.stringContaining('(fp32) again, since a validated case beat them'),
  });
  expect(await explained(4, [])).toMatchObject({ share: expect.closeTo(0.25), probes: 0 });
});

test('a probe that has just been disturbed is repeated once, and a worse one replaces nothing', async () => {
  expect(await explained(2, [4, 1])).toMatchObject({ share: expect.closeTo(0.5), probes: 2 });
  expect(await explained(0.5, [4])).toMatchObject({ share: expect.closeTo(2), probes: 1 });
});

test('neither a case within 15% of the limit nor an unvalidated one has it measured again', async () => {
  await explained(8, [4]);
  expect((await explained(3.6, [])).probes).toBe(0);
  expect((await explained(1, [], SUITE.replace(/ +validate.*/, ''))).probes).toBe(0);
});

test('a plain run does not record a limit that it beats, and the next explain measures it again', async () => {
  const [{ limits, ...device }] = (await explained(8, [4])).results.devices;
  const recorded = (share: number) => {
    const more = { work: { flops: share * limits.arithmetic.fp32 }, arithmetic: 'fp32', kernels: [kernel()] };
    return withKeptLimits(results([timed({}, 1e9, more)], { devices: [device] })).devices[0].limits;
  };
  expect([recorded(1.1), recorded(3)]).toEqual([limits, { arithmetic: {} }]);
  expect(await explained(8, [1])).toMatchObject({ share: expect.closeTo(0.125), probes: 1 });
  expect((await explained(8, [])).probes).toBe(0);
});

test.each([
  ['memory', { work: { bytes: 2e9 }, workingSet: 1e9 }, {}],
  ['fp64', { work: { flops: 25e9 }, arithmetic: 'fp64' }, {}],
  ['transfer', {}, { upload: 50e6, usesMemory: false }],
  ['launch', {}, { commands: 501 }],
])('a case that would take a millisecond at the %s limit beats it in half that', (name, more, asks) => {
  const demand = {
    commands: 1,
    upload: 0,
    download: 0,
    pageable: 0,
    usesMemory: true,
    lanes: false,
    ...asks,
  };
  const beatenIn = (time: number) => limitsBeaten({ result: timed({}, time, more), device: CARD, demand });
  expect([beatenIn(0.5e6), beatenIn(0.9e6)]).toEqual([[name], []]);
});

test('of two probes, each limit and each level of memory has the better figure', () => {
  const levels = (...rates: number[]) => rates.map((rate, at) => ({ size: 2 ** at, rate }));
  const busy = { memory: levels(90, 30, 9, 5), transfer: { upload: 1, download: 4 }, launch: 8 };
  const quiet = { memory: levels(80, 40, 10), transfer: { upload: 3, download: 3 }, launch: 2 };
  const best = { memory: levels(90, 40, 10), transfer: { upload: 3, download: 4 }, launch: 2 };
  expect([bestLimits(busy, quiet), bestLimits(quiet, busy)]).toEqual([best, best]);
});
