// Finds a card's mean power while the main thread keeps it busy. The energy counter moves in steps, so the
// window runs from one step to another.

import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Card, type CardAddress } from '../opencl/nvml.js';

/** In milliseconds. A card's clock and power follow a new load within `settle`. */
const TIMES = { settle: 300, window: 1000, poll: 1, longestStep: 1000 };

/** Nothing where the counter stands still. */
async function nextStep(card: Card): Promise<{ joules: number; time: number } | undefined> {
  const [before, start] = [card.joules(), performance.now()];
  for (let time = start; time - start < TIMES.longestStep; time = performance.now()) {
    const joules = card.joules();
    if (joules !== undefined && joules !== before) return { joules, time };
    await sleep(TIMES.poll);
  }
  return undefined;
}

async function meanWatts(card: Card): Promise<number | undefined> {
  await sleep(TIMES.settle);
  const first = await nextStep(card);
  if (!first) return undefined;
  await sleep(TIMES.window);
  const last = await nextStep(card);
  return last && (last.joules - first.joules) / ((last.time - first.time) / 1000);
}

const card = await Card.open(workerData as CardAddress);
parentPort?.postMessage(card && (await meanWatts(card)));
