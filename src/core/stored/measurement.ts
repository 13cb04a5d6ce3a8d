export type Timer = 'device' | 'host';
export type Statistic = 'median' | 'min' | 'mean';
export type CacheState = 'warm' | 'cold';
export type Direction = 'higher' | 'lower';
export type FailureStatus = 'invalid' | 'skipped' | 'error' | 'crashed' | 'timeout';

/** Nanoseconds per run, in the order taken. */
export interface Samples {
  /** From the first command's start to the last one's end. Empty under `timer: host`. */
  device: number[];
  /** From before the first enqueue until the wait returns. */
  host: number[];
  /** The part of `host` before the wait. */
  enqueue: number[];
}

/** A point at which a check is false. Values are text, so that NaN and 64-bit integers survive JSON. */
export interface Mismatch {
  /** The check's indices there, such as `{ i: 7 }`. */
  index: Record<string, number>;
  /** The left and right sides of the last comparison made there. */
  actual?: string;
  expected?: string;
  /** That comparison, where it is not `==`. */
  operator?: string;
  /** Set where a NaN made the point fail. */
  nan?: boolean;
}

export interface CheckResult {
  /** The check as the suite spells it. */
  check: string;
  /** Its `name`, where it has one. */
  name?: string;
  points: number;
  /** How many of the points are false. */
  failures: number;
  /** The largest finite error: a difference across an `==`, or a magnitude that the check bounds. */
  maxError: number;
  /** The 2-norm of those errors. */
  errorNorm: number;
  /** Set where the check has neither, so that those two say nothing. */
  unmeasured?: boolean;
  /** Where it fails by its `norm` alone: the norm of the errors, as a share of that of the expected values. */
  missedNorm?: number;
  /** The first few points that are false. */
  mismatches: Mismatch[];
}

/** What a case's expressions came to on its device. */
export interface ResolvedSizes {
  /** Bytes, by buffer name. */
  buffers: Record<string, number>;
  /** The first few distinct launches of `run`. */
  launches: { kernel: string; global: number[]; local?: number[] }[];
  /** How many steps one run performs. */
  steps: number;
}

/** Stands among a case's `device` samples where the driver gave no times for its commands. */
export const NO_EVENT_TIME = -1;

/** Where the events give no times, the figure will be the host's. */
export function usableTimes(samples: Samples, timer: Timer): number[] {
  return samples.device.includes(NO_EVENT_TIME) ? samples.host : samples[timer];
}
