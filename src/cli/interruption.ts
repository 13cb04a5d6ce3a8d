// Ctrl-C, and the signal with which a scheduler ends a job.

import { runInNewContext } from 'node:vm';
import { EXIT } from './exit-codes.js';

function leave(): never {
  console.error('Interrupted before anything ran.');
  process.exit(EXIT.interrupted);
}

const controller = new AbortController();
let hasWork = false;

/** A second signal does nothing more, because under `npx` one Ctrl-C arrives twice. */
function interrupt(): void {
  if (hasWork) controller.abort();
  else leave();
}

export const signals = {
  signal: controller.signal,
  /** From now on a signal ends the process at once, with the right exit code. */
  listen(): void {
    for (const name of ['SIGINT', 'SIGTERM'] as const)
      if (!process.listeners(name).includes(interrupt)) process.on(name, interrupt);
  },
  /** From now on there is work to keep, so a signal only aborts the one that this returns. */
  defer(): AbortSignal {
    signals.listen();
    hasWork = true;
    return signals.signal;
  },
};

/**
 * For long work that never returns to the event loop, where no handler would run. Node can break it off for
 * SIGINT alone, so SIGTERM is left to the system meanwhile, which ends the process. `work` must write nothing
 * that has to be kept or cleared away, apart from temporary folders.
 */
export function interruptibly<T>(work: () => T): T {
  // The first process of a container gets only the signals that it handles.
  const lifted = !hasWork && process.pid !== 1 && process.listeners('SIGTERM').includes(interrupt);
  if (lifted) process.off('SIGTERM', interrupt);
  try {
    return runInNewContext('work()', { work }, { breakOnSigint: true, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') leave();
    throw error;
  } finally {
    if (lifted) process.on('SIGTERM', interrupt);
  }
}
