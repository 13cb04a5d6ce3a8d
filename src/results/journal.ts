// A run's progress, a line of JSON at a time, from which it can go on after any death.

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
import writeFileAtomic from 'write-file-atomic';
import type { LaunchFloor } from '../protocol/device.js';
import { InputError } from '../protocol/errors.js';
import type { Round, Validation } from '../protocol/messages.js';
import { writing } from './folder.js';
import type { CaseResult, Device, RunRecord } from './format.js';

export const JOURNAL_FILE = 'journal.jsonl';
const JOURNAL_VERSION = 1;
/** A dead process loses nothing; a dead machine loses at most about this much. */
const SYNC_MS = 2000;

/** What was asked for. A resumed run is held to it. */
export interface Order {
  command: 'run' | 'tune';
  /** Absolute paths. */
  suites: string[];
  set: Record<string, string[]>;
  filter: string[];
  /** Nanoseconds. */
  timeout?: number;
  dump?: string;
  /** What else the command needs to go on as it began. */
  extra?: Record<string, unknown>;
}

export interface JournalHeader {
  journal: typeof JOURNAL_VERSION;
  run: RunRecord;
  order: Order;
  devices: Device[];
  /** The hash of each suite, source and data file, by absolute path. */
  files: [string, string][];
}

/** One finished round of a case that has more to come. */
export interface Visited {
  validation?: Validation;
  round: Round;
  output?: string;
}

/** `key` tells a measurement from all others: its device, its case, and its pass where a search repeats it. */
export type JournalEntry =
  | { key: string; visited: Visited }
  | { key: string; result: CaseResult }
  | { device: string; floor: LaunchFloor };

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

export function hasJournal(folder: string): boolean {
  return existsSync(join(folder, JOURNAL_FILE));
}

export interface JournalContents {
  header: JournalHeader;
  entries: JournalEntry[];
  /** The bytes up to the end of its last whole line. */
  length: number;
}

/** A line that a death has cut or garbled is passed over, and its work is done again. */
export function readJournal(folder: string): JournalContents {
  const path = join(folder, JOURNAL_FILE);
  if (!hasJournal(folder))
    throw new InputError(`there is no run to resume in ${folder}: it has no ${JOURNAL_FILE}`);
  const bytes = writing(folder, () => readFileSync(path));
  const [first, ...rest] = Array.from(linesOf(bytes), parseLine);
  const header = first as Partial<JournalHeader> | undefined;
  if (Number(header?.journal) > JOURNAL_VERSION)
    throw new InputError(`${path} was written by a newer release: upgrade opencl-bench`);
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
  return { header: header as JournalHeader, entries, length: bytes.lastIndexOf('\n') + 1 };
}

export class Journal {
  readonly #folder: string;
  readonly #file: number;
  #synced = performance.now();

  private constructor(folder: string) {
    this.#folder = folder;
    this.#file = writing(folder, () => openSync(join(folder, JOURNAL_FILE), 'a'));
  }

  static begin(folder: string, header: Omit<JournalHeader, 'journal'>): Journal {
    writing(folder, () =>
      writeFileAtomic.sync(
        join(folder, JOURNAL_FILE),
        `${JSON.stringify({ journal: JOURNAL_VERSION, ...header })}\n`,
      ),
    );
    return new Journal(folder);
  }

  static resume(folder: string, { length }: JournalContents): Journal {
    writing(folder, () => truncateSync(join(folder, JOURNAL_FILE), length));
    return new Journal(folder);
  }

  append(entry: JournalEntry): void {
    writing(this.#folder, () => {
      appendFileSync(this.#file, `${JSON.stringify(entry)}\n`);
      if (performance.now() - this.#synced < SYNC_MS) return;
      fdatasyncSync(this.#file);
      this.#synced = performance.now();
    });
  }

  close(): void {
    closeSync(this.#file);
  }
}
