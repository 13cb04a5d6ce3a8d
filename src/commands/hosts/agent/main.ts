// The program that ssh starts on a host. It runs workers there as a local run would, and ends when its input does.

import { dirname, resolve } from 'node:path';
import { deserialize } from 'node:v8';
import { messageOf } from '../../../core/protocol/errors.js';
import type { Job } from '../../../core/protocol/job.js';
import { diagnose } from '../../../pipeline/devices/doctor.js';
import { machineId, thisHost } from '../../../pipeline/devices/machine.js';
import { WORKER_BACKEND } from '../../../pipeline/execute/backend.js';
import type { Executor } from '../../../pipeline/execute/executor.js';
import { Timings } from '../../../pipeline/execute/timings.js';
import { frameOf, frameReader, type Reply, type Request, type Requests, recentJobs } from '../messages.js';
import { moveInto, respell } from './paths.js';
import { takeRound } from './round.js';
import { Store } from './store.js';

/** Seldom enough to disturb no measurement. The traffic also shows the system when the other side is gone. */
const NEWS_MS = 500;

const program = resolve(process.argv[2] as string);
const store = new Store(dirname(program));
const timings = new Timings();
const jobs = recentJobs();
let executor: Executor;
let leaving = false;
let [tree, cwd] = ['', ''];

function send(reply: Reply): Promise<void> {
  // A machine that shuts down ends the round under way, which says nothing of its case.
  if (leaving) return Promise.resolve();
  return new Promise((done) => process.stdout.write(frameOf(reply), () => done()));
}

async function run(ask: Requests['run']['ask']): Promise<Requests['run']['answer']> {
  const { digest, warmup, request, timeout } = ask;
  if (ask.job) jobs.set(digest, ask.job);
  const job: Job = { ...deserialize(ask.job ?? (jobs.get(digest) as Uint8Array)), warmup };
  const news = setInterval(() => send({ now: timings.now }), NEWS_MS);
  try {
    moveInto(job, tree, cwd);
    const outcome = await takeRound(request, (own) => executor.run(job, own, timeout), send);
    respell(outcome, [[tree, '']]);
    return { outcome, spent: timings.take() };
  } finally {
    clearInterval(news);
  }
}

async function answer({ type, ask }: Request): Promise<unknown> {
  switch (type) {
    case 'survey':
      return { survey: await WORKER_BACKEND.discover(), host: thisHost(), machine: machineId() };
    case 'diagnose':
      return diagnose(ask);
    case 'lacking':
      return store.lacking(ask);
    case 'store':
      return store.add(ask);
    case 'mirror':
      [tree, cwd] = [store.tree(ask), ask.cwd];
      return null;
    case 'use':
      executor = WORKER_BACKEND.open(ask, timings);
      jobs.clear();
      return null;
    case 'open':
      return executor.open();
    case 'calibrate':
      return executor.calibrate();
    case 'prepare':
      moveInto(ask.programs, tree, cwd);
      return executor.prepare(ask.programs, ask.timeout, ask.later);
    case 'run':
      return run(ask);
    case 'close':
      return executor.close();
  }
}

async function leave(): Promise<void> {
  leaving = true;
  await executor?.close();
  try {
    store.tidy();
  } finally {
    process.exit();
  }
}

for (const path of [program, process.execPath]) store.uses(path);
for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) process.on(signal, leave);
process.stdout.on('error', leave);
process.stdin.on('close', leave).on('error', leave);
process.stdin.on(
  'data',
  frameReader<Request>((request) =>
    answer(request).then(
      (value) => send({ id: request.id, answer: value }),
      (error: unknown) => send({ error: messageOf(error) }),
    ),
  ),
);
