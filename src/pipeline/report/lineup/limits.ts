// A device's limits, where they were measured more than once.

import type { DeviceLimits } from '../../../core/stored/explanation.js';

type Levels = NonNullable<DeviceLimits['memory']>;

/** The level of memory that holds a working set of this size. */
export function levelFor(levels: Levels, workingSet: number): Levels[number] | undefined {
  return levels.findLast(({ size }) => size <= workingSet) ?? levels[0];
}

function bestLevels(a: Levels, b: Levels): Levels {
  const levels = [...new Set([...a, ...b].map(({ size }) => size))]
    .sort((x, y) => x - y)
    .map((size) => ({ size, rate: Math.max(...[a, b].map((each) => levelFor(each, size)?.rate ?? 0)) }));
  // A level that is no faster than main memory is no cache, so the list ends at the first with that rate.
  return levels.slice(0, levels.findIndex(({ rate }) => rate === levels.at(-1)?.rate) + 1);
}

function bestRates<Rates extends Record<string, number>>(a: Rates, b: Rates): Rates {
  const rates = Object.entries({ ...a, ...b }).map(([name, rate]) => [name, Math.max(rate, a[name] ?? 0)]);
  return Object.fromEntries(rates);
}

function joined<T>(a: T | undefined, b: T | undefined, best: (a: T, b: T) => T): T | undefined {
  return a === undefined || b === undefined ? (a ?? b) : best(a, b);
}

/** The better figure for each limit, since other work on the machine can only make one worse. */
export function bestLimits(a?: DeviceLimits, b?: DeviceLimits): DeviceLimits | undefined {
  return joined(a, b, (first, second) => ({
    memory: joined(first.memory, second.memory, bestLevels),
    arithmetic: joined(first.arithmetic, second.arithmetic, bestRates),
    transfer: joined(first.transfer, second.transfer, bestRates),
    launch: joined(first.launch, second.launch, Math.min),
  }));
}
