// One thread of the crew.

import { workerData } from 'node:worker_threads';
import * as fill from '../fills/index.js';
import { loadOpenCL } from '../opencl/api.js';
import { Queue } from '../opencl/queue.js';
import * as check from '../validation/run-check.js';
import { type Call, Counters, type Parts, type ThreadSetup, type Work } from './parts.js';

const WORKS: Record<Work, { partsOf(data: unknown, queue: Queue): Parts<unknown> }> = { check, fill };

const { port, started } = workerData as ThreadSetup;

port.on('message', ({ work, data, counters: cells, queue: handle, staging }: Call) => {
  const counters = new Counters(cells);
  const results: [part: number, result: unknown][] = [];
  try {
    loadOpenCL();
    const queue = Object.assign(new Queue(handle), { staging });
    const { count, run } = WORKS[work].partsOf(data, queue);
    for (let part = counters.claim(); part < count; part = counters.claim()) {
      const result = run(part);
      results.push([part, result]);
      if (result === undefined) counters.cancel();
    }
  } catch {
    // The worker's own thread runs any part that has no result, and meets the error itself.
  }
  port.postMessage(results);
  counters.threadDone();
});
new Counters(started).threadDone();
