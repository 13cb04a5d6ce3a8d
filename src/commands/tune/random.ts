/** Gives numbers from 0 up to but not including 1. */
export type Random = () => number;

/** Hashes a counter with MurmurHash3's finalizer. */
export function seededRandom(seed: number): Random {
  const mix = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  let counter = mix(seed ^ mix(seed / 2 ** 32 + 1));
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    return mix(counter) / 2 ** 32;
  };
}

/** Yields the items in a random order, at no cost for those that are never taken. */
export function* shuffled<T>(items: readonly T[], random: Random): Generator<T> {
  const moved = new Map<number, number>();
  for (let taken = 0; taken < items.length; taken++) {
    const place = taken + Math.floor(random() * (items.length - taken));
    yield items[moved.get(place) ?? place] as T;
    moved.set(place, moved.get(taken) ?? taken);
  }
}

/** The first items that pass a test. */
export function take<T>(items: Iterable<T>, count: number, passes: (item: T) => boolean = () => true): T[] {
  const taken: T[] = [];
  for (const item of items) {
    if (taken.length >= count) break;
    if (passes(item)) taken.push(item);
  }
  return taken;
}
