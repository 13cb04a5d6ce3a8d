// `--watch`: does a command again whenever a file that it has read is saved.

import type { Changes } from '../commands/run/changes.js';
import { InputError } from '../core/protocol/errors.js';
import type { Backend } from '../pipeline/execute/backend.js';
import { EXIT } from './exit-codes.js';
import { signals } from './interruption.js';
import { describeError } from './output/warn.js';

export interface Turn {
  changes?: Changes;
  backend?: Backend;
  /** Later turns replace the results of the first, in its folder. */
  out?: string;
  force?: boolean;
}

/** Calls `work` once, or with `watch` until Ctrl-C. It may give the folder that it stored its run in. */
export async function inTurns(
  suites: string[],
  { watch }: { watch?: boolean },
  work: (turn: Turn) => Promise<{ folder?: string }>,
): Promise<void> {
  if (!watch) return void (await work({}));
  const { Changes } = await import('../commands/run/changes.js');
  const { keptOpen } = await import('../pipeline/execute/kept-open.js');
  const { locateSuite } = await import('../pipeline/suite/shipped.js');
  if (suites.length === 0) throw new InputError('name a suite to watch');
  const [changes, backend] = [new Changes(suites.map((each) => locateSuite(each))), keptOpen()];
  const signal = signals.defer();
  let turn: Turn = { changes, backend };
  try {
    while (!signal.aborted) {
      try {
        const { folder } = await work(turn);
        turn = { ...turn, force: true, ...(folder && { out: folder }) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        console.error(describeError(error));
        changes.forget();
      }
      if (!signal.aborted) console.error('\nWatching for edits. Ctrl-C ends this.');
      await changes.wait(signal);
    }
    process.exitCode = EXIT.interrupted;
  } finally {
    await backend.close();
  }
}
