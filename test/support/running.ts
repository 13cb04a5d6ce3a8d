// For tests that act on a run while it goes on.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import type { Results } from '../../src/core/stored/results.js';

/** No test asserts on speed, so the limit only ends one that has failed. */
export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 150_000, interval: 5 });
}

/** The whole lines of a folder's journal, header first. */
export function journalLines(folder: string) {
  const path = join(folder, 'journal.jsonl');
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
}

export function resultsIn(folder: string): Results {
  return JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8'));
}

export function childrenOf(pid: number | undefined) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
}

/** A dead process that nobody has collected is not running. */
export function isRunning(pid: number) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Tests that share one run make it when the first of them asks. */
export function shared<T>(make: () => Promise<T>) {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** One small case for each `n`. The kernel never returns where `spin` holds. */
export function countingSuite(n: string, spin = 'false') {
  return `
name: counting
benchmarks:
  count:
    code: |
      kernel void count(volatile global int *a, int n, int spin) {
        do a[get_global_id(0)] = n; while (spin);
      }
    parameters:
      n: ${n}
    buffers:
      a: { type: int, length: 4 }
    run: { kernel: count, args: [a, n, "if(${spin}, 1, 0)"], global: 4 }
    validate:
      - a[i] == n
    iterations: 2
    warmup: 0
`;
}
