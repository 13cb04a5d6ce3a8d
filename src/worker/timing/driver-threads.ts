// The threads on which a CPU's driver runs kernels. Linux often wakes two of them on one core and leaves them there,
// which doubles every time. So each gets cores of its own.

import { readdirSync, readFileSync } from 'node:fs';
import type { CoreUse } from '../../core/stored/journal.js';
import { coresOf, keepTo } from '../opencl/affinity.js';

/** Nanoseconds that a thread has run, and has waited for a core. */
type Times = [ran: number, waited: number];

/** A thread is the driver's if a kernel keeps it this busy beside the busiest. */
const ACTIVE = 1 / 8;
/** On a busy machine, a thread may get no share of one launch. */
const LAUNCHES = 3;

/** Zeros for a thread that has ended, and where the system keeps no such times. */
function timesOf(thread: number): Times {
  try {
    return readFileSync(`/proc/self/task/${thread}/schedstat`, 'latin1').split(' ').map(Number) as Times;
  } catch {
    return [0, 0];
  }
}

function allThreads(): number[] {
  return readdirSync('/proc/self/task').map(Number);
}

/** `occupy` gives every compute unit a few milliseconds of work. With some drivers, the thread that waits is one of them. */
export function findDriverThreads(units: number, occupy: () => void): number[] {
  if (process.platform !== 'linux') return [];
  const found = new Set<number>();
  // The first launch also compiles, on whichever thread.
  occupy();
  for (let launch = 0; launch < LAUNCHES && found.size < units; launch++) {
    const before = new Map(allThreads().map((thread) => [thread, timesOf(thread)[0]]));
    occupy();
    const gains = allThreads().map((thread) => ({
      thread,
      gain: timesOf(thread)[0] - (before.get(thread) ?? 0),
    }));
    const most = Math.max(...gains.map(({ gain }) => gain));
    for (const { thread, gain } of gains) if (gain > ACTIVE * most) found.add(thread);
  }
  return [...found].sort((a, b) => a - b);
}

/** Fewer threads than cores share them all out, so that two commands at once still have room to avoid each other. */
export function shareOut(cores: number[], threads: number): number[][] {
  const edge = (place: number): number => Math.floor((place * cores.length) / threads);
  return Array.from({ length: threads }, (_, place) =>
    cores.slice(edge(place), Math.max(edge(place) + 1, edge(place + 1))),
  );
}

/** Keeps within the cores that the process was given. Threads that the user or their driver has placed stay as they are. */
export function pin(threads: number[]): void {
  if (threads.length === 0 || process.env.POCL_AFFINITY !== undefined) return;
  const cores = coresOf(process.pid);
  if (threads.some((thread) => `${coresOf(thread)}` !== `${cores}`)) return;
  for (const [place, own] of shareOut(cores, threads.length).entries()) {
    // Threads inherit the cores of the main one, so its share is only left free.
    if (threads[place] !== process.pid) keepTo(threads[place] as number, own);
  }
}

/** Begins to count. The function that it gives tells what these threads have done since, per nanosecond of `busy` time. */
export function watchCores(threads: number[]): (busy: number) => CoreUse | undefined {
  const total = (): Times => threads.map(timesOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
  const [ran, waited] = total();
  return (busy) => {
    const now = total();
    return threads.length > 0 && busy > 0
      ? { ran: (now[0] - ran) / busy, waited: (now[1] - waited) / busy }
      : undefined;
  };
}
