import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  compare,
  compareSuites,
  explain,
  InputError,
  devices as listDevices,
  load,
  NoDeviceError,
  open,
  parse,
  plan,
  render,
  run,
  tune,
} from '../src/index.js';
import { DEVICE, scratch } from './support/bench.js';

const devices = DEVICE.slice(1);

function suites(check = 'out[i] == 1') {
  const suite = `
benchmarks:
  ones:
    code: 'kernel void k(global int *out) { out[get_global_id(0)] = 1; }'
    parameters: { n: [4, 8, 16] }
    buffers: { out: { type: int, length: n } }
    run: { kernel: k, global: n }
    iterations: 2
    validate: ['${check}']`;
  return load(join(scratch({ 's.yaml': suite }), 's.yaml'));
}

test('a suite goes from its file to a report and a comparison', async () => {
  const chosen = plan(suites(), { set: { n: [32, '1Ki'] } });
  expect([chosen.count, [...chosen.cases()].map(({ parameters }) => parameters)]).toEqual([
    2,
    [{ n: 32 }, { n: 1024 }],
  ]);
  const shares: number[] = [];
  const results = await run(chosen, { devices, rounds: 2, onProgress: ({ done }) => shares.push(done) });
  expect(shares).toEqual([0.25, 0.5, 0.75, 1]);
  expect(results.cases).toMatchObject(Array(2).fill({ status: 'ok', validated: true }));
  expect(compare(results, results).cases.map(({ ratio }) => ratio)).toEqual([1, 1]);
  expect((await render(results, { format: 'csv' })).trim().split('\n')).toHaveLength(3);
});

test('an abort gives the cases so far', async () => {
  const stop = new AbortController();
  const results = await run(plan(suites()), {
    devices,
    rounds: 1,
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  expect([results.run?.complete, results.cases.length]).toEqual([false, 1]);
});

test('bad input is an InputError, and a missing device a NoDeviceError', async () => {
  expect(() => plan(suites('oot[i] == 1'))).toThrow(/s\.yaml:9:\d+: error: .*oot/);
  expect(() => load([])).toThrow(InputError);
  expect(() => plan({ paths: [] })).toThrow(InputError);
  await expect(run(plan(suites()), { rounds: 0 })).rejects.toThrow(InputError);
  await expect(run(plan(suites()), { devices: ['abacus'] })).rejects.toThrow(NoDeviceError);
});

test('a session serves every kind of call in turn, and outlasts an abort', async () => {
  const ones = (value: string, n: unknown = 4) => ({
    benchmarks: {
      ones: {
        code: `kernel void k(global int *out) { out[get_global_id(0)] = ${value}; }`,
        parameters: { n },
        buffers: { out: { type: 'int', length: 8 } },
        run: { kernel: 'k', global: 8, local: 'n' },
        iterations: 2,
        validate: 'out[i] == 1',
      },
    },
  });
  const session = open();
  const options = { devices, session };
  const [found, tuned, explained] = await Promise.all([
    listDevices(options),
    tune(plan(parse(ones('1', [2, 4, 8]))), { ...options, budget: { cases: 2 } }),
    explain(plan(parse(JSON.stringify(ones('1')))), options),
  ]);
  expect(found).toMatchObject([{ id: tuned.devices[0].id }]);
  expect(tuned.searches).toMatchObject([{ space: 3, trials: [{}, {}] }]);
  expect(explained.cases).toMatchObject([{ explain: expect.anything() }]);

  const endless = ones('0; while (((volatile global int *)out)[0] == 0)');
  const ended = await run(plan(parse(endless)), { ...options, signal: AbortSignal.timeout(1000) });
  expect(ended.run.complete).toBe(false);

  const folder = scratch({ 'old.yaml': JSON.stringify(ones('1')), 'new.yaml': JSON.stringify(ones('2')) });
  const verdict = await compareSuites(join(folder, 'old.yaml'), join(folder, 'new.yaml'), {
    ...options,
    requireFaster: 0.03,
  });
  expect(verdict).toMatchObject({ passed: false, cases: [{ verdict: 'wrong', base: { status: 'ok' } }] });
  await session.close();
  await expect(listDevices(options)).rejects.toThrow('not yet closed');
});

const SPINS = (turns: number) => `
benchmarks:
  spin:
    code: 'kernel void k(global uint *out, int turns) { for (int k = 0; k < turns; k++) out[0] = out[0] * out[0] + k; }'
    parameters: { turns: ${turns} }
    buffers: { out: { type: uint, length: 1, fill: 1, reset: true } }
    run: { kernel: k, global: 1 }
    iterations: 12
    warmup: 0
`;

test("today's setting of a parsed suite is its own, whatever its folder holds", async () => {
  const suites = parse(SPINS(3000), { folder: scratch({ 'suite.yaml': SPINS(5000) }) });
  const { searches } = await tune(plan(suites, { set: { turns: [1000, 2000] } }), { devices });
  expect(searches[0].gain.over).toEqual({ turns: 3000 });
});

test('a call that waits in a session ends at its abort, and those around it go on', async () => {
  const [session, stop, order] = [open(), new AbortController(), []];
  const call = (name, signal?) =>
    run(plan(parse(SPINS(1))), { devices, session, signal }).then(
      () => order.push(name),
      (error) => order.push(error.name),
    );
  const calls = [call('first'), call('second', stop.signal), call('third')];
  stop.abort();
  await Promise.all([...calls, session.close()]);
  expect(order).toEqual(['AbortError', 'first', 'third']);
});

test('a call that is aborted already does not wait for its turn', async () => {
  const session = open();
  const first = listDevices({ session });
  await expect(listDevices({ session, signal: AbortSignal.abort() })).rejects.toHaveProperty(
    'name',
    'AbortError',
  );
  await Promise.all([first, session.close()]);
});

test("a search's progress reaches its end, within any budget", async () => {
  const shares = [];
  await tune(plan(parse(SPINS(1)), { set: { turns: [1, 2, 3] } }), {
    devices,
    budget: { seconds: 600 },
    onProgress: ({ done }) => shares.push(done),
  });
  expect(shares.at(-1)).toBe(1);
});
