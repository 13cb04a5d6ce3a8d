import type { MeasuredCase } from '../results/format.js';
import { median } from '../stats/summary.js';
import { timeOf } from './rounds.js';

/** Chance alone moves a fastest sample by a few percent; a busy neighbour moves a time by far more. */
const LEAST_DISTURBANCE = Math.log(1.1);

/** A change that is more than half disturbance is not believed. */
const MOST_EXPLAINED = 0.5;

/** How far a case's time lies above its own fastest sample, as a logarithm. */
function slack(result: MeasuredCase): number {
  const { min } = result.time;
  return min > 0 ? Math.log(timeOf(result) / min) : 0;
}

/**
 * Other work on a machine only ever slows a sample. Where it lasts a whole run the rounds agree with each
 * other, but a few samples slip through at full speed. This is how much more of that the new side shows.
 */
export function disturbanceOf(base: MeasuredCase, next: MeasuredCase): number {
  return slack(next) - slack(base);
}

/**
 * A test of whether disturbance explains a change, given that of every case on the device. A case may have
 * had no lucky sample, so it also answers for what is typical of the others.
 */
export function disturbanceTest(all: number[]): (change: number, own: number) => boolean {
  const typical = all.length > 0 ? median(all) : 0;
  return (change, own) =>
    [own, typical].some(
      (disturbance) => Math.abs(disturbance) > LEAST_DISTURBANCE && disturbance / change > MOST_EXPLAINED,
    );
}
