import { programsOf } from '../../core/protocol/job.js';
import type { SamplingPlan } from '../../core/protocol/messages.js';
import type { Round } from '../../core/stored/journal.js';
import type { OpenCase } from '../open-case.js';
import { pinnedThreads } from './calibrate.js';
import { evictor } from './evict.js';
import { sampleRound } from './sampling.js';
import { type Sample, stopwatch } from './stopwatch.js';

/** The untimed work ahead of a run: the buffers in `resets` get their starting contents, and caches are evicted. */
export function beforeEachRun({ session, job, queue, start }: OpenCase, resets: string[]): () => void {
  const evict = job.cache === 'cold' ? evictor(session, queue) : undefined;
  return () => {
    if (resets.length > 0) start.restore(resets);
    evict?.();
  };
}

/** One round of a case's samples. */
export function measure(open: OpenCase, resets: string[], plan: SamplingPlan): Round {
  const { session, job, queue } = open;
  const prepare = beforeEachRun(open, resets);
  const commands = open.timedCommands();
  const runOnce = (): void => {
    for (const command of commands) command();
    queue.finish();
  };
  const sample = stopwatch(job.timer, {
    queue,
    commands,
    names: job.run.map(({ name }) => name),
    batch: job.batch,
  });
  const counted = (): Sample => open.iterations.watch(sample);
  const threads = open.request.bare || programsOf(job).length === 0 ? [] : pinnedThreads(session);
  const isAtFullClock = (): boolean => {
    const { clockMHz = 0, maxClockMHz = Infinity } = session.sensors.read() ?? {};
    return clockMHz >= maxClockMHz;
  };
  const round = sampleRound(
    { prepare, runOnce, sample: counted, threads, isAtFullClock },
    job,
    plan,
    !session.warm,
  );
  const turns = open.iterations.takeMedians();
  if (turns) open.facts.turns = turns;
  session.warm ||= !job.warmup;
  open.requireGuardsIntact();
  return round;
}
