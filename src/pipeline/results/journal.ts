// A run's progress, a line of JSON at a time, from which it can resume however its process ended.

import {
  appendFileSync,
  closeSync,
  existsSync,
  fdatasyncSync,
  openSync,
  readFileSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import { JOURNAL_VERSION, type JournalEntry, type JournalHeader } from '../../core/stored/journal.js';
import { claimFolder, JOURNAL_FILE, RESUME_HINT, replaceFile, writing } from './folder.js';
import { lockFolder } from './lock.js';
import { refuseNewer, upgradeEntry } from './upgrade.js';

/** How often the journal is flushed to the disk. A killed process loses nothing, and a power cut about this much. */
const SYNC_MS = 2000;

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function* linesOf(bytes: Buffer): Generator<string> {
  // The whole may be longer than a string can be.
  for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start))
    yield bytes.toString('utf8', start, end);
}

function bytesOf(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${messageOf(error)}`);
  }
}

function wholeLines(bytes: Buffer): number {
  return bytes.lastIndexOf('\n') + 1;
}

export function hasJournal(folder: string): boolean {
  return existsSync(join(folder, JOURNAL_FILE));
}

export interface JournalContents {
  header: JournalHeader;
  entries: JournalEntry[];
  /** The bytes up to the end of its last whole line. */
  length: number;
}

/** A line that a crash has cut short or garbled is ignored, and its work is done again. */
export function readJournal(folder: string): JournalContents {
  const path = join(folder, JOURNAL_FILE);
  if (!hasJournal(folder))
    throw new InputError(`there is no run to resume in ${folder}: it has no ${JOURNAL_FILE}`);
  const bytes = bytesOf(path);
  const [first, ...rest] = Array.from(linesOf(bytes), parseLine);
  const header = first as Partial<JournalHeader> | undefined;
  refuseNewer(path, header?.journal, JOURNAL_VERSION);
  if (
    header?.journal !== JOURNAL_VERSION ||
    !header.run ||
    !header.order ||
    !header.devices ||
    !header.files
  ) {
    throw new InputError(`${path} is not an opencl-bench journal`);
  }
  const entries = rest.filter((entry) => typeof entry === 'object' && entry !== null) as JournalEntry[];
  return { header: header as JournalHeader, entries: entries.map(upgradeEntry), length: wholeLines(bytes) };
}

/** Holds its folder's lock until it is closed. */
export class Journal {
  readonly #folder: string;
  readonly #file: number;
  readonly #unlock: () => void;
  #synced = performance.now();

  private constructor(folder: string, prepare: (path: string) => void) {
    const path = join(folder, JOURNAL_FILE);
    this.#folder = folder;
    this.#unlock = lockFolder(folder);
    try {
      writing(folder, () => prepare(path));
      this.#file = writing(folder, () => openSync(path, 'a'));
    } catch (error) {
      this.#unlock();
      throw error;
    }
  }

  /** With `force`, it replaces an earlier run. */
  static begin(folder: string, header: Omit<JournalHeader, 'journal'>, force: boolean): Journal {
    return new Journal(folder, (path) => {
      claimFolder(folder, force);
      replaceFile(path, `${JSON.stringify({ journal: JOURNAL_VERSION, ...header })}\n`);
    });
  }

  static resume(folder: string, { length }: JournalContents): Journal {
    return new Journal(folder, (path) => {
      if (wholeLines(bytesOf(path)) !== length)
        throw new InputError(
          `${folder} was in use by another run while this one started\n  hint: resume again`,
        );
      truncateSync(path, length);
    });
  }

  append(entry: JournalEntry): void {
    const write = (): void => {
      appendFileSync(this.#file, `${JSON.stringify(entry)}\n`);
      if (performance.now() - this.#synced < SYNC_MS) return;
      fdatasyncSync(this.#file);
      this.#synced = performance.now();
    };
    writing(this.#folder, write, RESUME_HINT);
  }

  close(): void {
    closeSync(this.#file);
    this.#unlock();
  }
}
