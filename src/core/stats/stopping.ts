// When to stop warming up, and when to stop sampling. Times are in nanoseconds.

import { FEWEST_FOR_MEDIAN, medianInterval, relativeMargin } from './interval.js';
import { ascending, median } from './summary.js';

/** A run must beat the best before it by this share to show that the device is still warming. */
const IMPROVEMENT = 0.02;
/** That many runs in a row without improvement end the warm-up. */
const STEADY_RUNS = 3;
/** Clocks take milliseconds to ramp up, however many short runs fit into that. */
const SHORTEST_WARMUP = 2e6;
/** The longest warm-up, as a share of the round's sampling time. */
const WARMUP_SHARE = 0.5;

/** So many samples that each take longer than the last are seldom chance. */
const RISING_RUNS = 4;

/**
 * The time of a run in these earlier rounds, from which on a later round is warm. There is none where the runs of
 * a round kept slowing down, as they do while a cache loses what `setup` left in it: a quick run is then an early one.
 */
export function steadyTime(rounds: readonly number[][]): number | undefined {
  const rises = (times: number[]): boolean =>
    times.length >= RISING_RUNS && times.every((time, at) => at === 0 || time > (times[at - 1] as number));
  return rounds.length === 0 || rounds.some(rises) ? undefined : Math.min(...rounds.map(median));
}

/** `steady` is from `steadyTime`. */
export function isWarm(times: readonly number[], elapsed: number, roundTime: number, steady = 0): boolean {
  if (times.length === 0) return false;
  if ((times.at(-1) as number) <= steady * (1 + IMPROVEMENT)) return true;
  if (elapsed >= roundTime * WARMUP_SHARE) return true;
  if (elapsed < SHORTEST_WARMUP || times.length <= STEADY_RUNS) return false;
  const best = (part: number[]): number => part.reduce((a, b) => Math.min(a, b));
  return best(times.slice(-STEADY_RUNS)) >= best(times.slice(0, -STEADY_RUNS)) * (1 - IMPROVEMENT);
}

/**
 * A device that has been idle may hold a lower speed for a while, and then shows no improvement to wait for.
 * So its first warm-up takes the longer of these times, unless its sensors show it at its full clock.
 */
const RAMP = { known: 64e6, unknown: 1e9 };

export function hasRampedUp(elapsed: number, isAtFullClock: () => boolean): boolean {
  return elapsed >= RAMP.unknown || (elapsed >= RAMP.known && isAtFullClock());
}

export function isPrecise(times: readonly number[], precision: number): boolean {
  if (times.length < FEWEST_FOR_MEDIAN) return false;
  const sorted = ascending(times);
  return relativeMargin(median(sorted), medianInterval(sorted)) <= precision;
}

/** One slow sample may be bad luck. A case is given up only after this many, all of them slow. */
export const FEWEST_TO_GIVE_UP = 2;

export function isHopeless(times: readonly number[], limit: number): boolean {
  return times.length >= FEWEST_TO_GIVE_UP && times.every((time) => time > limit);
}
