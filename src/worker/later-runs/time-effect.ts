// Whether what a run leaves behind changes how long the next one takes.

import { bytesOf } from '../../protocol/element.js';
import { PLAIN_EFFECT, pairedEffect } from '../../stats/paired-effect.js';
import { median } from '../../stats/summary.js';
import { copyCommand } from '../memory/copy.js';
import { snapshotOf } from '../memory/snapshot.js';
import type { Storage } from '../memory/storage.js';
import type { OpenCase } from '../open-case.js';
import { nanosecondsSince } from '../timing/stopwatch.js';

/** Up to this many bytes, where a run's data was last written matters to its time. Beyond, no cache holds it. */
const MOST_COPIED = 2 ** 27;

/** How many more pairs of runs may show that a difference was noise, before any buffer is copied to look closer. */
const SECOND_LOOKS = { least: 3, most: 10, elapsed: 0.5e9 };

export type State = Map<string, Storage>;

/** Copies of these buffers as they are now. Nothing where they are too large to need or to afford them. */
export function stateOf(open: OpenCase, names: string[]): State | undefined {
  const bytes = names.reduce((total, name) => total + bytesOf(open.memory.get(name).plan), 0);
  const most = Math.min(MOST_COPIED, open.session.facts.globalMemory / 16);
  return bytes > most ? undefined : new Map(names.map((name) => [name, snapshotOf(name, open)]));
}

export function putBack({ queue, memory, checksums }: OpenCase, state: State): void {
  for (const [name, snapshot] of state) copyCommand(queue, snapshot, memory.get(name).storage)();
  queue.finish();
  checksums.forget(state.keys());
}

/**
 * Times a few more runs from the starting contents and after other runs, and says whether the two kinds are alike:
 * at their best, or else side by side, since one lucky run may never be matched. `first` and `later` are the best
 * so far. Every run must leave the same contents in these buffers.
 */
export function timesAgree(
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

/**
 * How many times as long a run takes after others as from the starting contents; nothing where it takes
 * about as long. With `late`, both are copied into place before their run, so that they differ only in their data.
 */
export function timeEffect(
  open: OpenCase,
  names: string[],
  late: State | undefined,
  timeRun: () => number,
): number | undefined {
  const { start } = open;
  if (late) {
    start.restore(names);
    start.remember(names, true);
  }
  const fromStart = (): number => {
    start.restore(names);
    return timeRun();
  };
  const afterOthers = (): number => {
    if (late) putBack(open, late);
    return timeRun();
  };
  const began = performance.now();
  const pairs: [first: number, later: number][] = [];
  for (;;) {
    // In a fixed order, the two could fall into step with a driver whose threads take turns.
    const early = late && Math.random() < 0.5 ? afterOthers() : undefined;
    pairs.push([fromStart(), early ?? afterOthers()]);
    const effect = pairedEffect(pairs, nanosecondsSince(began));

    if (effect !== 'unknown') return effect === 'none' ? undefined : effect;
  }
}
