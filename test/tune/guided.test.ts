// Searches that are bounded by a metric, or that start from other results.

// @module-tag long

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { scripted, scriptedDevice } from '../support/scripted.js';
import { tune } from './support.js';

const SUITE = `
benchmarks:
  series:
    code: 'kernel void k(global int *out) { out[0] = 1; }'
    parameters: { n: 4, terms: { from: 1, to: 40 }, x: { from: 1, to: 30 } }
    buffers: { out: { type: int, length: 4 } }
    run: { kernel: k, global: n }
    iterations: 2
    metrics:
      error: { value: 1.0 / terms ** 3, better: lower }
    validate: ['out[i] == 1']
`;

const smooth = ({ values: { terms, x } }) => 1e6 * (1 + terms / 10) * (1 + Math.abs(x - 7) / 20);
/** No model could find this one. */
const needle = ({ values: { terms, x } }) => (terms === 13 && x === 29 ? 1e6 : 1.2e6);

function search(flags: string[], script = smooth, cwd = scratch({ 's.yaml': SUITE }), devices = ['a']) {
  const backend = scripted(
    script,
    devices.map((id) => scriptedDevice(id)),
  );
  return tune(flags, { cwd, backend });
}

test('the winner is the fastest case within the bound, although the bounded metric comes first', async () => {
  const { searches, stdout, code, cwd } = await search(['--bound', 'error < 1e-3', '--budget', '100']);
  const [{ objective, winners, trials, bounds }] = searches();
  expect([code, objective, winners[0]]).toEqual([0, 'time', { n: 4, terms: 11, x: 7 }]);
  expect(bounds).toEqual([{ metric: 'error', operator: '<', limit: 0.001 }]);
  const outside = trials.filter(({ parameters }) => parameters.terms <= 10);
  expect(trials.filter((trial) => trial.outside && !trial.value)).toEqual(outside);
  expect(stdout).toMatch(/Best on .*\n.* terms=11 x=7/);
  expect(stdout).toContain(`100 of 1200 cases tried, ${outside.length} outside error < 0.001`);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain(
    `${outside.length} did not meet error`,
  );
});

test('a search climbs towards bounds that few cases meet, and says so where none does', async () => {
  const narrow = ['--bound', 'error<=1e-3', '--bound', 'time < 2.05ms', '--metric', 'time', '--budget', '60'];
  expect((await search(narrow)).searches()[0].winners).toEqual([{ n: 4, terms: 10, x: 7 }]);
  const { searches, stdout, code } = await search(['--bound', 'error < 0', '--budget', '5']);
  expect([searches()[0].winners, code]).toEqual([[], 1]);
  expect(stdout).toContain('No winner: no case gave a figure within the bounds.');
  expect(stdout).toMatch(/Best on .*\n.*its search has no winner/);
});

test('a search starts from a sweep of another device and size, and resumes without that', async () => {
  const cwd = scratch({ 's.yaml': SUITE });
  const sweep = ['run', 's.yaml', '--set', 'terms=12,13', '--set', 'x=1,29', '--rounds', '1', '-o', 'other'];
  await bench(sweep, { cwd, backend: scripted(needle, [scriptedDevice('other')]) });
  const flags = ['--metric', 'time', '--budget', '16', '--set', 'n=8', '--from', 'other'];
  const before = (await search(flags, needle, cwd)).searches();
  const best = { n: 8, terms: 13, x: 29 };
  expect([before[0].trials[0].parameters, before[0].winners]).toEqual([best, [best]]);

  rmSync(join(cwd, 'other'), { recursive: true });
  const journal = join(cwd, 'out/journal.jsonl');
  writeFileSync(journal, `${readFileSync(journal, 'utf8').split('\n').slice(0, 5).join('\n')}\n`);
  expect((await search(['--resume', 'out'], needle, cwd)).searches()).toEqual(before);
});

test('each search of a run starts with the winner of the most similar one before it', async () => {
  const flags = ['--metric', 'time', '--budget', '24', '--set', 'n=4,64', '--per', 'n'];
  const bySize = ({ values }) => smooth({ values: { ...values, x: values.x - values.n / 4 } });
  const [small, large, smallOnB, largeOnB] = (await search(flags, bySize, undefined, ['a', 'b'])).searches();
  expect(small.winners[0].x).not.toBe(large.winners[0].x);
  expect([large, smallOnB, largeOnB].map(({ trials }) => trials[0].parameters)).toEqual([
    { ...small.winners[0], n: 64 },
    small.winners[0],
    large.winners[0],
  ]);
});

test.each([
  [['--bound', 'eror < 1'], 'it has time, error'],
  [['--bound', 'error'], 'in quotes'],
  [['--bound', 'error < 0,1'], 'a metric and its limit'],
  [['--bound', 'time < 5'], 'time <= 2ms'],
  [['--from', 'absent'], 'cannot read results from absent'],
  [['--from', join(import.meta.dirname, '../stored/v1/search')], 'no figure of a benchmark named series'],
])('%j is refused before anything runs', async (flags, message) => {
  const { code, stderr, cwd } = await search(flags);
  expect(stderr).toContain(message);
  expect([code, readdirSync(cwd)]).toEqual([2, ['s.yaml']]);
});
