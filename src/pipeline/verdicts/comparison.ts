import type { CaseIdentity, CaseResult, Device, Interval, Warning } from '../../core/stored/results.js';

/** The last three are of a case that was ok: it is now `invalid`, does not build, or fails in another way. */
export type Verdict = 'faster' | 'slower' | 'same' | 'unclear' | 'wrong' | 'unbuildable' | 'failed';

export interface CompareOptions {
  /** Devices to pair, base first, each by its id or by part of its name or platform. */
  pairs?: [string, string][];
  /** The slowdown past which a `slower` case is a regression, as a share: 0.05 for 5%. Default 0. */
  threshold?: number;
}

export interface Comparison {
  devices: { base: Device; new: Device }[];
  /** The cases that both sides have, in the order of the new results. */
  cases: CaseComparison[];
  /** The total time of each benchmark that has a `weight`. Absent where none has. */
  totals?: CaseComparison[];
  /** Cases that only the new results have. */
  added: UnmatchedCase[];
  /** Cases that only the base has. */
  removed: UnmatchedCase[];
  /** What affects every case, such as an incomplete run or another driver. */
  notes: string[];
  /** An example of each warning whose code stands in the cases' notes. */
  warnings: Warning[];
}

export interface CaseComparison extends CaseIdentity {
  base: Side;
  new: Side;
  verdict: Verdict;
  /** New time over base time, pair by pair where the two were interleaved; null unless both have a time above zero. */
  ratio: number | null;
  /** The ratio's confidence interval; absent where the rounds give none. */
  interval?: Interval;
  /** The base's, or else the new side's. */
  weight?: number;
  /** Why the verdict is none of `faster`, `slower` and `same`. */
  reason?: string;
  /** What else changed, and the warnings of either side. */
  notes: string[];
  /** Whether the case is `slower` by more than the threshold, or was ok and now fails. */
  regression: boolean;
}

export interface Side {
  /** The device's id. */
  device: string;
  status: CaseResult['status'];
  /** Nanoseconds per run, where the status is `ok`. */
  time?: number;
}

export interface UnmatchedCase extends CaseIdentity, Side {}
