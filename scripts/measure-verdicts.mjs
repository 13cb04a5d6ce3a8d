// Measures how far `bench compare` can be trusted on a device. Each pair is two identical runs, which should
// give no `faster` or `slower`, and a third with more work, which should give nothing but `slower`.
//   node scripts/measure-verdicts.mjs [--device cpu] [--pairs 20] [--extra 2] [--keep DIR]

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, scratch, timed } from './drive.mjs';

/** Only a loop's length grows with `extra`. Buffers and launches stay, or the verdict would be `unclear`. */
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
      n: if(device.type == 'gpu', 512Ki, 16Ki)
      steps: round(${extra} * 100)
    code: |
      kernel void sum_rows(global const uint *table, global uint *out) {
        uint total = 0;
        for (int k = 0; k < steps; k++) total += table[k * get_global_size(0) + get_global_id(0)];
        out[get_global_id(0)] = total;
      }
    buffers:
      table: { type: uint, length: n * ${Math.round(100 * most)}, fill: random, access: read }
      out: { type: uint, length: n }
    run: { kernel: sum_rows, global: n, local: group }
    validate:
      - check: out[r] == uint(sum(k, steps, table[k * n + r]))
        for: { r: n }
        sample: 16
`;
}

function bench(...words) {
  return timed([...BENCH, ...words]).output;
}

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

function run(name, work) {
  const file = join(folder, `work-${work}.yaml`);
  writeFileSync(file, suite(work, extra));
  bench('run', file, '--device', values.device, '--out', join(folder, name));
  return join(folder, name);
}

const [identical, heavier] = [[], []];
for (let pair = 1; pair <= pairs; pair++) {
  const base = run(`${pair}-base`, 1);
  const against = (other) => JSON.parse(bench('compare', base, other, '--json')).cases;
  identical.push(against(run(`${pair}-again`, 1)));
  heavier.push(against(run(`${pair}-more`, extra)));
  console.error(`pair ${pair}: ${summarize(identical.at(-1))} | ${summarize(heavier.at(-1))}`);
}
const caught = heavier.filter((cases) => cases.some(({ verdict }) => verdict === 'slower')).length;
console.log(`identical runs: ${summarize(identical.flat())}`);
console.log(`${extra} times the work: ${summarize(heavier.flat())}; caught in ${caught} of ${pairs} runs`);
