import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import type { CaseResult, Parameters, Search } from '../../src/core/stored/results.js';
import { FORMATS } from '../../src/pipeline/report/formats.js';
import { render } from '../../src/pipeline/report/render.js';
import { buffers, failed, matrix, rated, results, sampled, timed } from './made-up.js';
import { viewOf } from './views.js';

const SIZES = [2 ** 12, 2 ** 20, 2 ** 28];

const chartsOf = (cases: CaseResult[]) => viewOf([results(cases)]).benchmarks[0]?.charts ?? [];
const sweep = (axes: Record<string, Parameters[string][]>) =>
  matrix(axes).map((each, index) => rated(each, 10 + index));

function texts(svg = '', selector = 'text') {
  return [...parseHTML(svg).document.querySelectorAll(selector)].map((node) => node.textContent);
}

test('a size gives lines with bands, on a logarithmic axis with binary ticks', () => {
  const [chart] = chartsOf(sweep({ bytes: SIZES, width: [1, 4] }));
  expect(chart?.legend.map(({ name }) => name)).toEqual(['width=1', 'width=4']);
  expect(texts(chart?.panels[0], '[aria-label="x-axis tick label"] text')).toEqual([
    '4 KiB',
    '1 MiB',
    '256 MiB',
  ]);
  expect(texts(chart?.panels[0], '[aria-label="area"]')).toHaveLength(2);
});

test('a count of elements is not called bytes', () => {
  const [chart] = chartsOf(SIZES.map((n) => rated({ n }, 5, buffers(4 * n))));
  expect(texts(chart?.panels[0], '[aria-label="x-axis tick label"] text')).toEqual(['4Ki', '1Mi', '256Mi']);
});

test('words give bars, in the order of the suite', () => {
  const [chart] = chartsOf(sweep({ type: ['float', 'double'] }));
  expect(texts(chart?.panels[0], '[aria-label="y-axis tick label"] text')).toEqual(['float', 'double']);
  expect(texts(chart?.panels[0], 'rect')).toHaveLength(2);
});

test('two tuning axes give a heat map, and a third gives it facets', () => {
  const [chart] = chartsOf(sweep({ x: [1, 2, 4], y: [1, 2, 4], type: ['a', 'b'] }));
  expect(chart?.title).toBe('bandwidth by x and y');
  expect(chart?.panels.map((panel) => texts(panel).at(-1))).toEqual(['type=a', 'type=b']);
  expect(texts(chart?.panels[0], 'rect title')).toHaveLength(9);
});

test('a small number that grows the buffers is a size, not a tuning axis', () => {
  const cases = matrix({ n: [64, 128, 256], tile: [4, 8] }).map((each) =>
    rated(each, 5, buffers(Number(each.n) ** 2)),
  );
  expect(chartsOf(cases).map(({ title }) => title)).toEqual(['bandwidth by n']);
});

test('axes beyond the room for panels are folded, and the chart says so', () => {
  const five = [1, 2, 3, 4, 5];
  const [lines, heat] = chartsOf(sweep({ n: SIZES, a: five, b: five, c: five }));
  expect(lines).toMatchObject({ note: expect.stringContaining('best over c'), panels: { length: 5 } });
  expect(heat?.note).toContain('At the largest n');
});

test('values that move together are one axis', () => {
  expect(chartsOf([rated({ w: 64, h: 48 }, 5), rated({ w: 192, h: 108 }, 6)])[0]?.title).toBe(
    'bandwidth by w, h',
  );
});

test('devices a thousandfold apart share a logarithmic scale', () => {
  const cases = (slow: number) =>
    SIZES.flatMap((n) => [rated({ n }, 3000), rated({ n }, slow, { device: 'b' })]);
  expect(texts(chartsOf(cases(3))[0]?.panels[0])).toContain('GB/s, log scale');
  expect(texts(chartsOf(cases(2000))[0]?.panels[0])).toContain('GB/s');
});

test('named steps get a chart', () => {
  const [chart] = chartsOf([timed({}, 9000, { steps: { upload: 6000, kernel: 3000 } })]);
  expect(texts(chart?.panels[0])).toEqual(
    expect.arrayContaining(['upload', '6.000 µs', 'kernel', '3.000 µs']),
  );
});

test('a roofline needs both bytes and flops, and its roof is the best of each', () => {
  const both = (k: number, bytes: number, flops: number) =>
    timed({ k }, 1e6, {
      metrics: { bytes: { value: bytes, unit: 'B/s' }, flops: { value: flops, unit: 'FLOP/s' } },
    });
  expect(viewOf([results(sweep({ n: SIZES }))]).roofline).toBeUndefined();
  const { roofline } = viewOf([results([both(1, 80e9, 20e9), both(2, 5e9, 500e9)])]);
  expect(texts(roofline?.panels[0])).toContain('roof: 80.00 GB/s, 500.0 GFLOP/s');
});

