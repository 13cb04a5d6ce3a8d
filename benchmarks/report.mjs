// Times `bench report` on made-up results: 10,000 cases on each of 4 devices, in several shapes.
//   npm run build && node benchmarks/report.mjs [--keep DIR]

import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, scratch, timed } from './drive.mjs';

const CASES = 10_000;
const ROUNDS = [10, 10, 10, 10, 10];

/** Each gives the benchmark and the parameters of the case with that index. */
const SHAPES = {
  'one-sweep': (index) => ['kernel', { n: 1024 * (index + 1) }],
  'one-matrix': (index) => ['kernel', matrix(index)],
  '100-benchmarks': (index) => [
    `kernel-${Math.floor(index / 100)}`,
    { n: matrix(index).n, group: matrix(index).group },
  ],
  '1000-benchmarks': (index) => [`kernel-${Math.floor(index / 10)}`, { n: matrix(index).n }],
};

function matrix(index) {
  const [n, group, rows, columns] = [1, 10, 100, 1000].map((place) => Math.floor(index / place) % 10);
  return { n: 2 ** (18 + n), group: 2 ** group, rows: rows + 1, columns: columns + 1 };
}

function madeUpCase(shape, index, device, speed) {
  const [benchmark, parameters] = shape(index);
  const identity = { suite: 'made-up', benchmark, parameters, device };
  if (index % 97 === 96)
    return { ...identity, status: 'skipped', message: 'the work-group is over the limit' };
  const bytes = 12 * parameters.n;
  const median = (6000 + bytes / speed) * (1.2 + 0.2 * Math.sin(index));
  const samples = Array.from({ length: 50 }, (_, at) =>
    Math.round(median * (1 + 0.02 * Math.sin(at * at + index))),
  );
  const rate = (work, unit) => ({ value: (work / median) * 1e9, unit, better: 'higher' });
  return {
    ...identity,
    status: 'ok',
    validated: true,
    timer: 'device',
    statistic: 'median',
    batch: 1,
    samples: { device: samples, host: samples.map((time) => time + 9000), enqueue: samples.map(() => 2500) },
    rounds: ROUNDS,
    time: {
      median,
      min: Math.min(...samples),
      mean: median,
      interval: { low: median * 0.99, high: median * 1.01 },
    },
    metrics: { bytes: rate(bytes, 'B/s'), flops: rate(bytes / 6, 'FLOP/s') },
    warnings: index % 10 === 0 ? [{ code: 'noisy', message: `the samples vary by ${index % 37}%` }] : [],
  };
}

function writeResults(folder, shape) {
  return [3000, 4200, 12, 20].map((speed, number) => {
    const id = `device-${number}`;
    const devices = [
      { id, name: `Made-up Accelerator ${number} 80GB`, platform: 'None', type: 'gpu', driver: '1' },
    ];
    const cases = Array.from({ length: CASES }, (_, index) => madeUpCase(shape, index, id, speed));
    const file = join(folder, `${id}.json`);
    writeFileSync(file, JSON.stringify({ version: 1, devices, cases }));
    return file;
  });
}

const { keep } = parseArgs({ options: { keep: { type: 'string' } } }).values;
const folder = keep ?? scratch;
mkdirSync(folder, { recursive: true });
for (const [name, shape] of Object.entries(SHAPES)) {
  const files = writeResults(folder, shape);
  const out = join(folder, `${name}.html`);
  const { seconds } = timed([...BENCH, 'report', ...files, '--out', out]);
  console.log(`${name.padEnd(16)} ${seconds.toFixed(1)} s  ${(statSync(out).size / 1e6).toFixed(1)} MB`);
}
