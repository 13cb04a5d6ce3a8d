// What the commands do, as a program would ask for it: with no terminal.

import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { compareSuites } from '../../src/commands/compare/suites.js';
import { mergeRuns } from '../../src/commands/run/merge.js';
import { runSuites } from '../../src/commands/run/record.js';
import { tuneSuites } from '../../src/commands/tune/tune.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { byCost, costing } from '../compare/support.js';
import { scratch } from '../support/bench.js';
import { scripted } from '../support/scripted.js';

const printed = vi.fn(() => true);
beforeEach(() => {
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation(printed);
  for (const name of ['log', 'error'] as const) vi.spyOn(console, name).mockImplementation(printed);
});
afterEach(() => {
  vi.restoreAllMocks();
  expect([printed.mock.calls, process.exitCode]).toEqual([[], undefined]);
});

function project() {
  const cwd = scratch({ 'old.yaml': costing(1, '[1, 2]'), 'new.yaml': costing('1 + n / 10', '[1, 2]') });
  return (name: string) => join(cwd, name);
}

test('a run is stored, resumed from its folder alone, and merged with another shard', async () => {
  const path = project();
  const controller = new AbortController();
  const shard = (index: number) => ({
    shard: { index, count: 2 },
    out: path(`${index}`),
    backend: scripted(),
  });
  const stopped = { ...shard(1), signal: controller.signal, onProgress: () => controller.abort() };
  expect((await runSuites([path('old.yaml')], stopped)).results.run.complete).toBe(false);
  const resumed = await runSuites([], { resume: path('1'), backend: scripted() });
  expect(resumed).toMatchObject({ report: path('1/report.html'), results: { run: { complete: true } } });

  const onProblem = vi.fn();
  await runSuites([path('old.yaml')], { ...shard(2), onProblem });
  await mergeRuns([path('1'), path('2')], { out: path('all') });
  expect(readResults(path('all')).cases.map(({ parameters }) => parameters.n)).toEqual([1, 2]);

  await runSuites([path('old.yaml')], { out: path('energy'), energy: true, backend: scripted(), onProblem });
  expect(onProblem.mock.calls).toEqual([[expect.stringContaining('does not tell its energy')]]);
});

test.each([
  [2e6, false, [{ n: 1 }]],
  [1e6, true, []],
])('a search whose time is bound by %d is unsolved: %s', async (limit, unsolved, winners) => {
  const path = project();
  const bound = [{ metric: 'time', operator: '<', limit }];
  const tuned = await tuneSuites([path('new.yaml')], { bound, out: path('out'), backend: scripted(byCost) });
  expect([tuned.unsolved, readResults(path('out')).searches[0].winners]).toEqual([unsolved, winners]);
});

test.each([
  [undefined, undefined],
  [0.05, 'failed'],
  [0.5, 'passed'],
])('with a threshold of %s, the gate on two suites is %s', async (threshold, gate) => {
  const path = project();
  const request = { threshold, save: path('kept'), backend: scripted(byCost) };
  const judged = await compareSuites(path('old.yaml'), path('new.yaml'), request);
  expect([judged.gate, judged.comparison.cases.map(({ verdict }) => verdict)]).toEqual([
    gate,
    ['slower', 'slower'],
  ]);
  expect(readResults(path('kept/base')).run.plan).not.toBe(readResults(path('kept/new')).run.plan);
});
