// The stored results format. `npm run schemas` derives schemas/results.schema.json from these types.
// Files outlive releases: a field added here is optional, and none is removed or given a new meaning.

import type { DeviceIdentity, DeviceProperties, Host, LaunchFloor } from './device.js';
import type { DeviceLimits, Explanation } from './explanation.js';
import type { CaseFacts } from './facts.js';
import type { CaseIdentity, Parameters } from './identity.js';
import type {
  CacheState,
  CheckResult,
  Direction,
  ResolvedSizes,
  Samples,
  Statistic,
  Timer,
} from './measurement.js';
import type { Sensors } from './sensors.js';

export type { CaseIdentity, Parameters };

export const RESULTS_VERSION = 1;

/** The results of a run. Times are nanoseconds per run, and rates are per second, unscaled. */
export interface Results {
  version: 1;
  run?: RunRecord;
  devices: Device[];
  benchmarks?: BenchmarkRecord[];
  cases: CaseResult[];
  /** The searches that chose the cases, where `bench tune` made the file. */
  searches?: Search[];
}

/** What is needed to repeat a run. */
export interface RunRecord {
  /** The version of opencl-bench. */
  tool: string;
  /** ISO 8601. */
  started: string;
  /** The command line, word by word. */
  command: string[];
  seed: number;
  rounds: number;
  /** The machine of the first device. */
  host: Host;
  /** False where the run was interrupted, or shards are missing. Of a shard, whether its own share is done. */
  complete: boolean;
  /** A hash of the suites, their sources and the selection of cases; equal across a run's shards. */
  plan: string;
  /** A hash of the files among which a device's facts choose. `plan` leaves them out. */
  deviceFiles?: string;
  /** A hash of the headers that the driver finds by itself, as through `-I`. `plan` leaves them out too. */
  headers?: string;
  /** Counted from 1. */
  shard?: { index: number; count: number };
  /** A name for the run in reports. */
  label?: string;
  /** The state of the first suite's git repository, where it is in one. */
  git?: GitState;
}

export interface GitState {
  /** The full hash. */
  commit: string;
  /** Whether a tracked file differed from the commit, or the run read a file that git neither tracks nor ignores. */
  dirty: boolean;
}

export type PlanHashes = Pick<RunRecord, 'plan' | 'deviceFiles' | 'headers'>;

export interface Device extends DeviceIdentity, Partial<DeviceProperties> {
  launchFloor?: LaunchFloor;
  /** What is wrong with its event times, if anything is. Its cases are then timed by the host's clock. */
  clockFault?: string;
  /** As `bench explain` measured them, in this run or an earlier one. */
  limits?: DeviceLimits;
}

export interface BenchmarkRecord {
  suite: string;
  benchmark: string;
  description?: string;
  suiteDescription?: string;
  /** What it measures, where the suite says. Reports derive a group for the others. */
  group?: string;
  /** The values of some parameters. A case's speed-up is over the case that has these, and is otherwise the same. */
  baseline?: Parameters;
}

export interface CaseRecord extends CaseIdentity {
  /** The id of an entry of `devices`. */
  device: string;
  /** The name of the machine that ran the case. */
  host?: string;
  /** A hash of the kernel sources, their headers and the defines. */
  sourceHash?: string;
  /** Build options. */
  options?: string;
  sizes?: ResolvedSizes;
  /** How often a workload runs the case, where its benchmark says. */
  weight?: number;
  checks?: CheckResult[];
  /** What the kernels and the driver printed, capped. */
  output?: string;
}

export interface MeasuredCase extends CaseRecord, CaseFacts {
  status: 'ok';
  /** False where the benchmark has no checks, or a warning says why they do not vouch for the timed runs. */
  validated: boolean;
  timer: Timer;
  statistic: Statistic;
  batch: number;
  cache?: CacheState;
  samples: Samples;
  /** How many samples each round gave. */
  rounds: number[];
  /** Of the case's timer. */
  time: TimeSummary;
  /** In the order of the suite. The first that has a direction is the case's headline. */
  metrics: Record<string, Metric>;
  warnings: Warning[];
  /** The work of one run: `bytes`, `flops`, `ops` or `items`. */
  work?: Record<string, number>;
  /** The time of each named step, by the case's statistic. */
  steps?: Record<string, number>;
  /**
   * Why sampling ended. `precision`: the interval is as narrow as asked. `time`, `max`: that limit came
   * first. `rounds`: each round met the precision, but they differ by more. `count`: the suite fixes the
   * number of samples. `early`: the run was interrupted, or a search gave the case up.
   */
  stopped?: 'precision' | 'time' | 'max' | 'rounds' | 'count' | 'early';
  /** Samples more than 1.5 interquartile ranges outside the quartiles. They are counted, never dropped. */
  outliers?: number;
  /** Set where it was timed interleaved with other cases. */
  pairing?: Pairing;
  /** Over its case of the benchmark's `baseline`, where that has a time on this device. */
  speedup?: Speedup;
  /** The medians of the readings at the end of each round. */
  sensors?: Sensors;
  /** What its `flops` or `ops` are: as the suite says, or else as its buffers' types suggest. */
  arithmetic?: string;
  /** Set by `bench compare` where the suite had changed, and the case was run with the base's data and checks. */
  heldToBase?: { failure?: string };
  /** Set by `bench explain`. */
  explain?: Explanation;
}

