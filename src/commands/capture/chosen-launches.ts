// Which of the launches that the library kept become cases.

import { groupBy } from '../../pipeline/results/group-by.js';
import { meanTime, type RecordedKernel, type RecordedLaunch, type Recording } from '../preload/recording.js';

const MOST_LAUNCHES = 5;

/** In order of worth: the latest of the costliest shape, the latest of all, the first, and the latest of other shapes. */
function ranked(kernel: RecordedKernel, kept: RecordedLaunch[]): RecordedLaunch[] {
  const costs = new Map(
    groupBy(kernel.launches, ({ amount }) => amount).map((alike) => [
      alike[0].amount,
      alike.length * (meanTime(alike) ?? 0),
    ]),
  );
  const [costliest, ...others] = groupBy(kept, ({ shape }) => shape)
    .map((alike) => alike.at(-1) as RecordedLaunch)
    .sort((a, b) => (costs.get(b.shape) ?? 0) - (costs.get(a.shape) ?? 0));
  return [...new Set([costliest, kept.at(-1), kept[0], ...others])]
    .flatMap((each) => each ?? [])
    .slice(0, MOST_LAUNCHES);
}

/** The room under `--max-data`. Equal contents count once. */
export class Room {
  readonly #taken = new Set<string>();
  #left: number;

  constructor(bytes: number) {
    this.#left = bytes;
  }

  /** Takes room for all of these contents, or for none. */
  take(contents: [path: string, bytes: number][]): boolean {
    const added = [...new Map(contents)].filter(([path]) => !this.#taken.has(path));
    const bytes = added.reduce((total, [, size]) => total + size, 0);
    if (bytes > this.#left) return false;
    this.#left -= bytes;
    for (const [path] of added) this.#taken.add(path);
    return true;
  }
}

export function contentsOf({ memories }: Pick<RecordedLaunch, 'memories'>): [path: string, bytes: number][] {
  return memories.flatMap(({ before, after, size }) =>
    [before, after].map((path): [string, number] => [path, size]),
  );
}

/** Every kernel gets a launch before any gets another. With `all`, the user has named them. The worthiest comes first. */
export function chooseLaunches(
  { kernels, kept }: Recording,
  all: boolean,
  room: Room,
): Map<RecordedKernel, RecordedLaunch[]> {
  const waiting = kernels.map((kernel) => {
    const own = kept.filter(
      (each): each is RecordedLaunch => each.kernel === kernel.id && !('fault' in each),
    );
    return { kernel, left: all ? own.toReversed() : ranked(kernel, own), chosen: [] as RecordedLaunch[] };
  });
  while (waiting.some(({ left }) => left.length > 0)) {
    for (const { left, chosen } of waiting) {
      const taken = left.findIndex((launch) => room.take(contentsOf(launch)));
      const launch = left[taken];
      if (launch) chosen.push(launch);
      // Those that were passed over will not fit later either.
      left.splice(0, launch ? taken + 1 : left.length);
    }
  }
  return new Map(waiting.map(({ kernel, chosen }) => [kernel, chosen]));
}
