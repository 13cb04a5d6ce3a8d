// Journals that the release left half done, resumed on a scripted copy of the device that they name.

import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, scratch } from '../support/bench.js';
import { journalLines } from '../support/running.js';
import { scripted } from '../support/scripted.js';
import { V1 } from './support.js';

function diedRun(name: string) {
  const cwd = scratch();
  cpSync(join(V1, name), cwd, { recursive: true });
  rmSync(join(cwd, 'results.json'), { force: true });
  const [header, ...entries] = journalLines(cwd).map((line) => JSON.parse(line));
  const backend = scripted(undefined, header.devices);
  const resume = () => bench([header.order.command, 'suite.yaml', '--resume', '.'], { cwd, backend });
  return { cwd, entries, calls: backend.calls, resume };
}

test('a search keeps every trial, repeats none, and spends the rest of its budget', async () => {
  const { cwd, entries, calls, resume } = diedRun('search');
  const released = readResults(join(V1, 'search')).searches ?? [];
  const done = entries.filter(({ result }) => result).length;
  expect([done, released[0].trials.length]).toEqual([14, 24]);
  expect((await resume()).code).toBe(0);
  const [{ trials, ...search }] = readResults(cwd).searches;
  expect({ ...search, trials: released[0].trials }).toMatchObject(released[0]);
  expect(trials.slice(0, done)).toMatchObject(released[0].trials.slice(0, done));
  expect(new Set(trials.map(({ parameters }) => JSON.stringify(parameters))).size).toBe(24);
  expect(calls.slice(0, 24 - done).map(({ values }) => values)).toEqual(
    trials.slice(done).map(({ parameters }) => parameters),
  );
});

test("a search's stored results lack its defines, and resuming it adds them", async () => {
  const refused = await bench(['report', join(V1, 'search'), '--format', 'header']);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('bench tune --resume') });
  const { cwd, resume } = diedRun('search');
  await resume();
  const { stdout } = await bench(['report', cwd, '--format', 'tuning']);
  const [{ parameters }] = JSON.parse(stdout).benchmarks[0].sizes[0].winners;
  expect(parameters).toEqual(readResults(join(V1, 'search')).searches[0].winners[0]);
});

test("a run whose source is chosen by a device's facts goes on, and keeps all that it had", async () => {
  const { cwd, entries, calls, resume } = diedRun('chosen-source');
  const [{ floor }, , { visited }, { result }] = entries;
  expect((await resume()).code).toBe(0);
  expect(calls).toMatchObject([{ values: { n: 2, kind: 'cpu' }, validate: false }]);
  const { devices, cases } = readResults(cwd);
  const { checks, buildTime, firstLaunch } = visited.validation;
  const samples = { device: [...visited.round.samples.device, 1e6, 1e6] };
  expect(cases).toMatchObject([result, { checks, buildTime, firstLaunch, samples }]);
  expect(devices).toMatchObject([{ launchFloor: floor }]);
});

test('such a run is refused once that source has changed', async () => {
  const { cwd, resume } = diedRun('chosen-source');
  appendFileSync(join(cwd, 'cpu.cl'), '\n');
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringMatching(/cannot resume.*cpu\.cl/) });
});

test("a workload's search goes on in the middle of a setting", async () => {
  const { cwd, entries, calls, resume } = diedRun('../v0.2/workload');
  expect((await resume()).code).toBe(0);
  const [{ trials }] = readResults(cwd).searches;
  const [, first, second, third] = entries.map(({ result }) => result?.time.median);
  expect(trials.map(({ value }) => value).slice(0, 2)).toEqual([3 * first + second, 3 * third + 1e6]);
  expect(calls[0].values).toMatchObject({ n: 2 ** 19, waste: 50 });
});

test('an explanation keeps its finished case, and gives the others their second round', async () => {
  const { cwd, entries, resume } = diedRun('../v0.2/new-keys');
  await resume();
  const { cases } = readResults(cwd);
  expect(cases[0].samples).toEqual(entries.at(-1).result.samples);
  expect(cases.map(({ rounds }) => rounds)).toEqual(Array(3).fill([2, 2]));
});
