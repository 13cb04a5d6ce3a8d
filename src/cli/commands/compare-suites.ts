// The measuring half of `bench compare`.

import { join } from 'node:path';
import { Timings } from '../../execute/timings.js';
import type { Shard } from '../../plan/matrix/shard.js';
import { checkDestination, type OutputFlags } from '../../report/output.js';
import { claimFolder, requireRoom, writeResults, writing } from '../../results/folder.js';
import { type Measured, measureAgainst, measureSuites } from '../../versus/versus.js';
import type { RunFlags } from '../flags.js';
import { interruptibly, signals } from '../interruption.js';
import { progressView } from '../output/progress.js';

export interface SuiteFlags
  extends OutputFlags,
    Pick<
      RunFlags,
      'set' | 'filter' | 'ignoreRequires' | 'device' | 'seed' | 'timeout' | 'force' | 'allowPrograms'
    > {
  against?: string;
  shard?: Shard;
  time?: number;
  save?: string;
  failOnRegression?: number;
}

const SIDES = ['base', 'new'];

/** `old` is a suite, or with `--against` the revision. */
export async function measure(old: string, suite: string, flags: SuiteFlags): Promise<Measured> {
  signals.listen();
  const {
    set,
    filter,
    ignoreRequires,
    device: devices,
    seed,
    timeout,
    shard,
    time,
    save,
    force = false,
  } = flags;
  const timings = new Timings();
  const progress = progressView(timings);
  const onStart = (inputs: string[]): void => {
    checkDestination(flags, inputs);
    signals.defer();
    for (const folder of save === undefined ? [] : SIDES.map((side) => join(save, side))) {
      requireRoom(folder, 0);
      claimFolder(folder, force);
    }
  };
  return (flags.against === undefined ? measureSuites : measureAgainst)(old, suite, {
    ...{ set, filter, ignoreRequires, devices, seed, timeout, shard, time, timings, onStart, interruptibly },
    allowPrograms: flags.allowPrograms,
    threshold: flags.failOnRegression,
    command: ['bench', ...process.argv.slice(2)],
    signal: signals.signal,
    onProgress: progress.update,
    onProblem: (problem) => console.error(`warning: ${problem}`),
  }).finally(progress.stop);
}

/** Writes each side as the folder of an ordinary run. */
export async function saveSides({ base, next }: Measured, root: string): Promise<void> {
  const { writeRunReports } = await import('../../report/write.js');
  for (const [at, results] of [base, next].entries()) {
    const folder = join(root, SIDES[at] as string);
    writeResults(results, folder);
    writing(folder, () => writeRunReports(results, folder));
  }
}
