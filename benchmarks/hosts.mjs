// What `--on` costs, and whether it changes figures. HOST must be a name by which ssh reaches this same machine.
//   node benchmarks/hosts.mjs [--device gpu] [--runs 7] HOST [SUITE]

import { parseArgs } from 'node:util';
import { findDevice, median, run } from './drive.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { device: { type: 'string', default: '' }, runs: { type: 'string', default: '7' } },
});
const [host, suite = 'vector-add'] = positionals;
const device = findDevice(values.device);
const runOn = (name) => run(suite, '--device', device.id, '--on', name);

// The first runs copy the program, and fill the driver's caches.
for (const name of [host, 'local']) runOn(name);
// A second local run shows how often two runs disagree anyway.
const turns = Array.from({ length: Number(values.runs) }, () => [host, 'local', 'local'].map(runOn));

const seconds = (side) => median(turns.map((turn) => turn[side].seconds)).toFixed(2);
console.log(
  `${device.name}, ${suite}: median of ${turns.length} runs ${seconds(0)} s on ${host}, ${seconds(1)} s here`,
);
for (const [name, side] of [
  [host, 0],
  ['here again', 2],
]) {
  const pairs = turns
    .flatMap((turn) => turn[side].cases.map(({ time }, place) => [time, turn[1].cases[place].time]))
    .filter((times) => times.every((time) => time?.interval));
  const overlap = pairs.filter(
    ([a, b]) => a.interval.low <= b.interval.high && b.interval.low <= a.interval.high,
  );
  const ratio = median(pairs.map(([a, b]) => a.median / b.median));
  console.log(
    `${name} against here: ${overlap.length} of ${pairs.length} intervals overlap, median ratio of times ${ratio.toFixed(3)}`,
  );
}
