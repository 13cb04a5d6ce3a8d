import { readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { requireRoom } from '../../src/pipeline/results/folder.js';
import { Journal, type JournalHeader, readJournal } from '../../src/pipeline/results/journal.js';
import { lockFolder } from '../../src/pipeline/results/lock.js';
import { bench, scratch, WINDOWS } from '../support/bench.js';
import { countingSuite, resultsIn } from '../support/running.js';
import { scripted } from '../support/scripted.js';

const RUN = ['run', 'suite.yaml', '--out', 'out'];
const EARLIER = '{ "version": 1, "devices": [], "cases": [] }';

test('an earlier run is replaced only with --force, and other files stay', async () => {
  const cwd = scratch({
    'suite.yaml': countingSuite('1'),
    'out/results.json': EARLIER,
    'out/notes': 'mine',
  });
  const refused = await bench(RUN, { cwd, backend: scripted() });
  expect([refused.code, readFileSync(join(cwd, 'out/results.json'), 'utf8')]).toEqual([2, EARLIER]);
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

/** A folder with a suite that has charts, and the commands that are run in it. */
function project(files: Record<string, string> = {}) {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2, 3]'), ...files });
  return {
    path: (name: string) => join(cwd, name),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    run: (...args: string[]) => bench(args, { cwd, backend: scripted() }),
    charts: () => readdirSync(join(cwd, 'out')).filter((name) => name.endsWith('.svg')),
  };
}

test("--force leaves a user's own reports, and the pictures that they show", async () => {
  const files = {
    'out/report.md': '# Notes\n![](report-photo.svg)',
    'out/report.html': '<!doctype html><title>Notes</title>',
    'out/report-photo.svg': '<svg/>',
  };
  const { read, run } = project(files);
  const { code, stdout, stderr } = await run(...RUN, '--force');
  expect([code, Object.keys(files).map(read)]).toEqual([0, Object.values(files)]);
  expect(stderr).toContain(
    `out${sep}report.md was edited or is not a run's own report, and is left as it is`,
  );
  expect([stdout.includes('Report:'), stdout.split('\n').at(-2)]).toEqual([
    false,
    `Results: out${sep}results.json`,
  ]);
});

test.each([
  ['notes.md', 'report.html'],
  ['report.md', 'report.html'],
  ['report.html', 'report.md'],
])("beside a user's own %s, the report that is named is %s", async (own, named) => {
  const { stdout } = await project({ [`out/${own}`]: 'Notes' }).run(...RUN);
  expect(stdout.split('\n').at(-2)).toBe(`Report: out${sep}${named}`);
});

test("a picture of the user's stays, even under the name of a chart", async () => {
  const { path, read, run, charts } = project({ 'out/report-photo.svg': '<svg/>' });
  await run(...RUN);
  const chart = charts().find((name) => name !== 'report-photo.svg') as string;
  writeFileSync(path(`out/${chart}`), '<svg>mine</svg>');
  expect((await run(...RUN, '--force')).code).toBe(0);
  expect(read('out/report.md')).toContain(chart.replace('report-', 'report-2-'));
  const refused = await run('report', 'out', '--out', 'out/report.md');
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining(`would replace out${sep}${chart}`),
  ]);
  expect([read('out/report-photo.svg'), read(`out/${chart}`)]).toEqual(['<svg/>', '<svg>mine</svg>']);
});

test.each([
  ['report.md', (text) => `${text}\nMy notes`],
  ['report.md', (text) => text.replace('## Best', 'My notes\n\n## Best')],
  ['report.html', (text) => text.replace('</h1>', '</h1>My notes')],
])('an edited %s stays with its charts', async (name, edit) => {
  const { path, read, run, charts } = project();
  await run(...RUN);
  const [text, before] = [edit(read(`out/${name}`)), charts()];
  writeFileSync(path(`out/${name}`), text);
  for (const args of [
    ['run', '--resume', 'out'],
    [...RUN, '--force'],
  ]) {
    const { code, stderr } = await run(...args);
    expect([code, read(`out/${name}`), charts()]).toEqual([0, text, before]);
    expect(stderr).toContain(`out${sep}${name} was edited`);
  }
});

test('a report without a checksum, as release 0.1 wrote it, is replaced', async () => {
  const { read, run } = project({ 'out/report.md': '# OpenCL benchmarks: earlier\n' });
  await run(...RUN, '--force');
  expect(read('out/report.md')).toContain('# OpenCL benchmarks: counting');
});

test.each(['results.json', 'journal.jsonl', 'slurm.json'])(
  "--force refuses another tool's %s",
  async (name) => {
    const { read, run } = project({ [`out/${name}`]: '{"version":1,"score":3}' });
    const { code, stderr } = await run(...RUN, '--force');
    expect([code, read(`out/${name}`)]).toEqual([2, '{"version":1,"score":3}']);
    expect(stderr).toContain(`out${sep}${name} does not hold a run's`);
  },
);

// Windows lets only some users make links.
test.skipIf(WINDOWS)("no --out replaces a run's records, or takes one of their names", async () => {
  const kept = { 'old.json': EARLIER, 'far/slurm.json': '{\n  "submission": 1,\n  "id": "a"\n}' };
  const { path, read, run } = project(kept);
  await run(...RUN, '--shard', '1/1');
  symlinkSync('out/journal.jsonl', path('link.json'));
  const journal = read('out/journal.jsonl');
  const refuses = async (...args: string[]) =>
    expect(await run(...args), args.join(' ')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("it is kept for a run's"),
    });
  for (const out of ['out/journal.jsonl', 'link.json', 'out/slurm.json', ...Object.keys(kept)]) {
    await refuses('report', 'out', '--format', 'csv', '--out', out);
    await refuses('compare', 'out', 'out', '--json', '--out', out);
  }
  for (const out of ['link.json', 'far/slurm.json']) await refuses('merge', 'out', '--force', '--out', out);
  expect([read('out/journal.jsonl'), ...Object.keys(kept).map(read)]).toEqual([
    journal,
    ...Object.values(kept),
  ]);
  for (const format of ['google-benchmark', 'github-action', 'csv'])
    expect((await run('report', 'out', '--format', format, '--out', 'results.json')).code).toBe(0);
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
test.skipIf(WINDOWS).each([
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
