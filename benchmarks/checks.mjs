// What full checks add to a sweep of twelve cases of 32Mi floats, or with --large the host memory of one large
// case. With --against, another build of `bench` runs the sweep too.
//   node benchmarks/checks.mjs [--device pocl] [--against PATH/main.js] [--repeats 3] [--large GIB]

import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BENCH, median, scratch, timed } from './drive.mjs';

const text = { type: 'string' };
const { values } = parseArgs({ options: { device: text, against: text, repeats: text, large: text } });

function argumentsFor(benchmark) {
  const path = join(scratch, 'suite.yaml');
  writeFileSync(path, JSON.stringify({ benchmarks: { benchmark } }));
  return [
    'run',
    path,
    '--device',
    values.device ?? 'pocl',
    '--json',
    '--out',
    join(scratch, 'out'),
    '--force',
  ];
}

const input = { type: 'float', length: 'n', fill: 'random', access: 'read' };
const SWEEP = {
  code: `kernel void triad(global T *a, global const T *b, global const T *c) {
    size_t i = get_global_id(0);
    a[i] = b[i] + 3 * c[i];
  }`,
  parameters: { width: [1, 4, 8, 16], group: [64, 128, 256] },
  let: { n: '32Mi' },
  defines: { T: 'float$width' },
  buffers: { a: { type: 'float', length: 'n' }, b: input, c: input },
  run: { kernel: 'triad', global: 'n / width', local: 'group' },
  iterations: 5,
  warmup: 0,
};

/** The builds alternate, so that a slow minute of the machine falls on both. */
function measureSweep(builds) {
  const seconds = (command, validate) => timed([...command, ...argumentsFor({ ...SWEEP, validate })]).seconds;
  // This fills the driver's cache.
  for (const [, command] of builds) seconds(command, undefined);
  const repeats = Array.from({ length: Number(values.repeats ?? 3) }, () =>
    builds.map(([, command]) =>
      [undefined, 'a[i] == b[i] + 3 * c[i]'].map((check) => seconds(command, check)),
    ),
  );
  for (const [place, [name]] of builds.entries()) {
    const [bare, checked] = [0, 1].map((side) => median(repeats.map((repeat) => repeat[place][side])));
    console.log(`${name}: ${bare.toFixed(2)} s unchecked, and checks add ${(checked - bare).toFixed(2)} s`);
  }
}

/** Adds the peak resident sizes of a process and its descendants to `peaks`. Linux only. */
function notePeaks(pid, peaks) {
  try {
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    if (kilobytes) peaks.set(pid, kilobytes * 1024);
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [])
      notePeaks(child, peaks);
  } catch (error) {
    if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error;
  }
}

async function measureMemory(bytes) {
  const [program, ...args] = [
    ...BENCH,
    ...argumentsFor({
      code: 'kernel void negate(global float *a) { a[get_global_id(0)] *= -1; }',
      buffers: { a: { type: 'float', length: bytes / 4, fill: 'random' } },
      run: { kernel: 'negate', global: 'count(a)' },
      validate: 'a[i] == -old(a)[i]',
      iterations: 1,
      warmup: 0,
      timeout: '10m',
    }),
  ];
  const start = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const peaks = new Map();
  const timer = setInterval(() => notePeaks(child.pid, peaks), 20);
  const [{ status, message }] = JSON.parse((await child.stdout.toArray()).join('')).cases;
  clearInterval(timer);
  const total = [...peaks.values()].reduce((a, b) => a + b);
  const seconds = ((performance.now() - start) / 1e3).toFixed(1);
  console.log(
    `${bytes / 2 ** 30} GiB buffer: ${message ?? status} in ${seconds} s; all processes' peaks add up to ${Math.round(total / 2 ** 20)} MiB, ${(total / bytes).toFixed(2)} times that`,
  );
}

if (values.large) await measureMemory(values.large * 2 ** 30);
else {
  const others = values.against ? [['the other', [process.execPath, values.against]]] : [];
  measureSweep([['this build', BENCH], ...others]);
}
