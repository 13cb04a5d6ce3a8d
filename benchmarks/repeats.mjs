// How far the medians of a suite move from run to run, for the cases that last longer than 100 µs.
//   node benchmarks/repeats.mjs [--device gpu] [--runs 5] [SUITE]

import { parseArgs } from 'node:util';
import { findDevice, median, run } from './drive.mjs';

const SHORTEST = 100_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { device: { type: 'string', default: '' }, runs: { type: 'string', default: '5' } },
});
const device = findDevice(values.device);
const runs = Array.from({ length: Number(values.runs) }, () =>
  run(positionals[0] ?? 'peak', '--device', device.id),
);

console.log(
  `${device.name}: runs of ${runs.map(({ seconds }) => seconds.toFixed(1)).join(', ')} s; highest median over lowest`,
);
for (const [place, { benchmark, parameters, time }] of runs[0].cases.entries()) {
  if (!(time?.median > SHORTEST)) continue;
  const times = runs.map(({ cases }) => cases[place].time.median);
  const spread = 100 * (Math.max(...times) / Math.min(...times) - 1);
  console.log(
    `${spread.toFixed(2).padStart(6)}%  ${benchmark} ${Object.values(parameters).join(' ')} (${(median(times) / 1e3).toFixed(0)} µs)`,
  );
}
