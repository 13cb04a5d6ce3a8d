import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { CaseFacts } from '../../stored/facts.js';
import type { OpenCase } from '../open-case.js';
import { beforeEachRun } from '../timing/measure.js';
import { nanosecondsSince } from '../timing/stopwatch.js';

/** Nanoseconds of runs between two waits, so that the card is hardly ever idle. */
const BURST = 5e6;

/** Repeats the case's run for over a second. `runTime` is about how long one takes. */
export async function measureEnergy(
  open: OpenCase,
  resets: string[],

  runTime: number,
): Promise<CaseFacts['energy']> {
  const { sensors } = open.session;
  if ((await sensors.open())?.joules() === undefined) return undefined;
  const [commands, prepare] = [open.timedCommands(), beforeEachRun(open, resets)];
  const burst = resets.length > 0 || open.job.cache === 'cold' ? open.job.batch : Math.ceil(BURST / runTime);
  let answer: { watts?: number } | undefined;
  const thread = new Worker(new URL('./power-thread.js', import.meta.url), { workerData: sensors.address })
    .on('message', (watts?: number) => {
      answer = { watts };
    })
    .on('error', () => {
      answer = {};
    });
  let [runs, busy] = [0, 0];
  try {
    while (!answer) {
      prepare();
      const start = performance.now();
      for (let run = 0; run < burst; run++) for (const command of commands) command();
      open.queue.finish();
      busy += nanosecondsSince(start);
      runs += burst;
      await nextTurn();
    }
  } finally {
    thread.unref();
  }
  const { watts } = answer;
  return watts ? { joules: (watts * busy) / 1e9 / runs, watts } : undefined;
}
