// What the worker spends its time on: totals for `--timings`, and news of long work for the progress line.

import type { Activity, Reply, Spent } from '../core/protocol/messages.js';

/** Work that is shorter than this is not worth a message. */
const NEWS_MS = 100;

let spent: Spent = {};
let current: Activity | undefined;
let [since, lastNews] = [0, 0];

function switchTo(next: Activity | undefined): void {
  const now = performance.now();
  if (current) spent[current] = (spent[current] ?? 0) + (now - since) * 1e6;
  [current, since] = [next, now];
}

/** Counts the time of `work` for this activity, and not for the one that it interrupts. */
export function during<T>(activity: Activity, work: () => T): T {
  const outer = current;
  switchTo(activity);
  try {
    return work();
  } finally {
    switchTo(outer);
  }
}

/** The totals since the last call. */
export function takeSpent(): Spent {
  const taken = spent;
  spent = {};
  return taken;
}

/** Tells the parent how far a long fill or check has come, from 0 to 1. */
export function reportShare(share: number): void {
  const now = performance.now();
  if (!current || now - Math.max(since, lastNews) < NEWS_MS) return;
  lastNews = now;
  process.send?.({ activity: current, share } satisfies Reply, undefined, undefined, () => {});
}
