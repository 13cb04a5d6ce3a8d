// Facts about a case, other than its samples. A fact is declared here and recorded by the worker; the
// journal, the results and the reports carry whatever is declared, and need no change for a new one.

import type { KernelProfile } from './profile.js';

/** What a compiler tells of a kernel, as far as it does. Sizes are in bytes, for each work-item. */
export interface CompilerFacts {
  registers?: number;
  /** The size of the code's stores to memory of values that found no register. */
  spillStores?: number;
  spillLoads?: number;
  /** Memory outside the registers: spills, and arrays that are indexed at run time. */
  privateMemory?: number;
  /** For each group. */
  localMemory?: number;
}

/** How many instructions of each kind one iteration of a loop has, counted in its PTX. */
export interface InstructionMix {
  /** Of floating point, or of the matrix units. A multiply-add is one. */
  arithmetic: number;
  /** Those of `arithmetic` that are in double precision. */
  doubles: number;
  globalLoads: number;
  localLoads: number;
  /** Loads and stores. */
  privateAccesses: number;
  barriers: number;
}

/** A kernel of `run`, as its largest launch has it. */
export interface KernelFacts extends CompilerFacts {
  name: string;
  global: number[];
  /** Absent where the driver chooses. */
  local?: number[];
  /** What the driver wants the size of a group to be a multiple of. */
  groupMultiple: number;
  /** Where the device has sub-groups and the size of the work-groups is known. */
  subGroupSize?: number;
  /** Bytes for each group, `local` arguments included. */
  localMemory: number;
  /** From `bench explain`: its innermost loop with the most arithmetic. */
  loop?: InstructionMix;
  /** Equal in cases that build the same programs, and launch them alike on the same data. It covers the whole run. */
  fingerprint?: string;
}

/** From `bench explain`: where the time of a run goes, by further runs in which every step is timed. */
export interface Timeline {
  /** Steps of one name and kernel count as one. Lanes overlap, so shares may add up to more than 1. */
  steps: {
    name: string;
    kernel?: string;
    /** Set for a step, other than a kernel, that uses memory of the host. */
    transfer?: boolean;
    count: number;
    time: number;
    share: number;
  }[];
  /** The time in which no step was running. Absent where events cannot see every step. */
  gaps?: { time: number; share: number };
}

/** A buffer's data, by two hashes. Two are the same data if either is equal. */
export interface DataIdentity {
  /** Of how it is made, apart from the seed. */
  recipe: string;
  contents: string;
  /** Set where it holds one value throughout, as a counter does. */
  constant?: boolean;
}

/** What a case's run was given and asked for. Two times compare two kernels only where this is the same. */
export interface Problem {
  /** A hash of each check, with its indices, its tolerance and the values that it names. */
  checks: string[];
  /** What `run` starts with, apart from poison. */
  given: Record<string, DataIdentity>;
  /** What the checks read besides, such as the results of `reference`. */
  expected: Record<string, DataIdentity>;
  /** The buffers that `run` leaves a result in. */
  outputs: string[];
  /** The kernels that `setup` launches. */
  setup: string[];
  /** Where `after` launches kernels: those, and what `run` hands to them. */
  after?: DataIdentity;
}

export interface CaseFacts {
  /** The time that the case's programs took to build. */
  buildTime?: number;
  /** The host time of the first run, which includes whatever the driver put off until then. */
  firstLaunch?: number;
  /** For each buffer that the run changed and a check reads, the share of its components that the checks read. */
  coverage?: Record<string, number>;
  problem?: Problem;
  /** On a CPU, how many cores its samples kept busy. */
  cores?: number;
  /** The iterations of one timed run, for each loop with `until`, by its name or index. Where runs differ, the median. */
  turns?: Record<string, number>;
  /** Bytes of device memory that a run goes over. 0 where it also crosses the link to the host. */
  workingSet?: number;
  kernels?: KernelFacts[];
  timeline?: Timeline;
  /** From `bench explain`. */
  profiles?: KernelProfile[];
  /** On request: the joules of one run, and the mean watts over the window in which those were measured. */
  energy?: { joules: number; watts: number };
}

export interface FactDisplay {
  /** The heading of its column in a report's table of cases. Without one, only results files have it. */
  title?: string;
  /** Reports scale `ns` and `B`, show a `share` as a percentage, and put any other unit after the number. */
  unit?: string;
  /** For a number that is known only to so many places. */
  decimals?: number;
  /** The normal value, which reports leave out. */
  usual?: number;
}

export const FACTS: Record<keyof CaseFacts, FactDisplay> = {
  buildTime: { unit: 'ns' },
  firstLaunch: { unit: 'ns' },
  coverage: { title: 'checked', unit: 'share', usual: 1 },
  problem: {},
  cores: { title: 'cores', decimals: 1 },
  turns: { title: 'turns' },
  workingSet: { unit: 'B' },
  kernels: {},
  timeline: {},
  profiles: {},
  energy: {},
};
