// Temporary folders that go when this process does, however it ends.

import { spawn } from 'node:child_process';
import { lstatSync, mkdtempSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.js';

export interface TemporaryFolder {
  /** Without links. */
  path: string;
  remove(): void;
}

/**
 * Waits for the end of its input, which comes when this process dies, even by SIGKILL. It ignores the signals
 * that a scheduler sends to a whole job. The second removal is for what a dying worker or git writes meanwhile.
 */
const JANITOR = `trap '' HUP INT QUIT TERM USR1 USR2
read -r _
command -p rm -rf -- "$0" 2>/dev/null
exec 2>&-
command -p sleep 2
command -p rm -rf -- "$0"`;

function make(prefix: string): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
    throw new InputError(
      `cannot make a temporary folder in ${tmpdir()}: ${cause ?? messageOf(error)}\n  hint: set ${variable} to a folder that exists and can be written`,
    );
  }
}

/** Throws an `InputError` where none can be made. */
export function temporaryFolder(prefix: string): TemporaryFolder {
  const path = make(prefix);
  // It holds standard error, so that whoever reads that to its end finds the folder gone.
  const janitor = spawn('/bin/sh', ['-c', JANITOR, path], {
    detached: true,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  // Without a shell, as on Windows, the folder goes only at an orderly exit.
  janitor.on('error', () => {}).unref();
  (janitor.stdin as Socket | undefined)?.unref();
  const remove = (): void => {
    process.off('exit', remove);
    try {
      rmSync(path, { recursive: true, force: true });
      janitor.kill('SIGKILL');
    } catch {
      // A process still writes there, and the janitor will try again.
      janitor.stdin?.destroy();
    }
  };
  process.on('exit', remove);
  return { path, remove };
}

/** Whether files can be made in a folder, which need not exist yet. It tries, since permissions do not tell. */
export function canWriteIn(folder: string): boolean {
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false }) && dirname(folder) !== folder)
      return canWriteIn(dirname(folder));
    rmdirSync(mkdtempSync(join(folder, '.bench-')));
    return true;
  } catch {
    return false;
  }
}
