// Which of the races that Oclgrind reports are the kernel's own.

import type { Job } from '../../core/protocol/job.js';
import { unoptimized } from './edited.js';
import { isRace, type Report } from './oclgrind-log.js';
import { obstacleOf, type Simulator } from './simulator.js';
import { firstReadsOf, withAtomicReads } from './swap-loops.js';

/** Each round uncovers one more read of a place by the same work-item. */
const MOST_ROUNDS = 4;

export interface Confirmed {
  races: Report[];
  /** Why those that were suspected could be neither confirmed nor cleared. */
  obstacle?: string;
}

/**
 * Oclgrind remembers only a work-item's first read of a place, so the harmless one that a compare-and-swap starts
 * from would hide any later one. The job is therefore run again with the harmless reads made atomic.
 */
async function besideSwaps(
  job: Job,
  races: Report[],
  simulator: Simulator,
  timeout: number,
): Promise<Report[]> {
  for (let round = 0; ; round++) {
    const firstRead = firstReadsOf(job);
    const reads = races.flatMap((race) => firstRead(race) ?? []);
    const others = races.filter((race) => !firstRead(race));
    if (reads.length === 0 || round === MOST_ROUNDS) return others;
    job = withAtomicReads(job, reads);
    // No swap fails in a serial run, so the reads that follow a failure stay out of it.
    const again = await simulator.run(job, { watch: 'races', groups: 'serial', timeout });
    if (obstacleOf(again)) return others;
    races = again.reports.filter(isRace);
  }
}

/** The optimizer may move a read out of its branch, so a race counts only if it shows without the optimizer too. */
export async function confirmRaces(
  job: Job,
  suspected: Report[],
  simulator: Simulator,
  timeout: number,
): Promise<Confirmed> {
  if (suspected.length === 0) return { races: [] };
  const plain = unoptimized(job);
  const run = await simulator.run(plain, { watch: 'races', timeout });
  const obstacle = obstacleOf(run);
  const races = await besideSwaps(plain, run.reports.filter(isRace), simulator, timeout);
  if (!obstacle || races.length > 0) return { races };
  // The optimizer adds no writes.
  const certain = suspected.filter(({ heading }) => heading.startsWith('Write-write'));
  return certain.length > 0 ? { races: certain } : { races, obstacle };
}
