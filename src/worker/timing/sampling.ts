import { Bench } from 'tinybench';
import type { Job } from '../../protocol/job.js';
import type { Round, SamplingPlan, StopReason } from '../../protocol/messages.js';
import { isHopeless, isPrecise, isWarm } from '../../stats/stopping.js';
import { nanosecondsSince, type Sample } from './stopwatch.js';

export interface Subject {
  /** Untimed work before each run: resets, and eviction. */
  prepare(): void;
  /** One run, waited for. */
  runOnce(): void;
  sample(): Sample;
}

function warmUp({ prepare, runOnce, sample }: Subject, count: number | undefined, roundTime: number): void {
  if (count !== undefined) {
    for (let run = 0; run < count; run++) {
      prepare();
      runOnce();
    }
    return;
  }
  const start = performance.now();
  for (
    const times: number[] = [];
    !isWarm(times, nanosecondsSince(start), roundTime);
    times.push(sample().host)
  )
    prepare();
}

/** Warms up, and samples one round. */
export function sampleRound(subject: Subject, { timer, warmup }: Job, plan: SamplingPlan): Round {
  warmUp(subject, warmup, plan.time);
  const samples: Round['samples'] = { device: [], host: [], enqueue: [] };
  const steps = new Map<string, number[]>();
  const times = samples[timer];
  let stopped: StopReason = 'time';
  const stop = new AbortController();

  const reasonToStop = (): StopReason | undefined => {
    if (plan.giveUpAbove !== undefined && isHopeless(times, plan.giveUpAbove)) return 'early';
    if (times.length >= plan.min && isPrecise(times, plan.precision)) return 'precision';
    return times.length >= plan.max ? 'max' : undefined;
  };
  const take = (): { overriddenDuration: number; overriddenIterationCost: number } => {
    const start = performance.now();
    subject.prepare();
    const sample = subject.sample();
    if (sample.device !== undefined) samples.device.push(sample.device);
    samples.host.push(sample.host);
    samples.enqueue.push(sample.enqueue);
    for (const [name, time] of sample.steps) steps.get(name)?.push(time) ?? steps.set(name, [time]);
    const reason = reasonToStop();
    if (reason) {
      stopped = reason;
      // An exact count ends by itself, and a signal costs more than a short sample.
      if (times.length < plan.min || plan.min < plan.max) stop.abort(reason);
    }
    return { overriddenDuration: sample.host / 1e6, overriddenIterationCost: performance.now() - start };
  };

  const time = plan.min < plan.max ? plan.time / 1e6 : 0;
  new Bench({ time, iterations: plan.min, warmup: false, throws: true })
    .add('round', take, { async: false, signal: stop.signal })
    .runSync();
  return { samples, steps: [...steps], stopped };
}
