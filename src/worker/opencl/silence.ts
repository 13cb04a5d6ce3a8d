// Drivers print straight to the process's standard error, which Node cannot redirect.

import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { koffi } from './ffi.js';

const STDERR = 2;

const libc = koffi.load(null);

/** Drops what native code writes to standard error during `work`. On Windows, where each library has its own, it stays. */
export function silently<T>(work: () => T): T {
  if (process.platform === 'win32') return work();
  const [dup, dup2] = [libc.func('int dup(int)'), libc.func('int dup2(int, int)')];
  const [saved, sink] = [dup(STDERR), openSync(devNull, 'w')];
  dup2(sink, STDERR);
  try {
    return work();
  } finally {
    dup2(saved, STDERR);
    for (const file of [saved, sink]) closeSync(file);
  }
}
