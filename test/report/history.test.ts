import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { historiesOf } from '../../src/pipeline/report/lineup/history.js';
import { lineUp } from '../../src/pipeline/report/lineup/lineup.js';
import { render } from '../../src/pipeline/report/render.js';
import { reportView } from '../../src/pipeline/report/view/report.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { buffers, failed, matrix, nights, rated, sampled, timed } from './made-up.js';

const viewOf = (files) => reportView(lineUp(files, {}));
const shiftsOf = (files) =>
  historiesOf(lineUp(files, {})).flatMap(({ shifts }) => shifts.map(({ kind, at }) => `${kind} at ${at}`));
const stepped = nights([100, 100.2, 110, 110, 100], (time) => [
  timed({}, time, { sourceHash: `${time > 105}` }),
]);

test('two runs have no history, and three have a chart of it', () => {
  expect(viewOf(stepped.slice(0, 2)).histories).toEqual([]);
  const { histories, benchmarks } = viewOf(stepped.slice(0, 3));
  expect(histories).toMatchObject([
    {
      title: '3 runs of Device a',
      period: '2026-01-01 00:00 UTC to 2026-01-03 00:00 UTC',
      changes: [{ change: '1.10× slower', run: 'run 3', commit: '2222222', detail: 'the kernel changed' }],
    },
  ]);
  expect(benchmarks[0].charts.map(({ title }) => title)).toEqual(['time from run to run']);
  expect(benchmarks[0].charts[0].panels[0]).toMatch(/>2222222<.*>slower</s);
});

test('runs are in the order in which they began, however they were given', () => {
  expect(shiftsOf(stepped)).toEqual(['slower at 2', 'faster at 4']);
  expect(shiftsOf(stepped.toReversed())).toEqual(['slower at 2', 'faster at 4']);
  const unrecorded = stepped.map((file) => ({ ...file, run: undefined }));
  expect(shiftsOf(unrecorded.toReversed())).toEqual(['slower at 1', 'faster at 3']);
});

test.each(['html', 'markdown', 'terminal'] as const)('%s names the run and its commit', async (format) => {
  const { text } = await render(stepped, { format });
  expect(text).toMatch(/1\.10× faster.* at run 5 .*4444444.*\n.*1\.10× slower.* at run 3 .*2222222/);
});

test('a failure and its mending are changes, and a time is compared across them', () => {
  const files = nights([100, 0, 200], (time) => [time ? timed({}, time) : failed({}, 'invalid', 'wrong')]);
  expect(shiftsOf(files)).toEqual(['failed at 1', 'slower at 2', 'mended at 2']);
});

test('another problem size, a skip and an impossible figure are no change', () => {
  const cases = [
    timed({}, 100, buffers(8)),
    failed({}, 'skipped', 'too small'),
    timed({}, 1, { ...buffers(8), warnings: [{ code: 'impossible', message: 'too fast' }] }),
    timed({}, 200, buffers(16)),
  ];
  expect(shiftsOf(nights(cases, (each) => [each]))).toEqual([]);
});

test('a case that is steady within a run and scatters between runs raises no alarm, yet a real step shows', () => {
  const random = seededRandom(1);
  const history = (step: number) =>
    nights(
      Array.from({ length: 16 }, (_, night) => (night < 9 ? 100 : step) * (1 + 0.1 * (random() - random()))),
      (time) => [timed({}, time)],
    );
  expect(Array.from({ length: 20 }, () => shiftsOf(history(100))).flat().length).toBeLessThanOrEqual(1);
  expect(shiftsOf(history(200))).toEqual(['slower at 9']);
});

test('a kernel that gets faster with each edit is marked at each', () => {
  const files = nights([100, 90, 80, 70, 60, 50], (time) => [timed({}, time, { sourceHash: `${time}` })]);
  expect(shiftsOf(files)).toHaveLength(5);
});

