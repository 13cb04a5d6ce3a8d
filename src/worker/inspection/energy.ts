// A card's power follows a load only after some tenths of a second, so these repeat a case's run for that long.

import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { median } from '../../core/stats/summary.js';
import type { CaseFacts } from '../../core/stored/facts.js';
import { SENSOR_LAG } from '../../core/stored/sensors.js';
import type { OpenCase } from '../open-case.js';
import { beforeEachRun } from '../timing/measure.js';
import { nanosecondsSince } from '../timing/stopwatch.js';

/** Nanoseconds of runs between two waits, so that the card is hardly ever idle. */
const BURST = 5e6;
/** Nanoseconds, over which a card renews its reading of power three times. */
const POWER_WINDOW = 300e6;

/** Gives the function that performs a burst of runs. `runTime` is about how long one run takes. */
function bursts(open: OpenCase, resets: string[], runTime: number): () => { runs: number; time: number } {
  const [commands, prepare] = [open.timedCommands(), beforeEachRun(open, resets)];
  const runs = resets.length > 0 || open.job.cache === 'cold' ? open.job.batch : Math.ceil(BURST / runTime);
  return () => {
    prepare();
    const start = performance.now();
    for (let run = 0; run < runs; run++) for (const command of commands) command();
    open.queue.finish();
    return { runs, time: nanosecondsSince(start) };
  };
}

/** In half a second. */
export async function measurePower(
  open: OpenCase,
  resets: string[],
  runTime: number,
): Promise<number | undefined> {
  const card = await open.session.sensors.open();
  if (card?.watts() === undefined) return undefined;
  const [burst, start, readings] = [bursts(open, resets, runTime), performance.now(), [] as number[]];
  for (let elapsed = 0; elapsed < SENSOR_LAG + POWER_WINDOW; ) {
    burst();
    elapsed = nanosecondsSince(start);
    if (elapsed >= SENSOR_LAG) readings.push(card.watts() ?? 0);
  }
  return median(readings);
}

/** In over a second, by the card's own counter. */
export async function measureEnergy(
  open: OpenCase,
  resets: string[],
  runTime: number,
): Promise<CaseFacts['energy']> {
  const { sensors } = open.session;
  if ((await sensors.open())?.joules() === undefined) return undefined;
  const burst = bursts(open, resets, runTime);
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
      const done = burst();
      runs += done.runs;
      busy += done.time;
      await yieldToEvents();
    }
  } finally {
    thread.unref();
  }
  const { watts } = answer;
  return watts ? { joules: (watts * busy) / 1e9 / runs, watts } : undefined;
}
