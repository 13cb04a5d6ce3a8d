// The wall time of the shipped suites, each from cold driver caches, and where it goes. With --against, another
// build of `bench` runs each too, and the figures of the two are compared.
//   node benchmarks/suites.mjs [--device gpu] [--only bandwidth,tune] [--against PATH/main.js] [--keep DIR]

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, findDevice, median, scratch } from './drive.mjs';

const SUITES =
  `atomics bandwidth cache compute elementwise image image-vs-buffer latency launch-overhead local-memory
  matmul peak reduction roofline transfer vector-add`.split(/\s+/);
const PARTS = ['start-up', 'builds', 'fills', 'checks', 'sampling', 'reports', 'other'];
const TUNE = ['tune', 'matmul-tuning', '--budget', '120'];

const text = { type: 'string' };
const { values } = parseArgs({ options: { device: text, only: text, against: text, keep: text } });
const device = findDevice(values.device ?? '');

function cold([program, ...command], name, ...flags) {
  const folder = mkdtempSync(join(scratch, 'cold-'));
  const caches = ['CUDA_CACHE_PATH', 'POCL_CACHE_DIR', 'XDG_CACHE_HOME'].map((key) => [
    key,
    join(folder, key),
  ]);
  const args = [
    ...(name === 'tune' ? TUNE : ['run', name]),
    '--device',
    device.id,
    '--json',
    '--out',
    join(folder, 'out'),
  ];
  const start = performance.now();
  const { stdout, stderr } = spawnSync(program, [...command, ...args, ...flags], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { ...process.env, ...Object.fromEntries(caches) },
  });
  if (!stdout) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, stdout, stderr, cases: JSON.parse(stdout).cases };
}

/** The lowest, the median and the highest ratio of this build's time to the other's, over the cases that neither doubts. */
function agreement(ours, theirs) {
  const key = ({ benchmark, parameters }) => JSON.stringify([benchmark, parameters]);
  const steady = (cases) =>
    cases.filter(({ time, warnings }) => time && !warnings.some(({ code }) => code === 'noisy'));
  const before = new Map(steady(theirs).map((each) => [key(each), each.time[each.statistic]]));
  const ratios = steady(ours)
    .map((each) => each.time[each.statistic] / before.get(key(each)))
    .filter(Number.isFinite);
  const figures = ratios.length > 0 ? [Math.min(...ratios), median(ratios), Math.max(...ratios)] : [];
  return `${figures.map((ratio) => ratio.toFixed(3)).join(' ')} (${ratios.length})`;
}

function keep(name, { stdout }) {
  if (!values.keep) return;
  mkdirSync(values.keep, { recursive: true });
  writeFileSync(join(values.keep, `${name}.json`), stdout);
}

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
console.log(`${device.name}, in seconds`);
row('suite', 'wall', ...PARTS, 'not validated', ...(values.against ? ['the other', 'ratios of times'] : []));
const totals = { ours: 0, theirs: 0 };
for (const name of values.only?.split(',') ?? [...SUITES, 'tune']) {
  const ours = cold(BENCH, name, '--timings');
  const theirs = values.against && cold([process.execPath, values.against], name);
  keep(name, ours);
  if (theirs) keep(`${name}-other`, theirs);
  const parts = PARTS.map((part) => new RegExp(`^ +${part} +([\\d.]+) s`, 'm').exec(ours.stderr)[1]);
  const unvalidated = `${ours.cases.filter(({ validated }) => !validated).length} of ${ours.cases.length}`;
  const compared = theirs ? [theirs.seconds.toFixed(1), agreement(ours.cases, theirs.cases)] : [];
  row(name, ours.seconds.toFixed(1), ...parts, unvalidated, ...compared);
  if (!SUITES.includes(name)) continue;
  totals.ours += ours.seconds;
  totals.theirs += theirs?.seconds ?? 0;
}
console.log(
  `The suites in all: ${totals.ours.toFixed(1)}${values.against ? `, and ${totals.theirs.toFixed(1)} for the other` : ''}`,
);
