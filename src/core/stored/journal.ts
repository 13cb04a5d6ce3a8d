// The stored journal format: a header, and then an entry for each thing that a run has finished.
// Journals outlive releases: a field added here is optional, and none is removed or given a new meaning.

import type { LaunchFloor } from './device.js';
import type { CaseFacts } from './facts.js';
import type { CheckResult, Samples } from './measurement.js';
import type { CaseResult, Device, RunRecord, Warning } from './results.js';
import type { Sensors } from './sensors.js';

export const JOURNAL_VERSION = 1;

/** The suites of a run, and the flags that choose and change their cases. */
export interface SuiteChoice {
  /** Absolute paths. */
  suites: string[];
  set: Record<string, string[]>;
  filter: string[];
  ignoreRequires?: boolean;
  energy?: boolean;
}

/** What the user asked for. A resumed run must ask for the same. */
export interface Invocation extends SuiteChoice {
  command: 'run' | 'tune';
  /** Nanoseconds. */
  timeout?: number;
  dump?: string;
  /** What else the command needs to go on as it began. */
  extra?: Record<string, unknown>;
}

export interface JournalHeader {
  journal: typeof JOURNAL_VERSION;
  run: RunRecord;
  order: Invocation;
  devices: Device[];
  /** The hash of each suite, source and data file, by absolute path. */
  files: [string, string][];
}

/** What a run touches, as far as it bears on trust in a bandwidth figure. */
export interface Footprint {
  /** Bytes of device memory that kernels, fills and device copies go over. */
  workingSet: number;
  /** Inputs whose contents follow a pattern. */
  patterned: string[];
  /** Whether it copies between the host and a buffer that lies in the host's memory too. */
  zeroCopy: boolean;
  /** The bytes of the narrowest component in its buffers. */
  narrowest?: number;
}

/** A buffer that `run` may change, as the checked run left it. Later runs are compared with this. */
export interface CheckedBuffer {
  name: string;
  hash: string;
  /** Grows with its infinities and NaNs. */
  nonFinite: number;
  changed: boolean;
  /** Set where later runs are known to leave other contents. */
  drifts?: boolean;
}

/** What one run leaves behind that changes the next, so that each must begin from the starting contents. */
export interface Leftovers {
  buffers: string[];
  /** It completes "what a run leaves in these buffers …". */
  effect: string;
}

/** What the checked run of a case showed. */
export interface Validation {
  checks: CheckResult[];
  footprint: Footprint;
  /** Why the checks, though they hold, do not show that the result is right. */
  doubts?: Warning[];
  /** What else they leave unseen, which does not make the case unvalidated. */
  remarks?: Warning[];
  buffers?: CheckedBuffer[];
  leftovers?: Leftovers;
  /** What the compiler said of the case's programs. */
  buildWarnings?: string[];
}

export type StopReason = 'precision' | 'time' | 'max' | 'early';

/** The mean number of a CPU driver's threads that ran, and that waited for a core, while a round's samples were taken. */
export interface CoreUse {
  ran: number;
  waited: number;
}

/** The samples of one round. */
export interface Round {
  samples: Samples;
  /** The samples of each named step. */
  steps: [string, number[]][];
  stopped: StopReason;
  /** As read after the last sample. */
  sensors?: Sensors;
  cores?: CoreUse;
}

/** One finished round of a case that has more to come. The case's first round has its validation. */
export interface RoundRecord {
  validation?: Validation;
  round: Round;
  facts?: CaseFacts;
  output?: string;
}

/** `key` tells a measurement from all others: its device, its case, and its pass where a search repeats it. */
export type JournalEntry =
  | { key: string; visited: RoundRecord }
  | { key: string; result: CaseResult }
  | { device: string; floor: LaunchFloor; clockFault?: string };
