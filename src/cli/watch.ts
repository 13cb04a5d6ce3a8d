// `--watch`: does a command again whenever a file that it has read is saved.

import type { Changes } from '../commands/run/changes.js';
import { InputError } from '../core/protocol/errors.js';
import { listNames } from '../core/protocol/wording.js';
import type { Results } from '../core/stored/results.js';
import type { Backend } from '../pipeline/execute/backend.js';
import { EXIT } from './exit-codes.js';
import { signals } from './interruption.js';
import { describeError } from './output/warn.js';

export interface Turn {
  changes?: Changes;
  backend?: Backend;
  /** Aborts where a save makes the turn's outcome of no interest. */
  superseded?: AbortSignal;
  /** Later turns replace the results of the first, in its folder. */
  out?: string;
  force?: boolean;
}

/** Calls `work` once, or with `watch` until Ctrl-C. It gives its results, and the folder that it stored them in, if any. */
export async function inTurns(
  suites: string[],
  { watch }: { watch?: boolean },
  work: (turn: Turn) => Promise<{ results: Results; folder?: string }>,
): Promise<void> {
  if (!watch) return void (await work({}));
  const { Changes } = await import('../commands/run/changes.js');
  const { SuiteError } = await import('../core/protocol/diagnostic.js');
  const { keptOpen } = await import('../pipeline/execute/kept-open.js');
  const { isFailure } = await import('../pipeline/report/lineup/doubts.js');
  const { locateSuite } = await import('../pipeline/suite/shipped.js');
  if (suites.length === 0) throw new InputError('name a suite to watch');
  const [changes, backend] = [new Changes(), keptOpen()];
  for (const suite of suites) changes.look(locateSuite(suite));
  const signal = signals.defer();
  let turn: Turn = { changes, backend };
  let failing: string[] = [];
  try {
    while (!signal.aborted) {
      try {
        const { results, folder } = await changes.during((superseded) => work({ ...turn, superseded }));
        turn = { ...turn, force: true, ...(folder && { out: folder }) };
        const standing = failing.filter((name) => changes.untouched.includes(name));
        if (standing.length > 0) console.error(`\nNot run again, and still failing: ${listNames(standing)}`);
        const failed = results.cases.filter(isFailure);
        failing = [...new Set([...standing, ...failed.map(({ benchmark }) => benchmark)])];
      } catch (error) {
        // Where sound suites cannot even start, the fault is in the command line, and no edit cures it.
        const isIncurable = !turn.force && changes.planned && !(error instanceof SuiteError);
        if (!(error instanceof InputError) || isIncurable) throw error;
        console.error(describeError(error));
        changes.forget();
      }
      if (!signal.aborted && !changes.pending) console.error('\nWatching for edits. Ctrl-C ends this.');
      await changes.wait(signal);
    }
    process.exitCode = EXIT.interrupted;
  } finally {
    await backend.close();
  }
}
