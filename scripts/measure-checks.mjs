// Measures fills and checks on one core, with the buffers on PoCL, and the host memory of a large case.
//   npm run build && node scripts/measure-checks.mjs [--only NAME] [--large GIB]

import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { verify } from '../dist/expression/checks/verify.js';
import { PAGE } from '../dist/expression/scope.js';
import { bindCase } from '../dist/plan/bind/bind-case.js';
import { listCases, makePlan } from '../dist/plan/plan.js';
import { loadSuites } from '../dist/suite/load.js';
import { buildJob } from '../dist/worker/built-job.js';
import { keyOf, pointSampler, randomWriter } from '../dist/worker/fills/random-data.js';
import { BufferScope } from '../dist/worker/memory/buffer-scope.js';
import { PAGE_CLASSES } from '../dist/worker/memory/pages.js';
import { OpenCase } from '../dist/worker/open-case.js';
import { probe } from '../dist/worker/probe.js';
import { Session } from '../dist/worker/session.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const COMPONENTS = 2 ** 25;
const REPEATS = 3;
const HASH = 'xor(uint(i * 2654435761), uint(i * 2654435761) >> 15)';

/** The type of the inputs `b` and `c`, how many of their components go into one of `a`, its value, and a tolerance. */
const CHECKS = {
  triad: ['float', 1, 'b[i] + 3 * c[i]'],
  copy: ['float', 1, 'b[i]', { abs: 0 }],
  stencil: ['float', 1, 'b[max(i - 1, 0)] + b[i] + b[min(i + 1, n - 1)]'],
  dot: ['float', 4096, 'sum(k, 4096, b[i * 4096 + k] * c[i * 4096 + k])'],
  hash: ['uint', 1, HASH],
  'word-sum': ['uint', 4096, 'uint(sum(k, 4096, b[i * 4096 + k]))'],
  'long-add': ['ulong', 1, 'ulong(b[i] + c[i])'],
  'half-copy': ['half', 1, 'b[i]'],
};

const { values: flags } = parseArgs({ options: { only: { type: 'string' }, large: { type: 'string' } } });
const folder = mkdtempSync(join(tmpdir(), 'bench-checks-'));
const path = join(folder, 'suite.yaml');

/** The best of a few tries, by the processor time of all threads, so that a busy machine matters less. */
function report(name, work) {
  const times = Array.from({ length: REPEATS }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e3;
  });
  console.log(`${name.padEnd(24)} ${(COMPONENTS / Math.min(...times) / 1e3).toFixed(0).padStart(5)} M/s`);
}

function measureRandom(scalar) {
  const write = randomWriter(keyOf(0, 'a'), scalar);
  const page = new PAGE_CLASSES[scalar](PAGE);
  report(`random ${scalar}`, () => {
    for (let start = 0; start < COMPONENTS; start += PAGE) write(page, start);
  });
}

async function measureCheck(session, name, [type, block, expected, tolerance]) {
  const input = { type, length: 'n', fill: 'random' };
  const benchmark = {
    let: { n: COMPONENTS },
    buffers: { b: input, c: input, a: { type, length: `n / ${block}`, fill: expected } },
    run: { fill: 'a', with: 0 },
    validate: { check: `a[i] == ${expected}`, tolerance },
  };
  writeFileSync(path, JSON.stringify({ benchmarks: { benchmark } }));
  const plan = makePlan(loadSuites([path]));
  const { job } = bindCase(listCases(plan)[0], plan.files, session.facts).bound;
  const open = new OpenCase(
    session,
    buildJob(session, job, () => {}),
    { seed: 0, validate: true },
  );
  open.begin();
  report(`fill ${name}`, () => open.start.restore(['a']));
  report(`check ${name}`, () => {
    const buffers = new BufferScope(job, session.facts, (buffer) => open.contents(buffer));
    const { failures } = verify(job.checks[0], buffers.scope, pointSampler(keyOf(0, name)));
    buffers.release();
    if (failures > 0) throw new Error(`${name} is false at ${failures} points`);
  });
  open.close(false);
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
  const benchmark = {
    code: 'kernel void twice(global float *a) { a[get_global_id(0)] *= 2; }',
    buffers: { a: { type: 'float', length: bytes / 4, fill: 'random' } },
    run: { kernel: 'twice', global: 'count(a)' },
    validate: 'a[i] == 2 * old(a)[i]',
    iterations: 1,
    warmup: 0,
    timeout: '10m',
  };
  writeFileSync(path, JSON.stringify({ benchmarks: { benchmark } }));
  const args = ['run', path, '--device', 'pocl', '--json', '--out', join(folder, 'out')];
  const start = performance.now();
  const child = spawn(process.execPath, [MAIN, ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const peaks = new Map();
  const timer = setInterval(() => notePeaks(child.pid, peaks), 20);
  const [{ status, message }] = JSON.parse((await child.stdout.toArray()).join('')).cases;
  clearInterval(timer);
  const total = [...peaks.values()].reduce((a, b) => a + b);
  const seconds = ((performance.now() - start) / 1e3).toFixed(1);
  console.log(
    `${bytes / 2 ** 30} GiB buffer: ${message ?? status} in ${seconds} s; all processes' peaks add up to ${(total / bytes).toFixed(2)} times that`,
  );
}

if (flags.large) await measureMemory(flags.large * 2 ** 30);
else {
  const session = new Session(probe().devices.find(({ facts }) => /Portable/.test(facts.platform)));
  if (!flags.only) for (const scalar of ['float', 'uint', 'double']) measureRandom(scalar);
  for (const [name, check] of Object.entries(CHECKS))
    if (!flags.only || flags.only === name) await measureCheck(session, name, check);
}
rmSync(folder, { recursive: true });
