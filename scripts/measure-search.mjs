// Replays a recorded sweep to measure how near each strategy of `bench tune` comes to the best case.
//   node scripts/measure-search.mjs [SWEEP] [--seeds 20] [--share 10]
//   node scripts/measure-search.mjs SWEEP --record RESULTS    makes a sweep from a run of one benchmark

import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { median } from 'simple-statistics';
import { readResults } from '../dist/index.js';
import { keyOf } from '../dist/tune/search-space.js';
import { batchesOf, STRATEGIES } from '../dist/tune/strategies.js';

/** A search succeeds if its best case takes at most this much longer than the sweep's. */
const NEAR = 0.03;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    record: { type: 'string' },
    seeds: { type: 'string', default: '20' },
    share: { type: 'string', default: '10' },
  },
});
const [file = new URL('data/matmul-h100.csv', import.meta.url)] = positionals;

/** A line for each case: its parameters, and its time in nanoseconds, or nothing if it gave none. */
function record(path) {
  const { cases, devices, run } = readResults(path);
  const caveat = run?.complete === false ? '; the part of an interrupted sweep' : '';
  if (new Set(cases.map(({ device, benchmark }) => `${device} ${benchmark}`)).size !== 1)
    throw new Error('a sweep is of one benchmark on one device');
  const [{ suite, benchmark, parameters, device }] = cases;
  const { name, driver } = devices.find(({ id }) => id === device);
  const names = Object.keys(parameters);
  const rows = cases.map((each) => [
    ...names.map((parameter) => each.parameters[parameter]),
    each.status === 'ok' ? Math.round(each.time[each.statistic]) : '',
  ]);
  writeFileSync(
    file,
    [`# ${suite}/${benchmark} on ${name}, driver ${driver}${caveat}`, [...names, 'time'], ...rows, ''].join(
      '\n',
    ),
  );
}

function readSweep() {
  const [title, head, ...lines] = readFileSync(file, 'utf8').trim().split(/\r?\n/);
  const rows = lines.map((line) =>
    line.split(',').map((text) => (Number.isFinite(Number(text)) ? Number(text) : text)),
  );
  const columns = head
    .split(',')
    .slice(0, -1)
    .map((_, at) => [...new Set(rows.map((row) => row[at]))]);
  const points = rows.map((row) => columns.map((values, at) => values.indexOf(row[at])));
  const times = new Map(points.map((point, at) => [keyOf(point), rows[at].at(-1) || Infinity]));
  const axes = columns.map((values) => values.map((value) => [value]));
  return {
    title,
    times,
    searchSpace: { axes, points, size: points.length, contains: (point) => times.has(keyOf(point)) },
  };
}

function bestFound({ searchSpace, times }, strategy, seed, budget) {
  const observations = [];
  for (const batch of batchesOf(strategy, searchSpace, observations, seed, budget)) {
    for (const point of batch) {
      const time = times.get(keyOf(point));
      observations.push({ point, score: time < Infinity ? -time : undefined });
    }
  }
  return Math.min(...observations.map(({ score = -Infinity }) => -score));
}

if (flags.record) record(flags.record);
const sweep = readSweep();
const best = Math.min(...sweep.times.values());
const budget = Math.floor((sweep.searchSpace.size * Number(flags.share)) / 100);
const isNear = (time) => time <= best * (1 + NEAR);
const excess = (time) => `${(100 * (time / best - 1)).toFixed(1)}%`;
console.log(sweep.title.slice(2));
console.log(
  `${sweep.searchSpace.size} cases, ${[...sweep.times.values()].filter(isNear).length} within ${100 * NEAR}% of the best; ${budget} tried in each search`,
);
for (const strategy of Object.keys(STRATEGIES)) {
  const found = Array.from({ length: Number(flags.seeds) }, (_, seed) =>
    bestFound(sweep, strategy, seed, budget),
  );
  console.log(
    `${strategy}: within ${100 * NEAR}% in ${found.filter(isNear).length} of ${found.length} seeds; slower than the best by ${excess(median(found))} in the median, ${excess(Math.max(...found))} at worst`,
  );
}
