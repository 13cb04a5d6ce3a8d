// Replays recorded sweeps to measure how near each strategy of `bench tune` comes to the best case.
//   node benchmarks/search.mjs [SWEEP...] [--seeds 20] [--share 10 | --tries 200]
//   node benchmarks/search.mjs SWEEP --record RESULTS    makes a sweep from a run of one benchmark

import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { median } from 'simple-statistics';
import { keyOf } from '../dist/commands/tune/search-space.js';
import { batchesOf, STRATEGIES } from '../dist/commands/tune/strategies/index.js';
import { readResults } from '../dist/index.js';

/** A search succeeds if its best case takes at most this much longer than the sweep's. */
const NEAR = 0.03;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    record: { type: 'string' },
    seeds: { type: 'string', default: '20' },
    share: { type: 'string', default: '10' },
    tries: { type: 'string' },
  },
});
const files = positionals.length > 0 ? positionals : [new URL('data/matmul-h100.csv', import.meta.url)];

/** A line for each case: its parameters, and its time in nanoseconds, or nothing if it gave none. */
function record(path, file) {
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

function readSweep(file) {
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

function bestFound({ searchSpace, times }, strategy, seed, budget, best) {
  const observations = [];
  for (const batch of batchesOf(strategy, searchSpace, observations, seed, budget)) {
    for (const point of batch) {
      const time = times.get(keyOf(point));
      if (time === best) return best;
      observations.push({ point, score: time < Infinity ? -time : undefined });
    }
  }
  return Math.min(...observations.map(({ score = -Infinity }) => -score));
}

/** `losses` has, for each search, how much slower its best case is than the sweep's. */
function report(strategy, losses) {
  const percent = (loss) => `${(100 * loss).toFixed(1)}%`;
  console.log(
    `${strategy}: within ${100 * NEAR}% in ${losses.filter((loss) => loss <= NEAR).length} of ${losses.length} searches; slower than the best by ${percent(median(losses))} in the median, ${percent(Math.max(...losses))} at worst`,
  );
}

if (flags.record) record(flags.record, files[0]);
const totals = new Map(Object.keys(STRATEGIES).map((strategy) => [strategy, []]));
for (const sweep of files.map(readSweep)) {
  const best = Math.min(...sweep.times.values());
  const budget = Number(flags.tries ?? Math.floor((sweep.searchSpace.size * Number(flags.share)) / 100));
  const near = [...sweep.times.values()].filter((time) => time <= best * (1 + NEAR)).length;
  console.log(sweep.title.slice(2));
  console.log(
    `${sweep.searchSpace.size} cases, ${near} within ${100 * NEAR}% of the best; ${budget} tried in each search`,
  );
  for (const [strategy, all] of totals) {
    const losses = Array.from(
      { length: Number(flags.seeds) },
      (_, seed) => bestFound(sweep, strategy, seed, budget, best) / best - 1,
    );
    report(strategy, losses);
    all.push(...losses);
  }
}
if (files.length > 1) {
  console.log('All sweeps');
  for (const [strategy, all] of totals) report(strategy, all);
}
