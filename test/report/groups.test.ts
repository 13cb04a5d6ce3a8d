import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { CaseResult, Results } from '../../src/core/stored/results.js';
import { lineUp } from '../../src/pipeline/report/lineup/lineup.js';
import { render } from '../../src/pipeline/report/render.js';
import { overviewOf } from '../../src/pipeline/report/view/overview.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { ROOT } from '../support/bench.js';
import { buffers, device, failed, rated, results, sampled, timed } from './made-up.js';

const b = { device: 'b' };
const named = (benchmark: string, more = {}) => ({ benchmark, ...more });
const warned = (code: string) => ({ warnings: [{ code, message: code }] });
const topOf = (cases: CaseResult[], more?: Partial<Results>) =>
  overviewOf(lineUp([results(cases, more)], {}));
const cellsOf = (cases: CaseResult[]) => topOf(cases).groups[0]?.lines[0]?.cells;
const example = (name: string) => readResults(join(ROOT, 'reports/examples', `${name}.json`));

test('the H200 is faster than the H100 in memory and level in arithmetic, in every format', async () => {
  const files = [example('h100-peak'), example('h200-peak')];
  const expected = {
    html: /is faster in device memory \(1\.[34]\d×\).*; level in [^;]*arithmetic/,
    markdown: /\| device memory \|.*\*\*1\.[34]\d× faster\*\*/,
    terminal: /device memory +1\.[34]\d× faster.*\n(.*\n)* +arithmetic +level/,
  } as const;
  for (const [format, pattern] of Object.entries(expected)) {
    const { text } = await render(files, { format });
    expect(text).toMatch(pattern);
    expect(text.replace(/<style>.*<\/style>/s, '')).not.toMatch(/overall/i);
  }
});

test('a group follows from metrics and steps, whatever the names, unless the suite names one', () => {
  const sizes = (bytes: number[], global?: number) => ({
    sizes: {
      buffers: Object.fromEntries(bytes.map((size, index) => [index, size])),
      launches: global ? [{ kernel: 'k', global: [global] }] : [],
      steps: 1,
    },
  });
  const flops = {
    metrics: { flops: { value: 1e9, unit: 'FLOP/s', better: 'higher' as const } },
    work: { flops: 2 * 8 * 16 * 32 },
  };
  const cases = [
    failed({}, 'error', 'no', named('a')),
    timed({}, 9e6, named('b', sizes([4], 1))),
    timed({}, 5000, named('c', sizes([4], 1))),
    rated({}, 5, named('d', sizes([64, 64]))),
    timed({}, 9, named('e', { ...flops, ...sizes([4 * 8 * 16, 4 * 16 * 32, 4 * 8 * 32], 64) })),
    timed({}, 9, named('f', { ...flops, ...sizes([64, 64, 64], 64) })),
    rated({}, 5, named('g', sizes([4096], 64))),
    rated({}, 5, named('h', sizes([2 ** 30], 64))),
    rated({}, 5, named('i', { ...sizes([4096], 64), ...warned('cache') })),
    rated({}, 5, named('j', sizes([2 ** 30], 64))),
  ];
  const { groups } = topOf(cases, { benchmarks: [{ suite: 'suite', benchmark: 'j', group: 'Sorting' }] });
  expect(
    groups.map(({ title, rows }) => `${title}: ${rows.map((row) => row.title.at(-1)).join('')}`),
  ).toEqual([
    'device memory: hi',
    'on-chip memory: g',
    'arithmetic: f',
    'matrix: e',
    'transfers: d',
    'launches: c',
    'Sorting: j',
    'other benchmarks: b',
    'without figures: a',
  ]);
});

test('doubtful figures, and benchmarks that one device never ran, stay out of a ratio', () => {
  const cells = cellsOf([
    ...[rated({}, 1), rated({}, 2, b)],
    ...[rated({}, 1, named('x')), rated({}, 8, named('x', b))],
    ...[rated({}, 1, named('cached', warned('cache'))), rated({}, 99, named('cached', b))],
    rated({}, 500, named('alone')),
  ]);
  expect(cells).toMatchObject([
    { leads: false },
    {
      ratio: '4.00× faster',
      basis: '2.00× to 8.00× over 2 of 4',
      omitted: '1 doubtful left out',
    },
  ]);
});

