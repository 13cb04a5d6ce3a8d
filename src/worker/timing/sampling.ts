// One round of samples. tinybench takes them a burst at a time, and between bursts the rules in `stats/`
// decide whether to go on.

import { Bench } from 'tinybench';
import type { Job } from '../../core/protocol/job.js';
import type { SamplingPlan } from '../../core/protocol/messages.js';
import { FEWEST_TO_GIVE_UP, hasRampedUp, isHopeless, isPrecise, isWarm } from '../../core/stats/stopping.js';
import type { Round, StopReason } from '../../core/stored/journal.js';
import { usableTimes } from '../../core/stored/measurement.js';
import { watchCores } from './driver-threads.js';
import { nanosecondsSince, type Sample } from './stopwatch.js';

export interface Subject {
  /** Untimed work before each run: resets, and eviction. */
  prepare(): void;
  /** One run, waited for. */
  runOnce(): void;
  sample(): Sample;
  /** Those of a CPU's driver. */
  threads: number[];
  /** False where the device has no sensors to say so. */
  isAtFullClock(): boolean;
}

function warmUp(
  { prepare, runOnce, sample, isAtFullClock }: Subject,
  { warmup }: Job,
  { time, steady }: SamplingPlan,
  cold: boolean,
): void {
  const start = performance.now();
  if (warmup) {
    for (let run = 0; 'runs' in warmup ? run < warmup.runs : nanosecondsSince(start) < warmup.time; run++) {
      prepare();
      runOnce();
    }
    return;
  }
  const times: number[] = [];
  const done = (elapsed: number): boolean =>
    (!cold || hasRampedUp(elapsed, isAtFullClock)) && isWarm(times, elapsed, time, steady);
  while (!done(nanosecondsSince(start))) {
    prepare();
    times.push(sample().host);
  }
}

function reasonToStop(times: number[], elapsed: number, plan: SamplingPlan): StopReason | undefined {
  if (plan.giveUpAbove !== undefined && isHopeless(times, plan.giveUpAbove)) return 'early';
  if (times.length < plan.min) return undefined;
  if (isPrecise(times, plan.precision)) return 'precision';
  if (times.length >= plan.max) return 'max';
  return elapsed >= plan.time ? 'time' : undefined;
}

/** A look at the interval costs a sort, so the count grows by this share between two looks. */
const GROWTH = 1 / 8;

/** How many samples to take before the next look. */
function nextBurst(taken: number, { min, max, giveUpAbove }: SamplingPlan): number {
  const first = taken === 0 && giveUpAbove !== undefined ? Math.min(min, FEWEST_TO_GIVE_UP) : min;
  return Math.min(max - taken, Math.max(first - taken, Math.ceil(taken * GROWTH)));
}

/** Warms up, and samples one round. `cold` says that the device has not had its first, long warm-up. */
export function sampleRound(subject: Subject, job: Job, plan: SamplingPlan, cold: boolean): Round {
  warmUp(subject, job, plan, cold);
  const samples: Round['samples'] = { device: [], host: [], enqueue: [] };
  const steps = new Map<string, number[]>();
  const take = (): void => {
    subject.prepare();
    const sample = subject.sample();
    if (sample.device !== undefined) samples.device.push(sample.device);
    samples.host.push(sample.host);
    samples.enqueue.push(sample.enqueue);
    for (const [name, time] of sample.steps) steps.get(name)?.push(time) ?? steps.set(name, [time]);
  };
  const coreUse = watchCores(subject.threads);
  const start = performance.now();
  for (;;) {
    const iterations = nextBurst(samples.host.length, plan);
    new Bench({ iterations, time: 0, warmup: false, throws: true })
      .add('burst', take, { async: false })
      .runSync();
    const stopped = reasonToStop(usableTimes(samples, job.timer), nanosecondsSince(start), plan);
    if (stopped) return { samples, steps: [...steps], stopped, cores: coreUse(nanosecondsSince(start)) };
  }
}
