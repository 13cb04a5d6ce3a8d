// What a worker is asked, and what it answers. It asks nothing itself. No message is stored as it is: the
// parent copies what it keeps into the types of `stored/`.

import type { DeviceFacts, LaunchFloor } from '../stored/device.js';
import type { CaseFacts, CompilerFacts } from '../stored/facts.js';
import type { CheckedBuffer, Leftovers, Round, Validation } from '../stored/journal.js';
import type { CheckResult, FailureStatus } from '../stored/measurement.js';
import type { ElementType } from './element.js';
import type { Job } from './job.js';
import type { ProgramPlan } from './steps/launch.js';

/** When one round of sampling ends. Times are in nanoseconds. */
export interface SamplingPlan {
  min: number;
  max: number;
  time: number;
  /** The margin of the median, as a share of it. */
  precision: number;
  /** A case whose first samples are all slower than this is given up. */
  giveUpAbove?: number;
  /** The host's time for a run in earlier rounds. A warm-up that gets back to it is done. */
  steady?: number;
}

/** What `bench explain` asks for. */
export interface Inspection {
  /** A folder for the kernels' programs. */
  assembly?: string;
  /** A folder for Nsight Compute's reports, where counters are wanted. */
  counters?: string;
  /** The program that simulates work-groups, or why there is none. */
  simulator: { path: string } | { missing: string };
}

/** What to do in one round of a case. */
export interface RoundRequest {
  /** Of all random data. */
  seed: number;
  validate: boolean;
  /** In a later round, what the checked run left. */
  checked?: CheckedBuffer[];
  /** Whether no round of the case follows. */
  last?: boolean;
  /** Set where every run must begin from the starting contents. */
  leftovers?: Leftovers;
  /** Absent where nothing is to be timed. */
  sampling?: SamplingPlan;
  /** A folder for the buffers that checks read or the run may write. */
  dump?: string;
  /** For `program` steps: the folder that keeps their outputs for the whole run, and the case's timeout. */
  programs?: { folder: string; timeout: number };
  /** `events` says that event times can be believed. */
  inspect?: Inspection & { events: boolean };
  /** For a simulator: no guard bytes, and no kernels but the suite's. */
  bare?: boolean;
}

export interface Success {
  status: 'ok';
  validation?: Validation;
  round?: Round;
  facts: CaseFacts;
}

export interface Failure {
  status: FailureStatus;
  message: string;
  checks?: CheckResult[];
  /** Set where the worker's context or memory can no longer be trusted. */
  tainted?: boolean;
  /** If what earlier runs left may be the cause, this completes "what a run leaves in these buffers …". */
  effect?: string;
}

/** The samples so far are not those of the checked run. The case must begin again, with these `leftovers`. */
export interface Restart {
  status: 'restart';
  leftovers: Leftovers;
}

export type Outcome = Success | Failure | Restart;

export interface Calibration extends LaunchFloor {
  clockFault?: string;
}

/** Each has the whole timeout to itself. */
export type Phase =
  'build' | 'validation' | 'sampling' | 'check of later runs' | 'check on other data' | 'profile';

export interface PhaseChange {
  phase: Phase;
  /** The buffers in which the runs from here on find what earlier ones left. They may be why a worker is lost. */
  carried?: string[];
  /** Nanoseconds beyond the timeout, for work that is not the case's own. */
  extra?: number;
}

/** Where a device stands in the loader's lists. */
export interface DeviceAddress {
  platform: number;
  device: number;
}

/** A device as the loader lists it. The parent gives it its id. */
export interface ListedDevice {
  facts: Omit<DeviceFacts, 'id'>;
  address: DeviceAddress;
}

export interface Probe {
  /** Why the OpenCL library did not load, if it did not. */
  noLoader?: string;
  devices: ListedDevice[];
  problems: string[];
}

export interface Parameter {
  name: string;
  /** As declared, such as `real*` or `image2d_t`; typedefs are not resolved. */
  type: string;
  space: 'global' | 'local' | 'constant' | 'private';
  /** A pointer to constants, or a read-only image. */
  readOnly: boolean;
}

export interface Signature {
  count: number;
  /** Why this kernel cannot be had, though the rest of its program can. */
  refusal?: Failure;
  /** Absent where the driver does not tell. */
  parameters?: Parameter[];
  compiler?: CompilerFacts;
}

/** A program that one worker built for another, with what its binary no longer tells. */
export interface Handover {
  /** Absent where the driver's cache has to serve. */
  binary?: Uint8Array;
  kernels: Map<string, Signature>;
  warnings?: string[];
  /** Nanoseconds. */
  buildTime: number;
}

export interface DeclaredMember {
  name: string;
  /** As written. */
  type: string;
  /** How many pairs of brackets follow its name. */
  rank: number;
}

/** By a type's name: the members of each struct that a source's text gives that name. Only the compiler knows which counts. */
export type DeclaredStructs = Map<string, DeclaredMember[][]>;

export interface ParameterDescription extends Parameter {
  /**
   * Of the value, or of what it points to; absent for an image or sampler. A struct has no `element`, and has
   * `struct` if a suite can declare it.
   */
  layout?: { bytes: number; element?: ElementType; struct?: ElementType };
}

export interface KernelDescription {
  name: string;
  /** Why the device cannot have it. */
  refusal?: string;
  /** Absent where the driver does not tell. */
  parameters?: ParameterDescription[];
  /** The three sizes of `reqd_work_group_size`. */
  requiredGroup?: number[];
}

export interface Requests {
  probe: { ask: null; answer: Probe };
  open: { ask: ListedDevice & { measures: boolean }; answer: null };
  calibrate: { ask: null; answer: Calibration };
  /** Builds a program ahead of its use, and gives the nanoseconds that it took. */
  build: { ask: ProgramPlan; answer: number };
  handOver: { ask: { plan: ProgramPlan; binary: boolean }; answer: Handover | Failure };
  adopt: { ask: [ProgramPlan, Handover | Failure][]; answer: null };
  /** The kernels of a program, or why it does not build. Only the `chosen` get parameters, whose types cost builds. */
  describe: {
    ask: { program: ProgramPlan; structs: DeclaredStructs; chosen: string[] };
    answer: KernelDescription[] | Failure;
  };
  run: { ask: { job: Job; request: RoundRequest }; answer: Outcome & { spent: Spent } };
}

export type Request = { [K in keyof Requests]: { type: K; ask: Requests[K]['ask'] } }[keyof Requests];

/** What a run's time is spent on. */
export const ACTIVITIES = ['start-up', 'builds', 'fills', 'checks', 'sampling', 'reports'] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** Nanoseconds. */
export type Spent = Partial<Record<Activity, number>>;

/** What is going on, and for long work how much of it is done, from 0 to 1. */
export interface News {
  activity: Activity;
  share?: number;
}

export type Reply = PhaseChange | News | { answer: unknown } | { error: string };

/** The most built programs that a worker keeps. */
export const PROGRAMS_KEPT = 256;
