import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/core/protocol/errors.js';
import { type Format, render } from '../../src/pipeline/report/render.js';
import { escapeMarkdown } from '../../src/pipeline/report/text/markdown-text.js';
import { formatRate, formatSize, formatTime } from '../../src/pipeline/report/text/units.js';
import { writeRunReports } from '../../src/pipeline/report/write.js';
import { awkward, failed, rated, results, sampled, timed } from './made-up.js';

const mixed = results([
  sampled({ w: 4, n: -1 }, [[100, 300], [200]], {
    metrics: { bytes: { value: 2e9, unit: 'B/s', better: 'higher' } },
  }),
  failed({ w: 8, n: -1 }, 'invalid', 'a[0] is 1,\nnot 2'),
  failed({ w: 16, n: -1 }, 'skipped', 'too wide'),
  failed({ w: 32, n: -1 }, 'timeout', 'too slow'),
]);
const text = async (format: Format, data = mixed) => (await render([data], { format })).text;

test('units carry over when rounding reaches the next', () => {
  expect([0, 999.9, 999.99, 1.5e6, 9e10].map(formatTime)).toEqual([
    '0 ns',
    '999.9 ns',
    '1.000 µs',
    '1.500 ms',
    '90.00 s',
  ]);
  expect([formatRate(65_883e9, 'FLOP/s'), formatRate(2e6, 'items/s')]).toEqual([
    '65,883 GFLOP/s',
    '2.000 Mitems/s',
  ]);
  expect([512, 2 ** 22, 1.5 * 2 ** 30].map(formatSize)).toEqual(['512 B', '4 MiB', '1.5 GiB']);
});

test('CSV has unscaled figures, and none for a wrong result', async () => {
  const [header, first, second] = (await text('csv')).split('\n').map((line) => line.split(','));
  const at = (row: string[] = [], name: string) => row[header?.indexOf(name) ?? -1];
  expect(['parameter:n', 'time_ns', 'metric:bytes (B/s)'].map((name) => at(first, name))).toEqual([
    '-1',
    '200',
    '2000000000',
  ]);
  expect(['status', 'time_ns', 'message'].map((name) => at(second, name))).toEqual([
    'invalid',
    '',
    '"a[0] is 1',
  ]);
});

test('no cell of CSV is a formula', async () => {
  const csv = await text('csv', awkward());
  expect(csv).toContain(`"'=<script>alert(""x"")`);
  expect(csv).not.toMatch(/^"=|,"?=/m);
});

test('Google Benchmark JSON has ten repetitions of a case, however many its samples', async () => {
  const counting = (length: number) => [Array.from({ length }, (_, at) => at + 1)];
  const data = results([sampled({ n: 1 }, counting(30)), sampled({ n: 2 }, counting(997))]);
  const { benchmarks } = JSON.parse(await text('google-benchmark', data));
  const repetitions = benchmarks.filter(({ run_type }) => run_type === 'iteration');
  expect(repetitions.slice(0, 10).map((row) => row.real_time)).toEqual([2, 5, 8, 11, 14, 17, 20, 23, 26, 29]);
  expect([repetitions.length, repetitions.reduce((sum, row) => sum + row.iterations, 0)]).toEqual([20, 1027]);
});

test('Google Benchmark JSON has a repetition for each of a few samples, and aggregates', async () => {
  const { benchmarks } = JSON.parse(await text('google-benchmark'));
  expect(benchmarks.map((row: { real_time: number }) => row.real_time)).toEqual([
    100, 300, 200, 200, 200, 100,
  ]);
  expect(benchmarks.slice(3)).toMatchObject(
    ['mean', 'median', 'stddev'].map((name) => ({
      name: `suite/kernel/n:-1/w:4_${name}`,
      run_name: 'suite/kernel/n:-1/w:4',
      run_type: 'aggregate',
      aggregate_name: name,
    })),
  );
  expect(benchmarks[0]).toMatchObject({
    name: 'suite/kernel/n:-1/w:4',
    repetitions: 3,
    time_unit: 'ns',
    bytes_per_second: 4e9,
  });
});

test('github-action-benchmark gets times, under names that tell devices apart', async () => {
  const rows = JSON.parse(
    await text('github-action', results([rated({}, 1), timed({}, 7, { device: 'b', validated: false })])),
  );
  expect(rows).toMatchObject([
    { name: 'suite/kernel/device:Device a', unit: 'ns', value: 1e6, range: '± 0.2%' },
    { name: 'suite/kernel/device:Device b', value: 7, extra: expect.stringContaining('unvalidated') },
  ]);
});

test('JUnit tells failures, errors and skips apart', async () => {
  const xml = await text('junit');
  expect(xml).toContain('tests="4" failures="1" errors="1" skipped="1"');
  expect(xml).toContain('<failure type="invalid" message="a[0] is 1,">a[0] is 1,\nnot 2</failure>');
});

test('Markdown escapes what would be markup, and no more', () => {
  const texts = [
    '<b>&',
    'a|b',
    '*x* _y_',
    '[a](b)',
    '# h',
    '- l',
    '1. l',
    '=',
    'a\nb',
    'tile_m=-1.5',
    '+3.0%',
  ];
  expect(texts.map(escapeMarkdown)).toEqual([
    ...['&lt;b&gt;&amp;', 'a\\|b', '\\*x\\* \\_y\\_', '\\[a\\](b)', '\\# h', '\\- l', '1\\. l', '\\='],
    ...['a b', 'tile_m=-1.5', '+3.0%'],
  ]);
});

test("users' text in Markdown is escaped or fenced, and keeps tables in shape", async () => {
  const prose = (await text('markdown', awkward())).replace(/^(`{3,})\n[\s\S]*?\n\1$/gm, '');
  expect(prose).not.toContain('<script');
  const tables = prose.match(/(^\|.*\n)+/gm) ?? [];
  expect(tables).toHaveLength(7);
  for (const table of tables) {
    expect(
      new Set(
        table
          .trim()
          .split('\n')
          .map((row) => row.split(/(?<!\\)\|/).length),
      ).size,
    ).toBe(1);
  }
});

test('Markdown of a long sweep fits a comment on GitHub', async () => {
  const markdown = await text('markdown', results(Array.from({ length: 3000 }, (_, n) => rated({ n }, 5))));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toContain('The first 400 of 3,000 rows');
});

test("a user's template is escaped for its format", async () => {
  const data = results([timed({}, 5, { suite: '<a|b>' })]);
  const template = '{{#each summary}}{{title}} {{{title}}} {{cells.[0].figure}}{{/each}}';
  expect((await render([data], { template })).text).toBe('&lt;a|b&gt;/kernel <a|b>/kernel 5.000 ns');
  expect((await render([data], { template, format: 'markdown' })).text).toBe(
    '&lt;a\\|b&gt;/kernel <a|b>/kernel 5.000 ns',
  );
  await expect(render([data], { template: '{{#if' })).rejects.toThrow(InputError);
  await expect(render([data], { template, format: 'csv' })).rejects.toThrow('html or markdown');
});

test("a run's folder gets both reports, and every chart that the Markdown names", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reports-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeRunReports(results([rated({ w: 1 }, 5), rated({ w: 2 }, 6)]), folder);
  expect(readdirSync(folder).sort()).toEqual(['report-1-suite-kernel.svg', 'report.html', 'report.md']);
  expect(readFileSync(join(folder, 'report.md'), 'utf8')).toContain('](report-1-suite-kernel.svg)');
});
