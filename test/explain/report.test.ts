import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { render } from '../../src/pipeline/report/render.js';
import { renderExplanations } from '../../src/pipeline/report/terminal/explain.js';
import { AWKWARD, results } from '../report/made-up.js';
import { viewOf } from '../report/views.js';
import { CARD, explained, kernel } from './support.js';

const result = explained(5e6, {
  work: { bytes: 1e9, flops: 2e9 },
  arithmetic: 'fp32',
  metrics: { bytes: { value: 200e9, unit: 'B/s' }, flops: { value: 400e9, unit: 'FLOP/s' } },
  kernels: [kernel({ local: [8] })],
  sensors: { clockMHz: 1980, watts: 310.4, sustained: true, celsius: 45 },
});
const file = results([result], { devices: [CARD] });

test('the terminal has the bound, the kernel, the sensors and the advice', () => {
  const screen = renderExplanations(file);
  for (const text of [
    "Far from the device's limits: the nearest is memory, at 10%.",
    '200.0 GB/s of 2,000 GB/s',
    '32 registers, no spills',
    'occupancy 50%',
    '1,980 MHz, 310 W, 45 °C',
    'use a multiple of 32',
  ])
    expect(screen).toContain(text);
});

test("a slow kernel stays below the roof of the device's limits", () => {
  expect(viewOf([file]).roofline.panels[0]).toContain('limits: 2,000 GB/s, 50,000 GFLOP/s');
  const lacking = { ...CARD, limits: { ...CARD.limits, arithmetic: { fp64: 1 } } };
  const { panels, note } = viewOf([{ ...file, devices: [lacking] }]).roofline;
  expect(panels[0]).toContain('roof: 200.0 GB/s, 400.0 GFLOP/s');
  expect(note).toContain('not the limit of the hardware');
});

test('a report has the limits with the device, and the share and the sensors with the case', () => {
  const { facts, benchmarks } = viewOf([file]);
  expect(Object.fromEntries(facts.map(({ name, values }) => [name, values[0]]))).toMatchObject({
    'Limit of main memory': '2,000 GB/s',
    'Limit of caches': '20,000 GB/s at 32 KiB, 5,000 GB/s at 1 MiB',
    'Limit of fp64 arithmetic': '25,000 GFLOP/s',
  });
  const { columns, rows } = benchmarks[0].table;
  expect(Object.fromEntries(columns.map(({ title }, at) => [title, rows[0].cells[at].text]))).toMatchObject({
    ...{ bound: 'memory', 'of limit': '10%', registers: '32', MHz: '1,980', W: '310', '°C': '45' },
  });
});

test("the page explains the best case first, and a kernel's name stays text", async () => {
  const best = {
    ...explained(1e6, { work: result.work, kernels: [kernel({ name: AWKWARD })] }),
    parameters: { n: 2 },
  };
  best.metrics = { bytes: { value: 1e12, unit: 'B/s' }, flops: { value: 2e12, unit: 'FLOP/s' } };
  const { document } = parseHTML((await render([{ ...file, cases: [result, best] }])).text);
  const [part, ...others] = document.querySelectorAll('.explanation');
  expect(others.map((other) => other.parentElement.tagName)).toEqual(['DETAILS']);
  expect(part.textContent).toContain('n=2');
  expect(part.textContent).toContain('<script>alert("x")</script>');
  expect(part.querySelector('meter').getAttribute('value')).toBe(best.explain.share.toFixed(1));
});

test('the column of work for a joule is named once', () => {
  const metrics = { energy: { value: 2, unit: 'J' }, 'flops/J': { value: 160, unit: 'GFLOP/J' } };
  const { columns } = viewOf([{ ...file, cases: [{ ...result, metrics }] }]).benchmarks[0].table;
  expect(columns.map(({ title }) => title)).toEqual(expect.arrayContaining(['energy (J)', 'GFLOP/J']));
});

test.each(['html', 'markdown'] as const)('%s says where the time of several steps goes', async (format) => {
  const timeline = {
    steps: [{ name: 'fold', count: 3, time: 6e5, share: 0.6 }],
    gaps: { time: 4e5, share: 0.4 },
  };
  const { text } = await render([{ ...file, cases: [{ ...result, timeline }] }], { format });
  expect(text).toMatch(/fold.*60%.*600\.0 µs in 3 steps.*gaps.*40%/s);
});
