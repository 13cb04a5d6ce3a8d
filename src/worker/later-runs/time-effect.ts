// Whether what a run leaves behind, in its buffers or anywhere else, changes how long the next one takes.

import { bytesOf } from '../../core/protocol/element.js';
import { GROSS_EFFECT, PLAIN_EFFECT, pairedEffect } from '../../core/stats/paired-effect.js';
import { median, summarize } from '../../core/stats/summary.js';
import { copyCommand } from '../memory/copy.js';
import { snapshotOf } from '../memory/snapshot.js';
import type { Storage } from '../memory/storage.js';
import type { OpenCase } from '../open-case.js';
import { nanosecondsSince } from '../timing/stopwatch.js';

/** Up to this many bytes, where a run's data was last written matters to its time. Beyond, no cache holds it. */
const MOST_COPIED = 2 ** 27;

/** How many more pairs of runs may show that a difference was noise, before any buffer is copied to look closer. */
const SECOND_LOOKS = { least: 3, most: 10, elapsed: 0.5e9 };

/** One run of fewer nanoseconds does not show that a buffer's data has no effect on the time. */
const SHORT_RUN = 1e5;

type State = Map<string, Storage>;

/** Copies of these buffers as they are now. Nothing where they are too large to need or to afford them. */
function stateOf(open: OpenCase, names: string[]): State | undefined {
  const bytes = names.reduce((total, name) => total + bytesOf(open.memory.get(name).plan), 0);
  const most = Math.min(MOST_COPIED, open.session.facts.globalMemory / 16);
  return bytes > most ? undefined : new Map(names.map((name) => [name, snapshotOf(name, open)]));
}

function putBack({ queue, memory, checksums }: OpenCase, state: State): void {
  for (const [name, snapshot] of state) copyCommand(queue, snapshot, memory.get(name).storage)();
  queue.finish();
  checksums.forget(state.keys());
}

/**
 * Times a few more runs from the starting contents and after other runs, and says whether the two kinds are alike:
 * at their best, or else side by side, since one lucky run may never be matched. `first` and `later` are the best
 * so far. Every run must leave the same contents in these buffers.
 */
function timesAgree(
  { start }: OpenCase,
  names: string[],
  [first, later]: [first: number, later: number],
  timeRun: () => number,
): boolean {
  const { least, most, elapsed } = SECOND_LOOKS;
  const began = performance.now();
  const size = (ratio: number): number => Math.max(ratio, 1 / ratio);
  const ratios: number[] = [];
  while (ratios.length < (nanosecondsSince(began) < elapsed ? most : least)) {
    const afterOthers = timeRun();
    start.restore(names);
    const fromStart = timeRun();
    ratios.push(afterOthers / fromStart);
    [first, later] = [Math.min(first, fromStart), Math.min(later, afterOthers)];
    if (size(later / first) < PLAIN_EFFECT) return true;
    if (ratios.length >= least && size(median(ratios)) ** 2 < PLAIN_EFFECT) return true;
  }
  return false;
}

/** The experiment: pairs of times, of a fresh run and of one that follows others, until their ratio is certain or 1. */
export function ratioOfPairs(
  takePair: (index: number) => [fresh: number, later: number],
): number | undefined {
  const began = performance.now();
  const pairs: [number, number][] = [];
  for (;;) {
    pairs.push(takePair(pairs.length));
    const effect = pairedEffect(pairs, nanosecondsSince(began));
    if (effect !== 'unknown') return effect === 'none' ? undefined : effect;
  }
}

export function timesOver(ratio: number): string {
  return `${Number(Math.max(ratio, 1 / ratio).toPrecision(2))} times ${ratio < 1 ? 'faster' : 'slower'}`;
}

/**
 * How many times as long a run takes after others as from the starting contents of `carried`; nothing where it takes
 * about as long. `freshRun` gives the time of the latter, and `times` are the samples. `drifts` says that each run leaves other contents.
 */
export function effectOfLeftovers(
  open: OpenCase,
  { carried, resets, drifts }: { carried: string[]; resets: string[]; drifts: boolean },
  times: number[],
  freshRun: () => number,
): number | undefined {
  const { start, job, memory } = open;
  let late = drifts ? stateOf(open, carried) : undefined;
  const timeRun = (): number => {
    start.restore(resets);
    return open.timeRun();
  };
  try {
    const [time, { min, q1, q3 }] = [freshRun(), summarize(times)];
    // Drivers do not stop a kernel from reading a buffer with `access: write`, but few kernels do.
    if (carried.every((name) => memory.get(name).plan.access === 'write') && time <= GROSS_EFFECT * q3)
      return undefined;
    if (job.batch === 1) {
      if (time > SHORT_RUN && time >= q1 / PLAIN_EFFECT && time <= q3 * PLAIN_EFFECT) return undefined;
      const tells = !drifts && (time > SHORT_RUN || carried.every((name) => start.isPoison(name)));
      if (tells && timesAgree(open, carried, [time, min], timeRun)) return undefined;
    }
    // Both kinds of contents are copied into place before their run, so that they differ only in their data.
    if (!drifts) late = stateOf(open, carried);
    start.restore(carried);
    if (late) start.remember(carried, true);
    const afterOthers = (): number => {
      if (late) putBack(open, late);
      return timeRun();
    };
    return ratioOfPairs(() => {
      // In a fixed order, the two could fall into step with a driver whose threads alternate.
      const early = late && Math.random() < 0.5 ? afterOthers() : undefined;
      start.restore(carried);
      return [timeRun(), early ?? afterOthers()];
    });
  } finally {
    for (const snapshot of late?.values() ?? []) snapshot.release();
  }
}
