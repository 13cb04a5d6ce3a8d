// What `bench explain` adds to a results file. Rates are per second, and times in nanoseconds.

import type { CountedWork, SourceLine } from './profile.js';

/** The best that a probe's kernels reached on a device. It has only those limits that some case has needed. */
export interface DeviceLimits {
  /** Bytes a second, for working sets of each size up to the next. They ascend, and the last is main memory. */
  memory?: { size: number; rate: number }[];
  /** Operations a second, by the values of a benchmark's `arithmetic`. */
  arithmetic?: Record<string, number>;
  /** Bytes a second, from pinned memory and to it. */
  transfer?: { upload: number; download: number };
  /** The time of each empty launch in a long series of them. */
  launch?: number;
}

export type LimitKind = 'memory' | 'arithmetic' | 'transfer' | 'launch';

/** How near a run comes to one of the device's limits. */
export interface LimitShare {
  bound: LimitKind;
  /** Which limit of that kind: `cache` or `main`, or a type of arithmetic. */
  level?: string;
  /** The time that this limit allows, over the time taken. */
  share: number;
  /** The case's rate and the limit, in `unit`. For `launch` they are times. */
  reached: number;
  limit: number;
  unit: string;
  /** Set where the case's rate rests on counted work, since it declares none. */
  counted?: boolean;
}

export interface Occupancy {
  kernel: string;
  /** The warps that a compute unit holds at once, as a share of the most that it can. */
  share: number;
  /** The work-groups that fit into a compute unit. */
  groups: number;
  /** Absent where it is full. */
  limitedBy?: 'registers' | 'local memory' | 'group size';
}

/** It has a line where one is at fault. */
export interface Advice extends Partial<SourceLine> {
  code: string;
  /** What the figures show. */
  finding: string;
  remedy: string;
  /** The text of its line. */
  excerpt?: string;
}

export interface LineFinding extends Required<Advice> {
  kernel: string;
  /** Roughly the share of the run's time that mending it would save on a GPU. */
  cost: number;
  /** Whether it slows a CPU too. */
  onCpu: boolean;
}

export interface AnnotatedLine extends SourceLine {
  text: string;
  /** Of the run's time: by a card's counters, or else as estimated for a GPU. */
  share: number;
}

export interface Explanation {
  /** The limit that leaves the least room. */
  bound: LimitKind | 'unknown';
  /** Of that limit, where 1 is the limit itself. Absent where the bound is unknown. */
  share?: number;
  /** Every limit that applies, the bound's first. */
  limits: LimitShare[];
  /** For each kernel, in the order of `kernels`, where the device's make-up is known. */
  occupancy?: Occupancy[];
  /** At most three things to try, the most promising first. */
  advice: Advice[];
  /** Where there is no advice, why. */
  noAdvice?: string;
  /** The limits that the case could not be held to. */
  unjudged?: { bound: LimitKind; why: string }[];
  /** That of all its kernels. `error` is the standard error of the counts, as a share of them. */
  work?: CountedWork & { error: number };
  /** What the simulation found, on whichever device it matters, the costliest first. */
  lines?: LineFinding[];
  /** The lines that its kernels ran. */
  source?: AnnotatedLine[];
}
