// Other work on a machine only ever slows a sample. Where it lasts a whole run the rounds agree with each
// other, but a few samples slip through at full speed, and so give it away.

import { median } from '../stats/summary.js';
import type { MeasuredCase } from '../stored/results.js';
import { timeOf } from './rounds.js';

/** Chance alone moves a fastest sample by a few percent; a busy neighbour moves a time by far more. */
const LEAST_EXCESS = Math.log(1.1);

/** A change that is more than half disturbance is not believed. */
const MOST_EXPLAINED = 0.5;

/** Where most cases have this much slack, the machine is overloaded and even their fastest samples are slow. */
const OVERLOADED = Math.log(1.25);

/** So the slack that shows there is taken to be only two thirds of what there is. */
const HIDDEN_SLACK = 1.5;

/** How far each side's time lies above its own fastest sample, as a logarithm. */
export interface Slack {
  base: number;
  next: number;
}

export function slackOf(result: MeasuredCase): number {
  const { min } = result.time;
  return min > 0 ? Math.log(timeOf(result) / min) : 0;
}

/**
 * A test of whether disturbance explains a change, given the slack of every case on the device. A case may
 * have had no lucky sample, so it also answers for what is typical of the others.
 */
export function disturbanceTest(all: Slack[]): (change: number, own: Slack) => boolean {
  const excessOf = ({ base, next }: Slack): number => next - base;
  const typicalExcess = median(all.map(excessOf));
  const typical = { base: median(all.map(({ base }) => base)), next: median(all.map(({ next }) => next)) };
  return (change, own) => {
    const ofSlower = change > 0 ? typical.next : typical.base;
    if (ofSlower > OVERLOADED && Math.abs(change) < HIDDEN_SLACK * ofSlower) return true;
    return [excessOf(own), typicalExcess].some(
      (excess) => Math.abs(excess) > LEAST_EXCESS && excess / change > MOST_EXPLAINED,
    );
  };
}
