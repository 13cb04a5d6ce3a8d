// A thread that ends the worker once its parent is gone. The main thread cannot: it may be inside a
// kernel that never returns.

import { workerData } from 'node:worker_threads';

const POLL_MS = 200;

/** The worker leads a process group, which holds any compiler that the driver has started. */
const target = process.platform === 'win32' ? process.pid : -process.pid;

setInterval(() => {
  if (process.ppid !== workerData) process.kill(target, 'SIGKILL');
}, POLL_MS);
