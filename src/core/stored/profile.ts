// What `bench explain` counts of a case's kernels. Counts are for one whole run, scaled up from the work-groups that
// were simulated. A warp is 32 neighbouring work-items, and a request is one access by all of them at once.

export interface SourceLine {
  file: string;
  line: number;
}

/** The accesses of one line that are alike. */
export interface AccessCounts {
  /** `constant` is for the program's own tables. A `constant` argument counts as `global`. */
  space: 'global' | 'constant' | 'local' | 'image';
  use: 'load' | 'store' | 'atomic';
  /** The bytes of one work-item's access. */
  size: number;
  /** Bytes from a work-item's address to that of its neighbour in each dimension, and to its own next one. */
  strides: { x?: number; y?: number; z?: number; turn?: number };
  bytes: number;
  /** The bytes, and the sectors of 32 bytes, that the work-group had not touched before. */
  freshBytes: number;
  freshSectors: number;
  requests: number;
  /** Summed over the requests: the sectors that they reach, the fewest that would hold their bytes, and lines of 128 bytes. */
  sectors: number;
  leastSectors: number;
  lines: number;
  /** Likewise: their distinct addresses, and the most work-items at one address. */
  places: number;
  repeats: number;
  /** Likewise: passes over the 32 banks of local memory, and how many there would be without conflicts. */
  passes: number;
  leastPasses: number;
  /** Of atomics: how many addresses they go to in the whole launch. */
  targets?: number;
}

export interface LineCounts extends SourceLine {
  /** What its warps' instructions cost, where one multiply-add of floats is 1. */
  cost: number;
  /** The parts of `cost` that go to a function or a division, by its name, and to floats made doubles. */
  slow?: Record<string, number>;
  promoted?: number;
  /** The cost of the code that some work-items sat out after a branch here, and the part of it that idle lanes had. */
  idle?: { cost: number; wasted: number; loop: boolean };
  /** How often a warp met a barrier. */
  barriers?: number;
  /** Those that it loads from private memory. */
  privateBytes?: number;
  accesses?: AccessCounts[];
}

export interface CountedWork {
  /** By type. A multiply-add is two. `int32` leaves out addresses and loop counters, and `special` is calls such as `sin`. */
  operations: Partial<Record<'fp32' | 'fp64' | 'int32' | 'int64' | 'special', number>>;
  /** The bytes of all loads and stores. */
  moved: Partial<Record<AccessCounts['space'], number>>;
  /** The distinct bytes of buffers and images, summed over the launches. */
  touched: { read: number; written: number };
}

export interface Simulation {
  /** How many work-groups were simulated, and the warps of the whole run. */
  groups: number;
  warps: number;
  /** Absent where not even one group could be simulated to its end. */
  work?: CountedWork;
  /** The standard error of the counts as a share of them, from how much the groups differ. */
  error: number;
  /** Whether the sample may have missed work: some code never ran, or turns were skipped that need not be alike. */
  partial: boolean;
  lines: LineCounts[];
}

export interface LineCounters extends SourceLine {
  /** The share of the kernel's samples that found a warp here, and what it most often waited for. */
  samples: number;
  stall?: string;
  sectors?: number;
  leastSectors?: number;
  passes?: number;
  leastPasses?: number;
}

/** From Nsight Compute, for the kernel's largest launch. Shares are from 0 to 1. */
export interface Counters {
  /** The `.ncu-rep` file. */
  report: string;
  time: number;
  occupancy: number;
  hitRates: { l1: number; l2: number };
  /** Bytes that crossed to and from the card's memory. */
  traffic: { read: number; written: number };
  /** The share of samples for each reason that a warp waited. */
  stalls: Record<string, number>;
  lines: LineCounters[];
}

/** Of one kernel of `run`. Each part may instead say why it is missing. */
export interface KernelProfile {
  kernel: string;
  simulation?: Simulation;
  notSimulated?: string;
  counters?: Counters;
  noCounters?: string;
}
