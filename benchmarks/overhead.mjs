// What the framework itself costs: `bench run` on 1,000 and on 10,000 small cases, in one round and in five.
// Usage: node benchmarks/overhead.mjs [device]. It needs Linux, and a machine that is otherwise idle.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BENCH, scratch } from './drive.mjs';

const [device = 'pocl'] = process.argv.slice(2);
const SIZES = [1000, 10_000];
const WATCH_MS = 100;
const TICK_MS = 10;

const suite = (cases, rounds) => `
benchmarks:
  add:
    code: |
      kernel void add(global int *sum, global const int *a, int n) { sum[get_global_id(0)] = a[get_global_id(0)] + n; }
    parameters:
      n: { from: 1, to: ${cases} }
    buffers:
      a: { type: int, length: 64, fill: i, access: read }
      sum: { type: int, length: 64 }
    run: { kernel: add, global: 64 }
    bytes: 2 * sizeof(a)
    validate:
      - sum[i] == a[i] + n
    warmup: 0
    iterations: ${rounds}
`;

function proc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** Processor time in milliseconds, and resident memory in MiB. Nothing for a process that is gone. */
function usage(pid) {
  const fields = proc(`${pid}/stat`).split(') ')[1]?.split(' ').map(Number);
  const resident = /VmRSS:\s*(\d+)/.exec(proc(`${pid}/status`))?.[1];
  return fields && resident && { cpu: (fields[11] + fields[12]) * TICK_MS, memory: resident / 1024 };
}

async function measure(cases, rounds) {
  const cwd = mkdtempSync(join(scratch, 'overhead-'));
  writeFileSync(join(cwd, 'suite.yaml'), suite(cases, rounds));
  const [program, ...args] = [
    ...BENCH,
    'run',
    'suite.yaml',
    '--out',
    'out',
    '--rounds',
    `${rounds}`,
    '--device',
    device,
  ];
  const start = Date.now();
  const child = spawn(program, args, { cwd, stdio: 'ignore' });
  const seen = [];
  const watch = setInterval(() => {
    const [pid] = proc(`${child.pid}/task/${child.pid}/children`).split(' ');
    const [parent, worker] = [usage(child.pid), pid && usage(pid)];
    if (parent && worker && existsSync(join(cwd, 'out'))) seen.push({ parent, worker });
  }, WATCH_MS);
  const [code] = await once(child, 'exit');
  const whole = Date.now() - start;
  clearInterval(watch);
  if (code !== 0) throw new Error(`bench run exited with ${code}`);

  const path = join(cwd, 'out/results.json');
  const results = JSON.parse(readFileSync(path, 'utf8'));
  const launches = results.cases.flatMap(({ samples, firstLaunch }) => [...samples.host, firstLaunch]);
  const own = statSync(path).mtimeMs - start - launches.reduce((sum, time) => sum + time, 0) / 1e6;
  const { parent, worker } = seen.at(-1);
  const memory = [0.25, 0.5, 0.75, 1].map((share) => seen[Math.ceil(share * seen.length) - 1].worker.memory);
  return { whole, own, parent: parent.cpu, worker: worker.cpu, memory };
}

for (const rounds of [1, 5]) {
  const runs = [];
  for (const cases of SIZES) {
    const run = await measure(cases, rounds);
    runs.push(run);
    console.log(
      `${cases} cases, ${rounds} round(s): ${(run.whole / 1000).toFixed(1)} s with reports;`,
      `worker at each quarter: ${run.memory.map(Math.round).join(', ')} MiB`,
    );
  }
  const each = (key) => `${((runs[1][key] - runs[0][key]) / (SIZES[1] - SIZES[0])).toFixed(2)} ms`;
  console.log(
    `  each further case: ${each('whole')} in all; ${each('own')} without its launches and the reports`,
  );
  console.log(`  processor time for it: parent ${each('parent')}, worker and driver ${each('worker')}`);
}