test('the chart of a long sweep keeps the best case and the one that changed', () => {
  const sweep = matrix({ w: Array.from({ length: 30 }, (_, w) => w) });
  const files = nights([1, 1, 0.5], (factor) =>
    sweep.map((each) => rated(each, each.w === 13 ? 99 : 10 * (each.w === 8 ? factor : 1))),
  );
  const [{ charts, changes }] = viewOf(files).benchmarks;
  expect(changes).toMatchObject([{ change: '2.00× slower', detail: 'w=8' }]);
  expect(charts[0].legend.map(({ name }) => name)).toEqual(expect.arrayContaining(['w=8', 'w=13']));
  expect(charts[0].note).toContain('6 of 30 cases');
});

test("a long history sets three runs side by side, and gives all to exports and users' templates", async () => {
  const files = nights(Array(9).fill(100), (time) => [timed({}, time)]);
  const { text } = await render(files, { format: 'markdown' });
  expect(text).toContain('| | run 1 (baseline) | run 8 | run 9 |');
  expect(text).toContain('9 runs of Device a');
  expect(text).toMatch(/^\| run 5 \|/m);
  expect((await render(files, { format: 'markdown', template: '{{devices.length}}' })).text).toBe('9');
  expect((await render(files, { format: 'csv' })).text.trim().split('\n')).toHaveLength(10);
});

test.each(['html', 'markdown', 'terminal'] as const)('%s says what noise left unclear', async (format) => {
  const wild = sampled({}, [[100], [300], [900]], { sourceHash: 'edited' });
  const files = nights(
    [timed({}, 100, { sourceHash: 'first' }), timed({}, 100, { sourceHash: 'first' }), wild],
    (each) => [each],
  );
  expect((await render(files, { format })).text).toContain(
    'Noise leaves 1 of 2 steps from run to run unclear. The largest: suite/kernel seems 3.00× slower at run 3; the kernel changed.',
  );
  expect((await render(stepped, { format })).text).not.toContain('Noise leaves');
});

const CALM = 'No run differs clearly';
const linesOf = (files) =>
  viewOf(files).histories[0].changes.map(({ title, change, run, detail }) =>
    `${title} ${change} at ${run} ${detail}`.trim(),
  );

test('runs whose parameter has another value are runs of their own', () => {
  const files = nights(
    [
      [1, 100],
      [1, 300],
      [1, 300],
      [2, 300],
      [2, 300],
    ],
    ([n, time]) => [timed({ n }, time)],
  );
  expect(viewOf(files).histories).toMatchObject([
    {
      title: '5 runs of Device a',
      gaps: ['1 step of suite/kernel could not be compared, at run 4: all its cases are new.'],
    },
  ]);
  expect(linesOf(files)).toEqual([
    'suite/kernel now missing at run 4 n=1',
    'suite/kernel 3.00× slower at run 2 n=1',
  ]);
  const { cells } = viewOf(files).summary[0];
  expect(cells.map(({ ratio }) => ratio)).toEqual([
    undefined,
    '3.00× slower',
    '3.00× slower',
    undefined,
    undefined,
  ]);
  expect(cells[3]).toMatchObject({
    share: undefined,
    note: 'no ratio, since the baseline has none of these cases',
  });
});

test.each(['html', 'markdown', 'terminal'] as const)(
  '%s calls runs alike only where it compared them',
  async (format) => {
    const textOf = async (cases) =>
      (
        await render(
          nights(cases, (each) => [each]),
          { format },
        )
      ).text;
    const grown = await textOf([8, 8, 8, 16].map((bytes) => timed({}, bytes ** 3, buffers(bytes))));
    expect(grown).toContain(
      'Of 3 steps from run to run, 2 show no change. Whether the rest do is not known.',
    );
    expect(grown).toContain(
      '1 step of suite/kernel could not be compared, at run 4: the buffer sizes differ',
    );
    const single = await textOf([100, 300, 900].map((time) => sampled({}, [[time]])));
    expect(single).toContain('It is not known whether any run differs');
    expect(single).toContain(
      '2 steps of suite/kernel could not be compared, at run 2 and run 3: fewer than two rounds',
    );
    expect(grown + single).not.toContain(CALM);
    expect(await textOf([100, 100, 100].map((time) => timed({}, time)))).toContain(CALM);
  },
);