export interface Speedup {
  /** The baseline's time over the case's own. */
  value: number;
  /** At 95%. Absent where either time has none. */
  interval?: Interval;
}

export interface Pairing {
  /** Cases with the same id were interleaved, and their slices pair up in order. */
  id: string;
  /** How many samples each slice gave. */
  turns: number[];
}

/** A case without figures. */
export interface FailedCase extends CaseRecord {
  // Spelled out, since the schema generator cannot discriminate on a named union.
  status: 'invalid' | 'skipped' | 'error' | 'crashed' | 'timeout';
  message: string;
  validated?: boolean;
  warnings?: Warning[];
}

/** @discriminator status */
export type CaseResult = MeasuredCase | FailedCase;

export interface TimeSummary {
  median: number;
  min: number;
  mean: number;
  max?: number;
  q1?: number;
  q3?: number;
  /** The 95% confidence interval of the case's statistic, allowing for the spread between rounds. */
  interval?: Interval;
}

export interface Interval {
  low: number;
  high: number;
}

export interface Metric {
  value: number;
  /** `B/s`, `FLOP/s`, `OP/s` or `items/s` for the four rates; otherwise as the suite wrote it. */
  unit: string;
  better?: Direction;
  /** The values at the ends of the time's interval. */
  interval?: Interval;
}

export interface Warning {
  code: string;
  /** Why the figure is doubtful. */
  message: string;
  remedy?: string;
}

/** One search of `bench tune`: a benchmark on a device, at fixed values of the `--per` parameters. */
export interface Search {
  suite: string;
  benchmark: string;
  device: string;
  fixed: Parameters;
  strategy: string;
  /** `time`, or the name of a metric. */
  objective: string;
  unit: string;
  better: Direction;
  /** How many cases there were to choose from. */
  space: number;
  /** What a case had to meet in order to win. */
  bounds?: Bound[];
  /** Those of the `fixed` parameters, and of a workload's, that reach a define or an option, so that a build suits only their values. */
  compiledIn?: string[];
  /** Parameters whose values follow from the `fixed` ones and reach no build, so that they are part of the size. */
  implied?: string[];
  /** Where the objective is a workload's total time: what tells its cases apart. A trial has the parameters of the first. */
  workload?: Parameters[];
  /** In the order tried. */
  trials: TrialRecord[];
  /** The best case, then those that tie with it. Empty where no case could win. */
  winners: Parameters[];
  /** The time of the setting that is shipped today, over the winner's. `pinned` are those of its values that `--set` chose. */
  gain?: { over: Parameters; pinned?: string[]; speedup: number; interval: Interval };
  /** Cases that led at other sizes and were no trials here, and so were validated after the search. */
  crossChecks?: CrossCheck[];
}

export interface CrossCheck {
  parameters: Parameters;
  /** Whether it was valid, and within the bounds. */
  held: boolean;
}

export interface Bound {
  /** `time`, or the name of a metric. */
  metric: string;
  operator: '<' | '<=' | '>' | '>=';
  limit: number;
}

export interface TrialRecord {
  parameters: Parameters;
  /** Absent where the case failed, or is outside the bounds. */
  value?: number;
  /** Set where it is outside the bounds. */
  outside?: boolean;
  /** What a program needs to run the case. Only a case that has a value or is a winner has these. */
  launches?: TunedLaunch[];
}

/** Of launches that differ only in their global size and offset, the first. */
export interface TunedLaunch {
  kernel: string;
  defines: Record<string, string>;
  /** Those of `defines` whose own definitions must be taken out of the source. */
  redefines?: string[];
  /** Build options, other than the defines. */
  options: string;
  global: number[];
  /** Absent where the driver chooses. */
  local?: number[];
  offset?: number[];
}
