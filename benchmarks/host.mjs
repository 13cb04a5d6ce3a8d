// Sets `bench` beside a plain C host, interleaved: the same triad by event times, and an empty launch's round
// trip. Needs cc and the OpenCL headers, or --host with benchmarks/host.c already built.
//   node benchmarks/host.mjs [--device gpu] [--repeats 5] [--host PROGRAM]

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findDevice, median, run, scratch, timed } from './drive.mjs';

const { values } = parseArgs({
  options: {
    device: { type: 'string', default: '' },
    repeats: { type: 'string', default: '5' },
    host: { type: 'string' },
  },
});
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const host = values.host ?? join(scratch, 'host');
if (!values.host) timed(['cc', '-O2', here('host.c'), '-o', host, '-lOpenCL']);

const device = findDevice(values.device);
const [floats, width, group] = device.type === 'cpu' ? [2 ** 25, 16, 256] : [2 ** 28, 4, 256];
const sets = [`size=${4 * floats}`, `width=${width}`, `group=${group}`].flatMap((each) => ['--set', each]);
const repeats = Array.from({ length: Number(values.repeats) }, () => {
  const { cases } = run(
    'peak',
    'launch-overhead',
    '--filter',
    'triad',
    '--filter',
    'empty',
    '--device',
    device.id,
    ...sets,
  );
  const plain = JSON.parse(timed([host, device.name, here('../kernels'), floats, width, group, 30]).output);
  return { bench: Object.fromEntries(cases.map(({ benchmark, time }) => [benchmark, time.median])), plain };
});

console.log(`${device.name}: medians in µs over ${repeats.length} repeats, and their range`);
const spread = (times) =>
  `${(median(times) / 1e3).toFixed(2)} (${(Math.min(...times) / 1e3).toFixed(2)} to ${(Math.max(...times) / 1e3).toFixed(2)})`;
for (const name of ['triad', 'empty']) {
  const [ours, theirs] = ['bench', 'plain'].map((side) => repeats.map((repeat) => repeat[side][name]));
  console.log(
    `${name}: bench ${spread(ours)}, C ${spread(theirs)}, ratio ${(median(ours) / median(theirs)).toFixed(4)}`,
  );
}
