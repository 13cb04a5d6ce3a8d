import { expect, test } from 'vitest';
import { runPlan } from '../../src/pipeline/execute/run.js';
import { planOf } from '../suite/support.js';
import { countingSuite } from '../support/running.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

/** `lines` are more keys of the benchmark. */
function counting(n: string, iterations = '6', lines = '') {
  return planOf(`${countingSuite(n).replace('iterations: 2', `iterations: ${iterations}`)}    ${lines}\n`);
}

test('each round goes over all the cases, and only the first validates', async () => {
  const backend = scripted();
  await runPlan(counting('[1, 2]'), { backend, rounds: 3 });
  expect(backend.calls.map(({ values }) => values.n)).toEqual([1, 2, 1, 2, 1, 2]);
  expect(backend.calls.map(({ validate }) => validate)).toEqual([true, true, false, false, false, false]);
});

test('an exact count is shared among the rounds, and each round has a sample', async () => {
  const { cases } = await runPlan(counting('[1, 2, 7]', 'n'), { backend: scripted(), rounds: 3 });
  expect(cases.map(({ rounds }) => rounds)).toEqual([[1], [1, 1], [3, 2, 2]]);
});

test('adaptive sampling shares its limits and its time, and not its precision', async () => {
  const backend = scripted();
  await runPlan(counting('1', '{ min: 5, max: 101, time: 2s, precision: 3% }'), { backend, rounds: 2 });
  expect(backend.calls.map(({ sampling }) => sampling)).toEqual([
    { min: 3, max: 51, time: 1e9, precision: 0.03 },
    { min: 2, max: 50, time: 1e9, precision: 0.03, steady: 1_005_000 },
  ]);
});

test("a case's figures are those of all its rounds, in order", async () => {
  const backend = scripted(({ earlier }) => [3e6, 1e6, 2e6][earlier]);
  const { cases } = await runPlan(counting('1'), { backend, rounds: 3 });
  expect(cases).toMatchObject([
    {
      validated: true,
      samples: { device: [3e6, 3e6, 1e6, 1e6, 2e6, 2e6] },
      time: { min: 1e6, median: 2e6, max: 3e6 },
      firstLaunch: 6e6,
      warnings: [{ code: 'noisy' }],
    },
  ]);
});

test.each(['invalid', 'error', 'crashed', 'timeout'] as const)(
  'a case that is %s in a later round has no figure and no further round, and the others go on',
  async (status) => {
    const backend = scripted(({ values, earlier }) => (values.n === 1 && earlier === 1 ? status : undefined));
    const { cases } = await runPlan(counting('[1, 2]'), { backend, rounds: 3 });
    expect(backend.calls.map(({ values }) => values.n)).toEqual([1, 2, 1, 2, 2]);
    expect(cases).toMatchObject([{ status }, { status: 'ok', rounds: [2, 2, 2] }]);
    expect(Object.keys(cases[0]).filter((key) => ['time', 'metrics', 'samples'].includes(key))).toEqual([]);
  },
);

test('devices are used one after another, and a skipped case never reaches one', async () => {
  const backend = scripted(undefined, [scriptedDevice('a'), scriptedDevice('b', { computeUnits: 1 })]);
  const plan = counting('[1, 2]', '1', 'requires: device.computeUnits >= n');
  const { cases } = await runPlan(plan, { backend });
  expect(backend.events.join(', ')).toBe('a calibrate, a run, a run, a close, b calibrate, b run, b close');
  expect(cases.map(({ device, status }) => `${device} ${status}`)).toEqual([
    'a ok',
    'a ok',
    'b ok',
    'b skipped',
  ]);
});

test('programs are built ahead in batches, and never in a later round', async () => {
  const backend = scripted();
  await runPlan(counting('{ from: 1, to: 72 }', '2', 'defines: { N: $n }'), { backend });
  const runs = (count: number) => Array(count).fill('a run');
  expect(backend.events.slice(0, -1)).toEqual([
    'a prepare 64',
    'a calibrate',
    ...runs(64),
    'a prepare 8',
    ...runs(8 + 72),
  ]);
});

test('cases with more programs than a worker keeps finish a block at a time', async () => {
  const backend = scripted();
  await runPlan(counting('{ from: 1, to: 130 }', '2', 'defines: { N: $n }'), { backend });
  expect(backend.calls.slice(-5).map(({ values }) => values.n)).toEqual([128, 129, 130, 129, 130]);
});

test("a timeout that is given replaces the suite's", async () => {
  const backend = scripted();
  for (const timeout of [undefined, 5e9])
    await runPlan(counting('1', '1', 'timeout: 2s'), { backend, timeout });
  expect(backend.calls.map(({ timeout }) => timeout)).toEqual([2e9, 5e9]);
});

test('progress reaches 1, though a case fails early', async () => {
  const shares: number[] = [];
  const backend = scripted(({ values }) => (values.n === 1 ? 'invalid' : undefined));
  await runPlan(counting('[1, 2]'), { backend, rounds: 2, onProgress: ({ done }) => shares.push(done) });
  expect(shares).toEqual([0.5, 0.75, 1]);
});

test('an abort keeps the rounds so far, and does not blame the case whose worker it killed', async () => {
  const stop = new AbortController();
  const backend = scripted(({ values, earlier }) => {
    if (values.n === 1 || earlier === 0) return undefined;
    stop.abort();
    return 'crashed';
  });
  const { run, cases } = await runPlan(counting('[1, 2]'), { backend, rounds: 3, signal: stop.signal });
  expect(run?.complete).toBe(false);
  expect(cases.map(({ status, rounds }) => [status, rounds])).toEqual([
    ['ok', [2, 2]],
    ['ok', [2]],
  ]);
  for (const { warnings } of cases) expect(warnings.map(({ code }) => code)).toContain('incomplete');
});
