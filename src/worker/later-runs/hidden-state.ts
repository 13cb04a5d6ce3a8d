// A kernel can keep results in local memory or in variables of its program, where no buffer shows them. It is then
// faster on values that it has just met than on fresh ones.

import { isRandom } from '../../core/protocol/fills.js';
import type { Job } from '../../core/protocol/job.js';
import { usageOf } from '../../core/protocol/steps/index.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Warning } from '../../core/stored/results.js';
import type { Reopen } from '../open-case.js';
import type { Queue } from '../opencl/queue.js';
import type { Session } from '../session.js';
import { rememberStart } from '../stages.js';
import { clearBranchPredictors, evictor, wipeLocalMemory } from '../timing/evict.js';
import { drawnAnew } from '../validation/other-data.js';
import { ratioOfPairs, timesOver } from './time-effect.js';

/** A kernel is suspected from this gain on, once so many quick pairs of runs have shown it too. */
const SUSPECT = { gain: 1.5, pairs: 4 };
const MOST_REPEATS = 32;

type Clearing = (session: Session, queue: Queue) => void;

/** The device itself learns from a run too, which is no fault of the kernel's. */
const clearCaches: Clearing = (session, queue) => {
  evictor(session, queue)();
  clearBranchPredictors(session, queue);
};

function gains([first, second]: [number, number]): boolean {
  return first > SUSPECT.gain * second;
}

/** `fresh` is the time of a run on other data, and `sampled` that of the samples. */
export function hiddenState(
  job: Job,
  device: DeviceFacts,
  reopen: Reopen,
  fresh: number,
  sampled: number,
): Warning | undefined {
  // All runs of a pair have the same values, put there in the same way. Only the first meets them for the first time.
  const takePair = (draw: number, first?: Clearing, second?: Clearing): [number, number] =>
    reopen({ buffers: drawnAnew(job, { salt: `${draw}` }), checks: [] }, (open) => {
      const { session, queue, usage, memory } = open;
      rememberStart(open);
      const renewed = [...usage.run.uses].filter(
        (name) => usage.run.writes.has(name) || isRandom(memory.get(name).plan.fill),
      );
      open.start.remember(renewed);
      const timeRun = (clear?: Clearing): number => {
        open.start.restore(renewed);
        clear?.(session, queue);
        return open.timeRun();
      };
      const unmet = timeRun(first);
      if (!gains([unmet, sampled])) return [unmet, unmet];
      // Each core has local memory of its own, so all of them must meet the values.
      for (let run = 0; run < Math.min(MOST_REPEATS, 2 * session.facts.computeUnits); run++) timeRun();
      const again = (clear?: Clearing): number => Math.min(timeRun(clear), timeRun(clear));
      // One core may still have had none of those runs.
      const met = again(second);
      return [first === second ? unmet : again(first), met];
    });
  // The reference had the other data before the run did, and its kernels may share the run's variables.
  if (!gains([fresh, sampled]) && usageOf(job.reference).launches.length === 0) return undefined;
  for (let [draw, failed] = [0, 0]; draw < SUSPECT.pairs; draw++)
    if (!gains(takePair(draw)) && ++failed > 1) return undefined;
  const gainBetween = (first: Clearing, second?: Clearing): number | undefined => {
    const ratio = ratioOfPairs((index) => takePair(SUSPECT.pairs + index, first, second));
    return ratio && gains([1, ratio]) ? ratio : undefined;
  };
  // A GPU's local memory is part of a cache, and is cleared with it. There it is wiped alone, to see whether that costs time.
  const ratio =
    gainBetween(clearCaches, clearCaches) ??
    (device.type === 'cpu' ? undefined : gainBetween(wipeLocalMemory));
  if (!ratio) return undefined;
  return {
    code: 'leftovers',
    message: `a run is ${timesOver(ratio)} on values that it has just met than on fresh ones, so it keeps something where no buffer shows it`,
    remedy: 'keep no results in local memory or in variables of the program from one run to the next',
  };
}
