// The folder that a run writes into.

import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import type { Results } from '../../core/stored/results.js';
import { type FileKind, isFreeFor, isRecord, kindOfFile, kindOfText } from './own-files.js';

export const RESULTS_FILE = 'results.json';
export const JOURNAL_FILE = 'journal.jsonl';
export const SLURM_FILE = 'slurm.json';
const OUTPUTS = new Map<string, FileKind>([
  [RESULTS_FILE, 'results'],
  [JOURNAL_FILE, 'journal'],
  [SLURM_FILE, 'Slurm submission'],
  ['report.html', 'page'],
  ['report.md', 'markdown'],
]);

export const RESUME_HINT = 'what is done so far is kept: mend that, and go on with --resume';

/** The least disk space, in bytes, that a journal, results and reports need: for the run, and for each case. */
const ROOM = { run: 2 ** 18, case: 2 ** 12 };

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file has reached the largest size allowed',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOENT: 'no folder is there, or can be made',
  EROFS: 'the file system is read-only',
  ENOTDIR: 'a file stands where a folder is needed',
  EEXIST: 'a file stands where a folder is needed',
};

/** A failure of the file system as a message that names the folder and the cause. */
function writeFault(folder: string, error: unknown, hint?: string): unknown {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const cause = CAUSES[code] ?? messageOf(error);
  return new InputError(`cannot write to ${folder}: ${cause}${hint ? `\n  hint: ${hint}` : ''}`);
}

export function writing<T>(folder: string, work: () => T, hint?: string): T {
  try {
    return work();
  } catch (error) {
    throw writeFault(folder, error, hint);
  }
}

/** Node's own recursive mkdir hangs where the parent allows no new folders, as in /proc or a deleted folder. */
export function makeFolder(folder: string): void {
  if (dirname(folder) !== folder && !existsSync(dirname(folder))) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

/** Makes a new folder under `results/`, named for the time and the run. */
export function newFolder(name: string): string {
  const stem = `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${name.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)}`;
  return writing('results', () => {
    makeFolder('results');
    for (let attempt = 1; ; attempt++) {
      const folder = join('results', attempt === 1 ? stem : `${stem}-${attempt}`);
      if (mkdirSync(folder, { recursive: true })) return folder;
    }
  });
}

/** Refuses a folder that cannot take the results of this many cases. */
export function requireRoom(folder: string, cases: number): void {
  const { bavail, bsize, blocks } = writing(folder, () => {
    makeFolder(folder);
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

/** The charts that a run's Markdown report shows. A user may have put a picture in the place of one. */
function chartsIn(folder: string, names: string[]): string[] {
  const report = readFileSync(join(folder, 'report.md'), 'utf8');
  const linked = new Set(Array.from(report.matchAll(/[("](report-[^()"\s]+\.svg)[)"]/g), ([, link]) => link));
  return names.filter(
    (name) => linked.has(encodeURIComponent(name)) && kindOfFile(join(folder, name)) === 'chart',
  );
}

/** Whether the file is a run's own. Refuses a user's file under the name of a record, which a run must write. */
function isOutput(folder: string, name: string): boolean {
  const [kind, path] = [OUTPUTS.get(name), join(folder, name)];
  if (!kind) return false;
  if (isFreeFor(kind, path)) return existsSync(path);
  if (isRecord(kind))
    throw new InputError(
      `${path} does not hold a run's ${kind}, and is left as it is\n  hint: move it, or choose another folder`,
    );
  return false;
}

/** Refuses a folder that holds an earlier run, or with `force` clears that run away, and nothing else. */
export function claimFolder(folder: string, force: boolean): void {
  const names = writing(folder, () => readdirSync(folder));
  const earlier = writing(folder, () => names.filter((name) => isOutput(folder, name)));
  if (earlier.length > 0 && !force) {
    const resume =
      earlier.includes(JOURNAL_FILE) || earlier.includes(SLURM_FILE) ? ' go on with --resume,' : '';
    throw new InputError(
      `${folder} already holds ${earlier.join(', ')}\n  hint: choose another folder,${resume} or replace them with --force`,
    );
  }
  writing(folder, () => {
    const charts = earlier.includes('report.md') ? chartsIn(folder, names) : [];
    for (const name of [...charts, ...earlier]) rmSync(join(folder, name));
  });
}

/** A line for each case, so that the file is small and still reads in a diff. */
export function serializeResults({ cases, ...rest }: Results): string {
  const head = JSON.stringify(rest, null, 2).replace(/\n}$/, '');
  return `${head},\n  "cases": [${cases.map((each) => `\n    ${JSON.stringify(each)}`).join(',')}\n  ]\n}\n`;
}

// write-file-atomic listens for this signal and then stops, which undoes Node's ignoring of it. Without this
// listener, a later write past `ulimit -f` would kill the process instead of failing with EFBIG.
process.on('SIGXFSZ', () => {});

/**
 * Refuses to put a file of another kind in the place of a run's results, journal or Slurm submission, or under
 * one of their names in a run's folder, where a resumed run would read or replace it.
 */
export function protectRecords(path: string, kind: FileKind): void {
  const holdsRun = (): boolean =>
    [...OUTPUTS.keys()].some((name) => isRecord(kindOfFile(join(dirname(path), name))));
  const [found, named = 'other'] = [kindOfFile(path), OUTPUTS.get(basename(path))];
  const record = isRecord(found) ? found : isRecord(named) && named !== kind && holdsRun() ? named : kind;
  if (record !== kind)
    throw new InputError(`cannot write ${path}: it is kept for a run's ${record}\n  hint: name another file`);
}

/** Replaces a file atomically: a reader finds the old file or the new one, never a part. */
export function replaceFile(path: string, text: string): void {
  protectRecords(path, kindOfText(text));
  // The library's own write is a single system call, which on a nearly full disk cuts the text short without
  // an error. So Node fills the temporary file, and the library flushes, renames and cleans up.
  writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
}

export function writeResults(results: Results, folder: string, hint?: string): void {
  writing(folder, () => replaceFile(join(folder, RESULTS_FILE), serializeResults(results)), hint);
}
