import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireRoom } from '../../src/results/folder.js';
import { Journal, type JournalHeader, readJournal } from '../../src/results/journal.js';
import { lockFolder } from '../../src/results/lock.js';
import { bench, scratch } from '../support/bench.js';
import { countingSuite, resultsIn } from '../support/running.js';
import { scripted } from '../support/scripted.js';

const RUN = ['run', 'suite.yaml', '--out', 'out'];

test('an earlier run is replaced only with --force, and other files stay', async () => {
  const cwd = scratch({
    'suite.yaml': countingSuite('1'),
    'out/results.json': 'earlier',
    'out/notes': 'mine',
  });
  const refused = await bench(RUN, { cwd, backend: scripted() });
  expect([refused.code, readFileSync(join(cwd, 'out/results.json'), 'utf8')]).toEqual([2, 'earlier']);
  expect(refused.stderr).toMatch(/out already holds results\.json\n.*--force/);
  expect((await bench([...RUN, '--force'], { cwd, backend: scripted() })).code).toBe(0);
  expect(resultsIn(join(cwd, 'out')).cases).toHaveLength(1);
  expect(readdirSync(join(cwd, 'out'))).toEqual([
    'journal.jsonl',
    'notes',
    'report.html',
    'report.md',
    'results.json',
  ]);
});

test("--force clears the earlier run's charts, and no picture of the user's", async () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2, 3]'), 'out/report-mine.svg': '<svg/>' });
  const pictures = () => readdirSync(join(cwd, 'out')).filter((name) => name.endsWith('.svg'));
  await bench(RUN, { cwd, backend: scripted() });
  expect(pictures().length).toBeGreaterThan(1);
  await bench([...RUN, '--force', '--set', 'n=1'], { cwd, backend: scripted() });
  expect(pictures()).toEqual(['report-mine.svg']);
});

test("another machine's lock holds until it falls silent", () => {
  const folder = scratch({ '.lock-1-elsewhere': '' });
  expect(() => lockFolder(folder)).toThrow('process 1 on elsewhere');
  utimesSync(join(folder, '.lock-1-elsewhere'), 0, 0);
  lockFolder(folder)();
  expect(readdirSync(folder)).toEqual([]);
});

test('a resume that read the journal before another added to it cuts nothing off', () => {
  const folder = scratch();
  const header = { run: {}, order: {}, devices: [], files: [] } as unknown as JournalHeader;
  const journal = Journal.begin(folder, header, false);
  const stale = readJournal(folder);
  journal.append({ device: 'a', floor: { device: 1, host: 2 } });
  journal.close();
  expect(() => Journal.resume(folder, stale)).toThrow('in use by another run');
  expect(readJournal(folder).entries).toHaveLength(1);
});

// Not even root can write to these.
test.each([
  ['suite.yaml/out', 'a file stands where a folder is needed'],
  ['/proc/out', ''],
])('the folder %s is refused before anything runs', async (out, cause) => {
  const cwd = scratch({ 'suite.yaml': countingSuite('1') });
  const { code, stderr } = await bench(['run', 'suite.yaml', '--out', out], { cwd, backend: scripted() });
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(new RegExp(`^error: cannot write to ${out}: ${cause}.*\n$`)),
  ]);
});

test('a disk too small for the cases is refused before the run', () => {
  expect(() => requireRoom(scratch(), 1e15)).toThrow('the disk is full');
});

test.each([
  ['in the suite', ''],
  ['only on the device', '    requires: [device.computeUnits > 0]\n    batch: device.computeUnits\n'],
])('more samples than a file can hold, known %s, are refused', async (_, more) => {
  const suite = countingSuite('{ from: 1, to: 6 }').replace('iterations: 2', 'iterations: 1M') + more;
  const cwd = scratch({ 'suite.yaml': suite });
  const { code, stderr } = await bench(RUN, { cwd, backend: scripted() });
  expect([code, readdirSync(cwd)]).toEqual([2, ['suite.yaml']]);
  expect(stderr).toMatch(/6000000 samples, and the limit is 5000000\n.*lower `iterations`/);
});