test('no device leads beside a lower figure than another, even one of a benchmark that it did not run', () => {
  const leaders = (alone: number) =>
    cellsOf([rated({}, 1), rated({}, 2, b), rated({}, alone, named('alone'))]).map(({ leads }) => leads);
  expect([leaders(1.5), leaders(500)]).toEqual([
    [false, true],
    [false, false],
  ]);
});

test("the examples' headlines are true of their groups", () => {
  const files = ['h100', 'h200'].flatMap((card) =>
    ['peak', 'cache'].map((suite) => example(`${card}-${suite}`)),
  );
  const { groups, findings } = overviewOf(lineUp(files, {}));
  const cellIn = (name: string) => groups.find(({ title }) => title === name).lines[0].cells[1];
  expect(cellIn('on-chip memory')).toMatchObject({ ratio: 'faster in 1 of 3', leads: false });
  expect(cellIn('transfers')).toMatchObject({ ratio: undefined, estimate: 'slower in 4 of 6' });
  expect(findings[0]).toContain('partly faster in on-chip memory (1 of 3)');
  expect(findings[0]).not.toContain('transfers');
});

/** Each ratio is a benchmark's, and one in a list of its own is noisy. */
test.each([
  [[2, 8], { ratio: '4.00× faster', leads: true }],
  [[2, 8, 1], { ratio: 'faster in 2 of 3', basis: 'by 2.00× to 8.00×, and level in the rest', leads: false }],
  [[8, 8, 0.5], { ratio: 'mixed', basis: '2.00× slower to 8.00× faster', leads: false }],
  [[2, 2, [0.5]], { ratio: 'mixed', leads: false }],
  [[1, 1, [0.5]], { ratio: 'slower in 1 of 3', omitted: undefined }],
  [[2, 2, [1]], { ratio: '2.00× faster', basis: 'over 2 of 3', omitted: '1 doubtful left out' }],
  [[2, [8], [4]], { ratio: undefined, estimate: 'about 4× faster', leads: false }],
  [[[2], [0.25]], { ratio: undefined, estimate: 'mixed' }],
])('a group with the ratios %j', (ratios, expected) => {
  const cases = ratios.flatMap((ratio, at) => [
    rated({}, 1, named(`${at}`)),
    rated({}, Number(ratio), named(`${at}`, { ...b, ...(Array.isArray(ratio) && warned('noisy')) })),
  ]);
  expect(cellsOf(cases)[1]).toMatchObject(expected);
});

test('noisy figures give an estimate, and neither a ratio nor a lead', () => {
  expect(cellsOf([rated({}, 1), rated({}, 153, { ...b, ...warned('noisy') })])?.[1]).toMatchObject({
    ratio: undefined,
    estimate: 'about 150× faster',
    leads: false,
  });
});

test('gains and losses in one group are mixed, and unlike benchmarks share no ratio', () => {
  const pairs = (make) => [
    make({}, 100),
    make({}, 400, b),
    make({}, 200, named('x')),
    make({}, 100, named('x', b)),
  ];
  expect(cellsOf(pairs(rated))?.[1]).toMatchObject({
    kind: 'mixed',
    basis: '2.00× slower to 4.00× faster',
    leads: false,
  });
  expect(topOf(pairs(timed)).findings).toEqual([
    'Against Device a, Device b is faster in suite/x (2.00×); slower in suite/kernel (4.00×).',
  ]);
});

test('a gap that `compare` calls the same is no win', () => {
  const verdicts = [1002, 1008, 1011, 1030].map((time) => {
    const [before, after] = [timed({}, 1000), timed({}, time)];
    const [{ verdict }] = compare(results([before]), results([after])).cases;
    const [base, other] = cellsOf([before, { ...after, ...b }]);
    return [verdict, other.kind, base.leads];
  });
  expect(verdicts).toEqual([...Array(3).fill(['same', 'level', false]), ['slower', 'slower', true]]);
});

