// How long an author waits: for a small suite, and from saving a kernel to its figure or its verdict. With --against,
// another build of `bench` does the same without `--watch`.
//   node benchmarks/turnaround.mjs [--device gpu] [--against PATH/main.js] [--repeats 7]

import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, findDevice, median, scratch, timed } from './drive.mjs';

const text = { type: 'string' };
const { values } = parseArgs({
  options: { device: text, against: text, repeats: { ...text, default: '7' } },
});
const device = findDevice(values.device ?? '');
const repeats = Number(values.repeats);

/** Each text is new, so that no driver has it in its cache. Any `work` gives the same result. */
function saveKernel(name, work) {
  writeFileSync(
    join(scratch, `${name}.cl`),
    `kernel void mix(global uint *out, global const uint *in, uint zero) {
       uint x = in[get_global_id(0)], y = x + ${Math.floor(Math.random() * 1e9)};
       for (int k = 0; k < ${work}; k++) y = y * y + k;
       out[get_global_id(0)] = 3 * x + zero * y;
     }`,
  );
}

function saveSuite(name) {
  saveKernel(name, 64);
  const path = join(scratch, `${name}.yaml`);
  writeFileSync(
    path,
    `benchmarks:
       mix:
         source: ${name}.cl
         let: { n: "if(device.type == 'cpu', 16Ki, 1Mi)", zero: 0 }
         buffers: { in: { type: uint, length: n, fill: random }, out: { type: uint, length: n } }
         run: { kernel: mix, global: n }
         iterations: { time: 0.1s }
         validate: out[i] == uint(3 * in[i])`,
  );
  return path;
}

const [base, edited] = ['base', 'edited'].map(saveSuite);
const RUN = ['run', edited, '--device', device.id, '--out', join(scratch, 'out'), '--force'];
const COMPARE = ['compare', base, edited, '--device', device.id];

/** The median seconds of a whole command, after `edit`. The first is left out. */
function commanded(command, edit) {
  const times = Array.from({ length: repeats + 1 }, () => {
    edit();
    return timed(command).seconds;
  });
  return median(times.slice(1));
}

/** The median seconds from `edit` to the end of the turn that it causes. */
async function watched([program, ...args], edit) {
  const child = spawn(program, [...args, '--watch'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const times = [];
  let saved;
  for await (const [chunk] of on(child.stderr, 'data', { close: ['end'] })) {
    if (!chunk.includes('Watching for edits')) continue;
    if (saved && times.push((performance.now() - saved) / 1000) === repeats) break;
    edit();
    saved = performance.now();
  }
  child.kill('SIGINT');
  return median(times);
}

const ROWS = [
  ['a small suite, warm', RUN],
  ['an edit to its figure', RUN, 64],
  ['an edit that halves the work, to its verdict', COMPARE, 32],
  ['an edit that changes nothing, to its verdict', COMPARE, 64],
];
const builds = [BENCH, ...(values.against ? [[process.execPath, values.against]] : [])];
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
console.log(`${device.name}, medians in seconds`);
row('', 'with --watch', 'a command', ...(values.against ? ['the other'] : []));
for (const [title, args, work] of ROWS) {
  const edit = () => work && saveKernel('edited', work);
  const watching = work ? (await watched([...BENCH, ...args], edit)).toFixed(2) : '';
  row(title, watching, ...builds.map((build) => commanded([...build, ...args], edit).toFixed(2)));
}
