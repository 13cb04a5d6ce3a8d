// The library. What it exports is kept for ever, so it exports little, and no type of the engine's own.

import { runPlan } from './execute/run.js';
import { identityOf } from './plan/case.js';
import { makePlan, type Plan as Planned } from './plan/plan.js';
import { InputError } from './protocol/errors.js';
import type { Format } from './report/formats.js';
import { render as renderReport } from './report/render.js';
import type { CaseIdentity, CaseResult, Device, Results } from './stored/results.js';
import { type Loaded, loadSuites } from './suite/load.js';

export { compare } from './compare/compare.js';
export type { CaseComparison, CompareOptions, Comparison, Verdict } from './compare/comparison.js';
export { InputError, NoDeviceError } from './protocol/errors.js';
export { readResults } from './results/read.js';
export type {
  CaseIdentity,
  CaseResult,
  Device,
  FailedCase,
  MeasuredCase,
  Results,
} from './stored/results.js';

/** Suites as `load` read them. */
export interface Suites {
  /** The absolute paths of the files that were asked for. */
  readonly paths: readonly string[];
}

/** The cases that `plan` chose. */
export interface Plan {
  /** How many there are on each device. */
  readonly count: number;
  /** Lists them lazily. */
  cases(): Iterable<CaseIdentity>;
}

type Setting = number | bigint | string | boolean;

export interface PlanOptions {
  /** Values that replace those of a parameter or a `let`, as in `{ n: [1024, '4Mi'] }`. */
  set?: Record<string, Setting | readonly Setting[]>;
  /** Globs on the names of benchmarks. */
  filter?: readonly string[];
}

/** One round of one case has ended. */
export interface Progress {
  device: Device;
  case: CaseIdentity;
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** Set once the case is finished. */
  result?: CaseResult;
}

export interface RunOptions {
  /** Each is `gpu`, `cpu`, an id, or part of a device's or platform's name. Default: all devices. */
  devices?: readonly string[];
  /** Of all random data. Default 0. */
  seed?: number;
  /** How many rounds each case is measured in. Default 5. */
  rounds?: number;
  /** Ends the run at once. It then resolves with the cases so far, and `run.complete` is false. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface RenderOptions {
  /** Default `html`. */
  format?: Format;
  /** The device that ratios refer to: a label, an id, or part of a name or platform. Default: the first. */
  baseline?: string;
  /** A name for each of the results, in order. */
  labels?: readonly string[];
  /** The text of a Handlebars template to use in place of the shipped one, for `html` or `markdown`. */
  template?: string;
}

const loaded = new WeakMap<Suites, Loaded>();
const planned = new WeakMap<Plan, Planned>();

function refuse(message: string): never {
  throw new InputError(message);
}

function listOf<T>(given: T | readonly T[] | undefined): T[] {
  return given === undefined ? [] : ([given].flat() as T[]);
}

/**
 * Reads suite files. A bare name such as `bandwidth` means a shipped suite.
 * Throws an `InputError` for a file that cannot be read; the faults within one come from `plan`.
 */
export function load(paths: string | readonly string[]): Suites {
  if (listOf(paths).length === 0) refuse('`load` needs a suite');
  const inner = loadSuites(listOf(paths));
  const suites = { paths: [...inner.paths] };
  loaded.set(suites, inner);
  return suites;
}

/** Chooses cases, without a device. Throws an `InputError` with every fault, each at its file and line. */
export function plan(suites: Suites, { set = {}, filter }: PlanOptions = {}): Plan {
  const inner = makePlan(loaded.get(suites) ?? refuse('`plan` takes what `load` returns'), {
    set: Object.fromEntries(Object.entries(set).map(([name, values]) => [name, listOf(values).map(String)])),
    filter: listOf(filter),
  });
  const chosen = {
    count: inner.count,
    *cases(): Generator<CaseIdentity> {
      for (const space of inner.spaces) for (const each of space.cases()) yield identityOf(each);
    },
  };
  planned.set(chosen, inner);
  return chosen;
}

/**
 * Measures the cases in a child process, and writes no file. A case that fails is a result like any other.
 * Rejects with a `NoDeviceError`, or with an `InputError` for a fault that shows only on a device.
 */
export async function run(chosen: Plan, options: RunOptions = {}): Promise<Results> {
  const { devices, seed, rounds, signal, onProgress } = options;
  for (const [name, value, least] of [
    ['seed', seed, 0],
    ['rounds', rounds, 1],
  ] as const) {
    if (value !== undefined && !(Number.isSafeInteger(value) && value >= least))
      refuse(`\`${name}\` is ${value}, but must be a whole number from ${least}`);
  }
  return runPlan(planned.get(chosen) ?? refuse('`run` takes what `plan` returns'), {
    devices: listOf(devices),
    seed,
    rounds,
    signal,
    onProgress: ({ device, case: { suite, benchmark, parameters }, done, result }) =>
      onProgress?.({ device, case: { suite, benchmark, parameters }, done, result }),
  });
}

/** The text of one report over any number of runs. A Markdown report has no charts, since they are files. */
export async function render(
  results: Results | readonly Results[],
  options: RenderOptions = {},
): Promise<string> {
  const { format, baseline, labels, template } = options;
  return (await renderReport(listOf(results), { format, baseline, labels: listOf(labels), template })).text;
}
