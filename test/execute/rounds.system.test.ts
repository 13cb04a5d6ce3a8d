import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerProcess } from '../../dist/pipeline/devices/worker-process.js';
import { runSuite } from '../support/bench.js';
import { OWN_WORKERS, SHARED_WORKER } from '../support/workers.js';

test('rounds are spread over the run, and an exact count is shared among them', async () => {
  const { cases, stderr } = await runSuite(
    `
benchmarks:
  mark:
    code: kernel void mark(global int *out) { *out = 1; }
    parameters: { samples: [2, 7] }
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: mark, global: 1 }
    iterations: samples
    validate: out == [1]
`,
    { args: ['--rounds', '3'] },
  );
  expect(cases.map(({ rounds }) => rounds)).toEqual([
    [1, 1],
    [3, 2, 2],
  ]);
  expect(cases.map(({ samples }) => samples.device.length)).toEqual([2, 7]);
  expect(stderr).toMatch(/\[100%\] round 3 of 3, .*samples=7\n/);
  for (const { buildTime, firstLaunch, time } of cases) {
    expect(Math.min(buildTime, firstLaunch)).toBeGreaterThan(0);
    expect([time.min, time.q1, time.median, time.q3, time.max].toSorted((a, b) => a - b)).toEqual([
      time.min,
      time.q1,
      time.median,
      time.q3,
      time.max,
    ]);
  }
});

test('what a run touches decides the warnings of a bandwidth figure', async () => {
  const { cases } = await runSuite(`
defaults:
  buffers:
    a: { type: float, length: 1Ki, fill: random }
    b: { type: float, length: 1Ki }
  run: { copy: a, to: b }
  bytes: sizeof(a)
  iterations: 2
  validate: b == a
benchmarks:
  warm: {}
  cold: { cache: cold }
  patterned: { buffers: { a: { type: float, length: 1Ki, fill: i } } }
  upload: { buffers: { a: { type: float, length: 1Ki, fill: random, memory: host } } }
`);
  const codes = ({ warnings }) =>
    warnings.map(({ code }) => code).filter((code) => ['cache', 'patterned', 'zero-copy'].includes(code));
  expect(cases.map(codes)).toEqual([['cache'], [], ['cache', 'patterned'], ['zero-copy']]);
});

/** Three cores and plenty of memory, as far as the command can tell, so that any machine starts two builders. */
function withRoomForBuilders(facts: object) {
  vi.spyOn(os, 'availableParallelism').mockReturnValue(3);
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  return {
    ...SHARED_WORKER,
    open: (device) =>
      OWN_WORKERS.open({ ...device, facts: { ...device.facts, globalMemory: 2 ** 34, ...facts } }),
  };
}

// PoCL's programs pass through its cache, and every other driver's as binaries.
test.each([
  ['through the cache', {}],
  ['as binaries', { platform: 'Another' }],
])("builders' programs reach their cases %s, a failed one too", async (way, facts) => {
  const backend = withRoomForBuilders(facts);
  const { ask: send } = WorkerProcess.prototype;
  const ask = vi.spyOn(WorkerProcess.prototype, 'ask');
  // The measuring worker builds too. It is held back until the builders have taken all but its first program.
  let [handed, release] = [0, () => {}];
  const taken = new Promise<void>((resolve) => {
    release = resolve;
  });
  // The builders wait for it in turn, or a quick one could take that first program too.
  let begin = () => {};
  const begun = new Promise<void>((resolve) => {
    begin = resolve;
  });
  ask.mockImplementation(async function (type, ...rest) {
    if (type === 'build') begin();
    if (type === 'handOver') await begun;
    if (type === 'handOver' && ++handed === 5) release();
    if (type === 'build') await taken;
    return send.call(this, type, ...rest);
  });
  const { cases } = await runSuite(
    `
benchmarks:
  mark:
    code: |
      kernel void mark(global int *out) { int room[k == 5 ? -1 : 1]; *out = k; }
    parameters: { k: { from: 1, to: 6 } }
    defines: [k]
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: mark, global: 1 }
    iterations: 1
    validate: out[0] == k
`,
    { backend },
  );
  expect(cases.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok', 'error', 'ok']);

  const types = ask.mock.calls.map(([type]) => type);
  const [adopt, run] = [types.indexOf('adopt'), types.indexOf('run')];
  expect([types.lastIndexOf('handOver') < adopt, adopt < types.indexOf('calibrate')]).toEqual([true, true]);
  expect(ask.mock.contexts[types.indexOf('handOver')]).not.toBe(ask.mock.contexts[run]);
  const adopted = ask.mock.calls[adopt][1];
  expect(adopted).toHaveLength(5);
  for (const [{ source }, built] of adopted) {
    const { buildTime, message } = cases[Number(/#define k (\d)/.exec(source)?.[1]) - 1];
    expect([buildTime, message]).toEqual([built.buildTime, built.message]);
    if (!message) expect(built.binary !== undefined).toBe(way === 'as binaries');
  }
});
