// Measures how far `bench compare` can be trusted on a device. It compares a suite with itself, which should give
// no `faster` or `slower`, and with one that does more work, which should give nothing but `slower`.
//   node benchmarks/verdicts.mjs [--device cpu] [--pairs 20] [--extra 2] [--way suites|runs] [--alone] [--busy] [--keep DIR]
// `--way` chooses between giving `compare` the suites and giving it the results of separate runs; the default is both.
// `--alone` gives each of the suite's six cases a command of its own. `--busy` keeps one core busy now and then.
// Each verdict goes to standard error, and the counts to standard output.

import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, median, scratch, timed } from './drive.mjs';

/** Only a loop's length grows with `extra`. The unrolling is fixed, or a compiler would choose it by that length. */
function suite(extra, most) {
  return `name: verdicts
defaults:
  parameters: { group: [64, 128, 256] }
  defines: [steps]
  iterations: { time: 250ms }
benchmarks:
  arithmetic:
    let:
      n: if(device.type == 'gpu', 4Mi, 8Ki)
      steps: round(${extra} * 1000)
    code: |
      kernel void mix_bits(global uint *out) {
        uint x = get_global_id(0);
        #pragma unroll 5
        for (int k = 0; k < steps; k++) x = (x ^ (x >> 15)) * 2654435761u;
        out[get_global_id(0)] = x;
      }
    buffers:
      out: { type: uint, length: n }
    run: { kernel: mix_bits, global: n, local: group }
    validate:
      - check: out[i] == fold(k, steps, x, i, uint(xor(x, x >> 15) * 2654435761))
        sample: 16
  memory:
    let:
      n: if(device.type == 'gpu', 512Ki, 8Ki)
      rows: if(device.type == 'gpu', 1000, 200)
      steps: round(${extra} * rows)
    code: |
      kernel void sum_rows(global const uint *table, global uint *out) {
        uint total = 0;
        #pragma unroll 5
        for (int k = 0; k < steps; k++) total += table[k * get_global_size(0) + get_global_id(0)];
        out[get_global_id(0)] = total;
      }
    buffers:
      table: { type: uint, length: n * round(${most} * rows), fill: random, access: read }
      out: { type: uint, length: n }
    run: { kernel: sum_rows, global: n, local: group }
    validate:
      - check: out[r] == uint(sum(k, steps, table[k * n + r]))
        for: { r: n }
        sample: 16
`;
}

/** Spins and rests by turns, for 20 to 500 ms each, until its parent is gone. */
const BUSY = `
const parent = process.ppid;
const spell = () => 20 + 480 * Math.random();
(function spin() {
  for (const end = Date.now() + spell(); Date.now() < end; );
  if (process.ppid === parent) setTimeout(spin, spell());
})();`;

function summarize(cases) {
  const counts = ['faster', 'slower', 'same', 'unclear'].map(
    (verdict) => `${cases.filter((entry) => entry.verdict === verdict).length} ${verdict}`,
  );
  const ratios = cases.map(({ ratio }) => ratio);
  return `${counts.join(', ')}; ratios ${Math.min(...ratios).toFixed(3)} to ${Math.max(...ratios).toFixed(3)}`;
}

const { values } = parseArgs({
  options: {
    device: { type: 'string', default: 'cpu' },
    pairs: { type: 'string' },
    extra: { type: 'string', default: '2' },
    way: { type: 'string' },
    alone: { type: 'boolean' },
    busy: { type: 'boolean' },
    keep: { type: 'string' },
  },
});
// A GPU is steady, and its time is dear.
const pairs = Number(values.pairs ?? (values.device === 'cpu' ? 20 : 2));
const extra = Number(values.extra);
if (!(Number.isInteger(pairs) && pairs > 0 && extra > 1)) {
  throw new Error('--pairs takes a count, and --extra a factor above 1');
}

const folder = values.keep ?? scratch;
mkdirSync(folder, { recursive: true });

if (values.busy) {
  const busy = spawn(process.execPath, ['-e', BUSY], { stdio: 'ignore' });
  busy.unref();
  process.on('exit', () => busy.kill());
}

const [plain, heavier] = [1, extra].map((work) => {
  const file = join(folder, `work-${work}.yaml`);
  writeFileSync(file, suite(work, extra));
  return file;
});
const SELECTIONS = values.alone
  ? ['arithmetic', 'memory'].flatMap((name) =>
      [64, 128, 256].map((group) => ['--filter', name, '--set', `group=${group}`]),
    )
  : [[]];

/** Each gives what `compare` prints for the plain suite and `file`, and the seconds that all its commands took. */
const WAYS = {
  suites: (file, name, flags) =>
    timed([...BENCH, 'compare', plain, file, '--json', ...flags, ...(values.keep ? ['--save', name] : [])]),
  runs(file, name, flags) {
    const sides = [join(name, 'base'), join(name, 'new')];
    const runs = [plain, file].map((each, at) =>
      timed([...BENCH, 'run', each, ...flags, '--out', sides[at]]),
    );
    const { output, seconds } = timed([...BENCH, 'compare', ...sides, '--json']);
    return { output, seconds: seconds + runs[0].seconds + runs[1].seconds };
  },
};
if (values.way && !Object.hasOwn(WAYS, values.way)) throw new Error('--way is suites or runs');

/** The verdicts, each with its share of the commands' time. */
function judge(way, file, name) {
  return SELECTIONS.flatMap((selection, at) => {
    const flags = ['--device', values.device, ...selection];
    const { output, seconds } = WAYS[way](file, join(folder, `${way}-${name}-${at}`), flags);
    const { cases } = JSON.parse(output);
    const each = seconds / cases.length;
    for (const { benchmark, parameters, verdict, ratio, interval } of cases) {
      const ratios = [ratio, interval?.low, interval?.high].map((value) => value?.toFixed(4));
      console.error(
        `${way} ${name} ${benchmark} ${parameters.group}: ${verdict} ${ratios[0]} (${ratios[1]} to ${ratios[2]}), ${each.toFixed(2)} s`,
      );
    }
    return cases.map((entry) => ({ ...entry, seconds: each }));
  });
}

for (const way of values.way ? [values.way] : Object.keys(WAYS)) {
  const [same, more] = [[], []];
  for (let pair = 1; pair <= pairs; pair++) {
    same.push(judge(way, plain, `${pair}-again`));
    more.push(judge(way, heavier, `${pair}-more`));
  }
  const seconds = [...same, ...more].flat().map((entry) => entry.seconds);
  console.log(`${way}, identical: ${summarize(same.flat())}`);
  console.log(`${way}, ${extra} times the work: ${summarize(more.flat())}`);
  console.log(
    `${way}, seconds a case: median ${median(seconds).toFixed(2)}, most ${Math.max(...seconds).toFixed(2)}`,
  );
}
