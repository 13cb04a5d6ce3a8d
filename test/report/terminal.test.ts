import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { render } from '../../src/pipeline/report/render.js';
import { renderExplanations } from '../../src/pipeline/report/terminal/explain.js';
import { renderTerminal } from '../../src/pipeline/report/terminal/run.js';
import { buffers, failed, rated, results, run, sampled, timed } from './made-up.js';
import { viewOf } from './views.js';

const lastLine = (text: string) => text.trimEnd().split('\n').at(-1);

test('aligns a table, and ends with the best figure of each benchmark', () => {
  expect(renderTerminal(results([rated({ n: 2 ** 20 }, 12.5), rated({ n: 2 ** 26 }, 3154)]))).toBe(
    `Device a  Platform, driver 1.0

suite/kernel  median device time
     n      time     ±      GB/s
   1Mi  80.00 µs  0.2%     12.50
  64Mi  317.1 ns  0.2%  3,154

Best on Device a  2 ok
  suite/kernel  3,154 GB/s  ± 0.2%  n=64Mi
`,
  );
});

test("prints the report's own table, less its sensors, and sets off the best figure and the doubts", () => {
  const more = {
    turns: { loop: 7 },
    sensors: { clockMHz: 1980 },
    warnings: [{ code: 'drift', message: '' }],
  };
  const data = results([rated({ n: 1 }, 5, more), rated({ n: 2 }, 8, more)]);
  const { columns, rows } = viewOf([data]).benchmarks[0].table;
  const table = [
    columns.map(({ title }) => title),
    ...rows.map(({ cells }) => cells.map(({ text }) => text)),
  ];
  expect(table.map((row) => row.pop())).toEqual(['MHz', '1,980', '1,980']);
  const lines = renderTerminal(data).split('\n').slice(3, 6);
  expect(lines.map((line) => line.trim().split(/ {2,}/))).toEqual(table);
  const painted = renderTerminal(data, { color: true }).split('\n').slice(4, 6);
  expect(painted.map((line) => [line.includes('\x1b[1m'), line.includes('\x1b[33mdrift')])).toEqual([
    [false, true],
    [true, true],
  ]);
});

test("leaves a suite's own unit as written", () => {
  const metrics = { hop: { value: 25_000, unit: 'ns', better: 'lower' as const } };
  expect(renderTerminal(results([timed({}, 1e6, { metrics })]))).toContain('25,000 ns');
});

test('does not call the smallest size the best without saying so', () => {
  const text = renderTerminal(results([timed({ n: 1 }, 1e3, buffers(4)), timed({ n: 9 }, 9e3, buffers(36))]));
  expect(lastLine(text)).toContain('n=1  (lowest of unequal sizes; up to 9.000 µs)');
});

test('shows a message whole, and once for all the cases that share it', () => {
  const log = 'the build failed\nk.cl:3:1: error: no such name';
  const text = renderTerminal(results([1, 2, 3, 4, 5].map((n) => failed({ n }, 'error', log))));
  expect(text).toContain('error  n=1, n=2, n=3 and 2 more\n    the build failed\n    k.cl:3:1: error');
  expect(text.match(/no such name/g)).toHaveLength(1);
  expect(lastLine(text)).toContain('5 error');
});

test('marks doubtful figures, and explains each mark once', () => {
  const warnings = [{ code: 'noisy', message: 'samples vary', remedy: 'close other programs' }];
  const text = renderTerminal(results([1, 2].map((n) => rated({ n }, n, { warnings, validated: false }))));
  expect(lastLine(text)).toContain('unvalidated, noisy');
  expect(text.match(/samples vary\n {2}remedy: close other programs/g)).toHaveLength(1);
});

test('shows the norm of an error that is not zero', () => {
  const check = { check: 'a == b', points: 9, failures: 0, maxError: 0, errorNorm: 0, mismatches: [] };
  expect(renderTerminal(results([timed({}, 5, { checks: [check] })]))).not.toContain('error norm');
  const inexact = timed({}, 5, { checks: [{ ...check, errorNorm: 2.5e-7 }] });
  expect(renderTerminal(results([inexact]))).toMatch(/error norm\n.*2\.5e-7/);
});

test('cuts a long table to its best rows, and says how many are left', () => {
  const text = renderTerminal(results(Array.from({ length: 1020 }, (_, n) => rated({ n }, n + 1))));
  expect(text.split('\n').length).toBeLessThan(40);
  expect(text).toContain('the best 20; the report has 1,000 more rows');
  expect(text).toMatch(/GB\/s\n +1000 .* 1,001\n/);
});

test('says that a run is incomplete', () => {
  expect(renderTerminal(results([timed({}, 5)], { run: run({ complete: false }) }))).toContain('incomplete');
});

test('takes a time of zero without samples, and does not let it win', () => {
  const samples = { device: [], host: [], enqueue: [] };
  const text = renderTerminal(
    results([sampled({ n: 1 }, [[0]], { samples, rounds: [] }), timed({ n: 2 }, 50)]),
  );
  expect(text).toContain('0 ns');
  expect(lastLine(text)).toMatch(/50\.00 ns .* n=2/);
});

test("lets no control character of a user's text through, and colour changes no layout", () => {
  const data = results([
    timed({ w: '漢\x1b[2J\n' }, 5, { benchmark: 'a\x07b' }),
    failed({}, 'error', '\x1b[31mred\r'),
  ]);
  expect(renderTerminal(data)).not.toMatch(/[^\P{Cc}\n]/u);
  expect(renderTerminal(data, { color: true })).toContain('\x1b[1m');
  expect(stripVTControlCharacters(renderTerminal(data, { color: true }))).toBe(renderTerminal(data));
});

test('says how much of an output was checked, of one device, of two, and in an explanation', async () => {
  const partly = (device: string) => rated({}, 5, { device, coverage: { out: 0.25, all: 1 } });
  const [one, two] = [results([partly('a')]), results([partly('a'), partly('b')])];
  const texts = [
    renderTerminal(one),
    (await render([two], { format: 'terminal' })).text,
    renderExplanations(one),
  ];
  for (const text of texts) expect(text).toContain('\n  The checks read 25% of `out`.\n');
});

test('a warning that only describes a small case gives way to one that matters', () => {
  const warnings = ['cache', 'drift', 'launch-floor'].map((code) => ({
    code,
    message: 'why',
    remedy: 'cure',
  }));
  const text = renderTerminal(results([rated({ n: 1 }, 5, { warnings })]));
  expect(text.match(/ drift \(cache, launch-floor\)$/gm)).toHaveLength(2);
  expect(text).toContain(
    '\ncache (1 case): why; cure\nlaunch-floor (1 case): why; cure\ndrift (1 case)\n  why\n  remedy: cure\n',
  );
});
