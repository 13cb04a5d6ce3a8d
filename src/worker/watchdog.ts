// A thread that ends the worker once its parent is gone. The main thread cannot: it may be inside a
// kernel that never returns.

import { workerData } from 'node:worker_threads';

const POLL_MS = 200;

setInterval(() => {
  if (process.ppid !== workerData) process.kill(process.pid, 'SIGKILL');
}, POLL_MS);