test.each([
  ['vanishes', 'k kx kx k k', ['suite/x now missing at run 4']],
  ['vanishes after one run', 'kx k k', ['suite/x now missing at run 2']],
  ['is renamed', 'k k k x x', ['suite/k now missing at run 4']],
  ['vanishes with its suite', 'kO kO kO k', ['other/o now missing at run 4']],
  ['is skipped from then on', 'kx kx ks ks', ['suite/x now skipped at run 3']],
  ['comes back', 'kx k kx', []],
  ['is new, and then slower', 'k k kx ky', ['suite/x 3.00× slower at run 4']],
  ['has files of its own, and fewer runs', 'k O k k', []],
])('a benchmark that %s', async (_, runs, lines) => {
  const cases = {
    k: timed({}, 100, { benchmark: 'k' }),
    x: timed({}, 100, { benchmark: 'x' }),
    y: timed({}, 300, { benchmark: 'x' }),
    s: failed({}, 'skipped', 'too large', { benchmark: 'x' }),
    O: timed({}, 100, { suite: 'other', benchmark: 'o' }),
  };
  const files = nights(runs.split(' '), (letters) => [...letters].map((letter) => cases[letter]));
  expect(linesOf(files)).toEqual(lines);
  expect((await render(files, { format: 'terminal' })).text.includes(CALM)).toBe(lines.length === 0);
});

test.each([
  [
    [100, 200, 400, 800, 800],
    ['slower at 1', 'slower at 2', 'slower at 3'],
  ],
  [
    [100, 150, 100, 150, 150],
    ['slower at 1', 'faster at 2', 'slower at 3'],
  ],
])('large steps do not hide each other: %j', (times, shifts) => {
  expect(shiftsOf(nights(times, (time) => [timed({}, time)]))).toEqual(shifts);
});

test.each([[[100, 115, 132, 152, 300]], [[100, 120, 144, 173, 207]], [[100, 120, 144, 173, 207, 206.9]]])(
  'steps that go one way are no scatter: %j',
  (times) => {
    expect(shiftsOf(nights(times, (time) => [timed({}, time)]))).toEqual(
      [1, 2, 3, 4].map((at) => `slower at ${at}`),
    );
  },
);

test('a rate, or a time under the same checks, keeps its ratio to another case, and says so', () => {
  const problem = { checks: [], given: {}, expected: {}, outputs: [], setup: [] };
  for (const caseOf of [(n) => rated({ n }, 3 / n), (n) => timed({ n }, 100 * n, { problem })]) {
    const { summary } = reportView(
      lineUp(
        nights([1, 3], (n) => [caseOf(n)]),
        { labels: ['a', 'b'] },
      ),
    );
    expect(summary[0].cells[1]).toMatchObject({
      ratio: '3.00× slower',
      note: expect.stringContaining('another case'),
    });
  }
});

test.each([
  [['', '', '--filter k'], []],
  [['', '', '--filter=k'], []],
  [['', '', '--shard 1/2'], []],
  [['', '', 'interrupted'], []],
  [['', '', '--filter k', ''], ['missing at run 4']],
  [['--filter *', '--filter *', '--filter=*'], ['missing at run 3']],
])('a run lacks only what it was asked for: %j', (flags, changes) => {
  for (const lost of [timed({}, 100, { benchmark: 'x' }), timed({ n: 2 }, 100)]) {
    const files = nights([...flags.keys()], (at) => [timed({ n: 1 }, 100), ...(at < 2 ? [lost] : [])]);
    for (const [at, { run }] of files.entries())
      Object.assign(run, {
        command: ['bench', 'run', ...flags[at].split(' ')],
        complete: flags[at] !== 'interrupted',
      });
    expect(viewOf(files).histories[0].changes.map(({ kind, run }) => `${kind} at ${run}`)).toEqual(changes);
  }
});

test('a history and a comparison both name a change in the number of compute units', () => {
  const files = nights([100, 100, 200], (time) => [timed({}, time)]);
  for (const [at, { devices }] of files.entries()) devices[0].computeUnits = at < 2 ? 2 : 1;
  expect(linesOf(files)).toEqual(['suite/kernel 2.00× slower at run 3 another number of compute units']);
  expect([compare(files[0], files[1]).notes, compare(files[1], files[2]).notes]).toEqual([
    [],
    ['The number of compute units of Device a changed (2 → 1).'],
  ]);
});
