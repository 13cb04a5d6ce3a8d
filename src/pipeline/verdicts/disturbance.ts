// Detects a run that other work on the machine slowed down. If that work lasts the whole run, the rounds
// agree with each other and look trustworthy. But a few samples still run at full speed, so the case's time
// lies unusually far above its fastest sample. That gap is called slack here.

import { median } from '../../core/stats/summary.js';
import type { MeasuredCase } from '../../core/stored/results.js';
import { timeOf } from '../results/rounds.js';

/** One side must have 10% more slack than the other to count as disturbed. Chance alone gives a few percent. */
const LEAST_EXCESS = Math.log(1.1);

/** A change is put down to disturbance if the extra slack is more than this share of it. */
const MOST_EXPLAINED = 0.5;

/** Where most cases have this much slack, the machine is overloaded and even their fastest samples are slow. */
const OVERLOADED = Math.log(1.25);

/** On an overloaded machine the true slowdown is assumed to be this many times the slack that can be seen. */
const HIDDEN_SLACK = 1.5;

/** Other users of a CPU's caches and clock can slow a whole run: by up to `slacks` times its slack, and at `most` by 80%. */
const ON_CPU = { slacks: 3, most: Math.log(1.8) };

/** How far each side's time lies above its own fastest sample, as a logarithm. */
export interface Slack {
  base: number;
  next: number;
  onCpu?: boolean;
}

export function slackOf(result: MeasuredCase): number {
  const { min } = result.time;
  return min > 0 ? Math.log(timeOf(result) / min) : 0;
}

/**
 * Returns a test of whether disturbance explains a change, given the slack of every case on the device. A
 * disturbed case may have had no sample at full speed, so the median slack of all cases is tested too.
 */
export function disturbanceTest(all: Slack[]): (change: number, own: Slack) => boolean {
  const excessOf = ({ base, next }: Slack): number => next - base;
  const typicalExcess = median(all.map(excessOf));
  const typical = { base: median(all.map(({ base }) => base)), next: median(all.map(({ next }) => next)) };
  return (change, own) => {
    const ofSlower = change > 0 ? typical.next : typical.base;
    if (ofSlower > OVERLOADED && Math.abs(change) < HIDDEN_SLACK * ofSlower) return true;
    const drift = Math.min(ON_CPU.slacks * (change > 0 ? own.next : own.base), ON_CPU.most);
    if (own.onCpu && Math.abs(change) < drift) return true;
    return [excessOf(own), typicalExcess].some(
      (excess) => Math.abs(excess) > LEAST_EXCESS && excess / change > MOST_EXPLAINED,
    );
  };
}
