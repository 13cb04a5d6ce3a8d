// One run at a time in a folder. Each run leaves a file of its own and then looks for those of others, so
// two can never both go on, and the file of a dead run is removed without a race. Lock libraries instead
// wait for a dead run's file to grow old, which would hold up the resume after every crash.

import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import { writing } from './folder.js';

const HOST = encodeURIComponent(hostname());
const HEARTBEAT_MS = 10_000;
/**
 * A run on another machine counts as dead if its lock file is unchanged for this long. NFS may show a change
 * a minute late.
 */
const SILENCE_MS = 90_000;

const held = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function refuseOthers(folder: string, own: string): void {
  for (const name of readdirSync(folder)) {
    const [, pid, host] = /^\.lock-(\d+)-(.*)$/.exec(name) ?? [];
    const path = resolve(folder, name);
    if (pid === undefined || path === own) continue;
    if (host === HOST ? isRunning(Number(pid)) : modified(own) - modified(path) < SILENCE_MS) {
      throw new InputError(
        `${folder} is in use by another run (process ${pid} on ${host})\n  hint: wait for it; or, if it is gone, delete ${join(folder, name)}`,
      );
    }
    rmSync(path, { force: true });
  }
}

/** Refuses a folder that another run is writing to. Gives the function that unlocks it. */
export function lockFolder(folder: string): () => void {
  const own = resolve(folder, `.lock-${process.pid}-${HOST}`);
  if (held.has(own)) throw new InputError(`${folder} is in use by another run of this program`);
  writing(folder, () => writeFileSync(own, ''));
  held.add(own);
  const heartbeat = setInterval(() => {
    try {
      utimesSync(own, new Date(), new Date());
    } catch {
      // Ignored: the run's next write reports what is wrong with the folder.
    }
  }, HEARTBEAT_MS).unref();
  const unlock = (): void => {
    clearInterval(heartbeat);
    held.delete(own);
    writing(folder, () => rmSync(own, { force: true }));
  };
  try {
    writing(folder, () => refuseOthers(folder, own));
  } catch (error) {
    unlock();
    throw error;
  }
  return unlock;
}

export async function whileLocked<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const unlock = lockFolder(folder);
  try {
    return await work();
  } finally {
    unlock();
  }
}