test.each([
  ['unvalidated', { validated: false }],
  ['impossible', warned('impossible')],
])('an %s figure never leads', (code, doubt) => {
  const { groups, summary } = topOf([
    rated({}, 5),
    rated({}, 4, b),
    rated({}, 900, { device: 'c', ...doubt }),
  ]);
  expect(summary[0]?.cells.map(({ leads }) => leads)).toEqual([true, false, false]);
  expect(groups[0]?.lines[0]?.cells[2]).toMatchObject({
    leads: false,
    peak: undefined,
    basis: `no figure to trust: ${code}`,
  });
  expect(topOf([rated({}, 5, doubt), rated({}, 9, { ...b, ...doubt })]).summary[0]?.cells[1]?.leads).toBe(
    false,
  );
});

test('times for different sizes are marked as such, and get no ratio and no chart', async () => {
  const cases = [timed({}, 500, buffers(1024)), timed({}, 900, { ...b, ...buffers(2 ** 20) })];
  const { notices, summary, groups } = topOf(cases);
  expect(notices).toEqual([expect.stringContaining('different problem sizes in 1 benchmark')]);
  expect(summary[0]?.cells.map(({ size }) => size)).toEqual(['1 KiB', '1 MiB']);
  expect(groups[0]?.lines[0]?.cells[1]).toMatchObject({
    peak: undefined,
    basis: 'no ratio, since the sizes differ',
  });
  expect((await render([results(cases)])).text).not.toContain('<figure');
});

test('a noisy machine is named once, and a case has one ±', async () => {
  const wide = sampled({}, [[1000]], {
    time: { median: 1000, min: 1, mean: 1000, interval: { low: 900, high: 1570 } },
  });
  const cases = [...'abcdef'].map((name) =>
    rated({}, 1000, named(name, { time: wide.time, ...warned('noisy') })),
  );
  for (const format of ['terminal', 'markdown'] as const) {
    const [top] = (await render([results(cases)], { format })).text.split('<details>');
    expect(top.match(/noisy.*/g)).toEqual([expect.stringContaining('6 of 6 figures on Device a')]);
    expect(new Set(top.match(/± \d+%/g))).toEqual(new Set(['± 57%']));
  }
});

test("a group's rates share a unit, and none looks like a thousand times itself", () => {
  const { summary } = topOf([rated({}, 2729), rated({}, 3.415, named('x')), rated({}, 0.5, named('y'))]);
  expect(summary.map(({ cells: [cell] }) => `${cell.amount} ${cell.unit}`)).toEqual([
    '2,729 GB/s',
    '3.42 GB/s',
    '0.500 GB/s',
  ]);
});

test('a faulty clock and partial checks are told, and a benchmark without figures has no quantity', async () => {
  const cases = [rated({}, 5, { coverage: { out: 0.25 } }), failed({}, 'error', 'no', named('x'))];
  const file = results(cases, { devices: [device('a', { clockFault: 'the driver gives no event times' })] });
  const { text } = await render([file]);
  expect(text).toContain('On Device a, the driver gives no event times.');
  expect(text).toContain('The checks read 25% of <code>out</code>.');
  expect(text).not.toContain('lower is better');
});

test('a ratio of the lowest times of two sweeps says where it holds', () => {
  const sweep = (id: string, factor: number) =>
    [8, 64].map((n) =>
      timed({ n }, n * factor, { device: id, sizes: { ...buffers(n).sizes, launches: [{ global: [n] }] } }),
    );
  expect(cellsOf([...sweep('a', 2), ...sweep('b', 1)])[1]).toMatchObject({
    ratio: '2.00× faster',
    basis: 'at n=8',
  });
  expect(topOf([...sweep('a', 2), ...sweep('b', 1)]).findings[0]).toContain('(2.00× at n=8)');
});

test("a table counts each case once, and renders the code in a failure's message", async () => {
  const cases = [timed({}, 1), failed({}, 'invalid', '`a[i] < 2` is false', b)];
  const { text } = await render([results(cases)]);
  expect(text).toContain('<summary>1 case on 2 devices</summary>');
  expect(text).toContain('<td class=w>invalid: <code>a[i] &lt; 2</code> is false');
});