test('a search shows its progress and its ties, and its winner is the best figure', () => {
  const trials = [900, undefined, 500, 700].map((value, k) => ({ parameters: { k }, value }));
  const search: Search = {
    ...{
      suite: 'suite',
      benchmark: 'kernel',
      device: 'a',
      fixed: { n: 8 },
      strategy: 'random',
      space: 40,
      trials,
    },
    ...{ objective: 'time', unit: 'ns', better: 'lower', winners: [{ k: 2 }, { k: 3 }] },
  };
  const lucky = timed({ k: 0 }, 400);
  const {
    summary,
    benchmarks: [benchmark],
  } = viewOf([results([lucky, timed({ k: 2 }, 500)], { searches: [search] })]);
  expect(summary[0]?.cells[0]?.parameters).toBe('k=2');
  expect(benchmark?.searches[0]).toMatchObject({
    outcome: '4 of 40 cases tried by the random strategy; 1 gave no figure. 2 cases tie, the best first:',
    winners: ['k=2', 'k=3'],
  });
  expect(texts(benchmark?.charts[0]?.panels[0], 'circle')).toHaveLength(3);
  expect(benchmark?.charts[0]?.legend.at(-1)?.name).toBe('the winner, measured again');
});

test('any results render in every format, without a broken number', { tags: 'long' }, async () => {
  const value = fc.constantFrom<Parameters[string]>(-3, 0, 0.5, 1, 2, 64, 2 ** 20, 'word', true);
  const parameters = fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), value);
  const figure = fc.constantFrom(0, 1, 1000, 1e12);
  const result = fc
    .record({
      parameters,
      device: fc.constantFrom('a', 'b'),
      time: figure,
      metric: fc.constantFrom(-5, 0, 7e9),
      kind: fc.nat(4),
    })
    .map(({ parameters, device, time, metric, kind }) => {
      if (kind === 0) return failed(parameters, 'error', '', { device });
      if (kind === 1)
        return sampled(parameters, [[time]], {
          device,
          rounds: [],
          samples: { device: [], host: [], enqueue: [] },
        });
      const metrics = kind === 2 ? { m: { value: metric, unit: '', better: 'higher' as const } } : undefined;
      return timed(parameters, time, { device, metrics: metrics ?? {}, steps: { s: time, t: 0 } });
    });
  const property = fc.asyncProperty(fc.array(result, { maxLength: 14 }), async (cases) => {
    for (const format of FORMATS.filter((each) => each !== 'header' && each !== 'tuning')) {
      const { text, files } = await render([results(cases)], { format, chartPrefix: '' });
      expect([text.split('<script')[0], ...Object.values(files)].join()).not.toMatch(
        /NaN|Infinity|∞|undefined|null/,
      );
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 40 });
});

const stopsOf = (panel = '') => JSON.parse(texts(panel, 'metadata')[0]);

test('a line breaks at a failed case, and the readout names the failure', () => {
  const [chart] = chartsOf(
    [1, 2, 3, 4, 5].map((k) => (k === 3 ? failed({ k }, 'invalid', 'no') : rated({ k }, k))),
  );
  expect(texts(chart?.panels[0], '[aria-label="line"] path')).toHaveLength(2);
  expect(stopsOf(chart?.panels[0])[2]).toMatchObject({ heading: 'k=3', lines: [[0, 'invalid']] });
});

test('a thinned line keeps a single dip', () => {
  const [chart] = chartsOf(Array.from({ length: 1500 }, (_, k) => rated({ k }, k === 701 ? 1 : 50)));
  expect(stopsOf(chart?.panels[0]).map(({ heading }) => heading)).toContain('k=701');
});

test('long labels keep the part that differs', () => {
  const labels = (kind: string[]) =>
    texts(chartsOf(sweep({ kind }))[0]?.panels[0], '[aria-label="y-axis tick label"] text');
  expect(labels(['-cl-fast-relaxed-math -DUNROLL=4', '-cl-fast-relaxed-math -DUNROLL=8'])).toEqual([
    '…laxed-math -DUNROLL=4',
    '…laxed-math -DUNROLL=8',
  ]);
  expect(new Set(labels(['x', 'the_same_long_beginning_of_a', 'the_same_long_beginning_of_b'])).size).toBe(3);
});

test("the roofline's readout has the intensity, and an impossible rate does not raise the roof", () => {
  const metrics = (flops: number) => ({
    bytes: { value: 8e9, unit: 'B/s' },
    flops: { value: flops, unit: 'FLOP/s' },
  });
  const warnings = [{ code: 'impossible', message: '' }];
  const { roofline } = viewOf([
    results([
      timed({ k: 1 }, 9, { metrics: metrics(2e9) }),
      timed({ k: 2 }, 9, { metrics: metrics(9e15), warnings }),
    ]),
  ]);
  expect(stopsOf(roofline?.panels[0])).toMatchObject([{ heading: '0.25 FLOP per byte · 8.000 GB/s · k=1' }]);
});
