// The folder that a run writes into.

import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../protocol/errors.js';
import type { Results } from './format.js';

export const RESULTS_FILE = 'results.json';
const OUTPUTS = [RESULTS_FILE, 'journal.jsonl', 'report.html', 'report.md'];

/** The least that a journal, results and reports take: for the run, and for each case. */
const ROOM = { run: 2 ** 18, case: 2 ** 12 };

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file has reached the largest size allowed',
  EACCES: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENOTDIR: 'a file stands where a folder is needed',
  EEXIST: 'a file stands where a folder is needed',
};

/** A failure of the file system as a message that names the folder and the cause. */
export function writeFault(folder: string, error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  return syscall
    ? new InputError(`cannot write to ${folder}: ${CAUSES[code ?? ''] ?? messageOf(error)}`)
    : error;
}

export function writing<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw writeFault(folder, error);
  }
}

/** Makes a new folder under `results/`, named for the time and the run. */
export function newFolder(name: string): string {
  const stem = `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${name.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)}`;
  return writing('results', () => {
    mkdirSync('results', { recursive: true });
    for (let attempt = 1; ; attempt++) {
      const folder = join('results', attempt === 1 ? stem : `${stem}-${attempt}`);
      if (mkdirSync(folder, { recursive: true })) return folder;
    }
  });
}

/** Refuses a folder that cannot take the results of this many cases. */
export function requireRoom(folder: string, cases: number): void {
  const { bavail, bsize, blocks } = writing(folder, () => {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return statfsSync(folder);
  });
  const needed = ROOM.run + cases * ROOM.case;
  // Some file systems report no size at all.
  if (blocks > 0 && bavail * bsize < needed) {
    throw new InputError(
      `cannot write to ${folder}: the disk is full (${bavail * bsize} bytes are free, and at least ${needed} are needed)`,
    );
  }
}

/** Refuses a folder that holds an earlier run, or with `force` clears that run away. */
export function claimFolder(folder: string, force: boolean): void {
  const earlier = existsSync(folder)
    ? writing(folder, () => readdirSync(folder)).filter((name) => OUTPUTS.includes(name))
    : [];
  if (earlier.length > 0 && !force) {
    throw new InputError(
      `${folder} already holds ${earlier.join(', ')}\n  hint: choose another folder, go on with --resume, or replace them with --force`,
    );
  }
  writing(folder, () => {
    for (const name of earlier) rmSync(join(folder, name));
  });
}

/** A line for each case, so that the file is small and still reads in a diff. */
export function serializeResults({ cases, ...rest }: Results): string {
  const head = JSON.stringify(rest, null, 2).replace(/\n}$/, '');
  return `${head},\n  "cases": [${cases.map((each) => `\n    ${JSON.stringify(each)}`).join(',')}\n  ]\n}\n`;
}

export function writeResults(results: Results, folder: string): void {
  writing(folder, () => writeFileAtomic.sync(join(folder, RESULTS_FILE), serializeResults(results)));
}
