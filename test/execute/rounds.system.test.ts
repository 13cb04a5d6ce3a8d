import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerProcess } from '../../dist/devices/worker-process.js';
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
  expect(stderr).toMatch(/samples=2: ok\n.*samples=7: ok\n.*round 2/);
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

/** Two cores and plenty of memory, as far as the command can tell, so that any machine starts two builders. */
function withRoomForBuilders() {
  vi.spyOn(os, 'availableParallelism').mockReturnValue(2);
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  return {
    ...SHARED_WORKER,
    open: (device) => OWN_WORKERS.open({ ...device, facts: { ...device.facts, globalMemory: 2 ** 34 } }),
  };
}

test('programs that builders take on give their own cases, a failed one too', async () => {
  const backend = withRoomForBuilders();
  const ask = vi.spyOn(WorkerProcess.prototype, 'ask');
  const { cases } = await runSuite(
    `
benchmarks:
  mark:
    code: |
      kernel void mark(global int *out) { int room[k == 5 ? -1 : 1]; *out = k; }
    parameters: { k: { from: 1, to: 16 } }
    defines: [k]
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: mark, global: 1 }
    iterations: 1
    validate: out[0] == k
`,
    { backend },
  );
  expect(cases).toHaveLength(16);
  expect(cases.filter(({ status }) => status !== 'ok')).toMatchObject([
    { parameters: { k: 5 }, status: 'error' },
  ]);

  const requests = ask.mock.calls.map(([type, program], at) => ({
    type,
    program,
    process: ask.mock.contexts[at],
    answer: ask.mock.settledResults[at],
  }));
  const builds = requests.filter(({ type }) => type === 'build');
  const firstRun = requests.find(({ type }) => type === 'run');
  const builders = new Set(builds.map(({ process }) => process));
  expect([builds.length, builders.size, builders.has(firstRun?.process)]).toEqual([16, 2, false]);
  expect(requests.indexOf(builds[15])).toBeLessThan(requests.indexOf(firstRun));
  // The measuring worker only fetches a program from the driver's cache, so the time is the builder's.
  for (const { parameters, buildTime } of cases.filter(({ status }) => status === 'ok')) {
    const build = builds.find(({ program }) => program.source.includes(`#define k ${parameters.k}\n`));
    expect(build?.answer.value).toBeGreaterThan(0);
    expect(buildTime).toBeGreaterThanOrEqual(build?.answer.value);
  }
});
