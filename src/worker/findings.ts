// What the worker finds out about a run. The session keeps some of it from case to case.

import type { Pass } from '../core/expression/checks/pass.js';
import type { CheckedBuffer, Validation } from '../core/stored/journal.js';
import type { CheckResult } from '../core/stored/measurement.js';

export interface Checksum {
  /** 96 bits. A change to any one word changes it for certain. */
  hash: string;
  /** How many words hold the buffer's poison. */
  poisonWords: number;
}

export interface CheckedRun {
  /** The buffers that `run` and `after` changed, and those that `reference` did. */
  changed: Set<string>;
  references: Set<string>;
  /** As `run` left them. */
  buffers: CheckedBuffer[];
}

export type Doubts = Pick<Validation, 'doubts' | 'remarks'>;

export interface Examination {
  checks: CheckResult[];
  passes: Pass[];
  /** Of each changed buffer or field, the share of its components that the checks read. */
  shares: Record<string, number>;
  /** How many of those components lie within the checks' range, and the most in a row that do not. */
  ranges: Map<string, { covered: number; gap: number }>;
  /** The most points that a check has, sampled or not. */
  points: number;
  /** By `circumstancesOf` the cases that were asked. */
  doubts: Map<string, Doubts>;
}
