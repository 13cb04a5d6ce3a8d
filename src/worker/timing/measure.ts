import type { SamplingPlan } from '../../protocol/messages.js';
import type { Round } from '../../stored/journal.js';
import type { OpenCase } from '../open-case.js';
import { evictor } from './evict.js';
import { sampleRound } from './sampling.js';
import { type Sample, stopwatch } from './stopwatch.js';

/** One round of a case's samples. The buffers in `resets` get their starting contents before each run. */
export function measure(open: OpenCase, resets: string[], plan: SamplingPlan): Round {
  const { session, job, queue, start } = open;
  const evict = job.cache === 'cold' ? evictor(session, queue) : undefined;
  const commands = open.timedCommands();
  const prepare = (): void => {
    if (resets.length > 0) start.restore(resets);
    evict?.();
  };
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
  const counted = (): Sample => open.turns.watch(sample);
  const round = sampleRound({ prepare, runOnce, sample: counted }, job, plan, !session.warm);
  const turns = open.turns.takeMedians();
  if (turns) open.facts.turns = turns;
  session.warm ||= !job.warmup;
  open.requireGuardsIntact();
  return round;
}
