// The library. What it exports is kept for ever, so it exports little, and no type of the engine's own.

import { judge } from './commands/compare/judge.js';
import { withHosts } from './commands/hosts/backend.js';
import { InputError } from './core/protocol/errors.js';
import type { CaseIdentity, CaseResult, Device, Results } from './core/stored/results.js';
import { check, checkOptions, RULES, wholeFrom } from './options.js';
import { runPlan } from './pipeline/execute/run.js';
import { identityOf } from './pipeline/plan/case.js';
import { makePlan, type Plan as Planned } from './pipeline/plan/plan.js';
import type { Format } from './pipeline/report/formats.js';
import { render as renderReport } from './pipeline/report/render.js';
import { readResults as readFile } from './pipeline/results/read.js';
import { type Loaded, loadSuites } from './pipeline/suite/load.js';
import type { CompareOptions, Comparison } from './pipeline/verdicts/comparison.js';

export { InputError, NoDeviceError } from './core/protocol/errors.js';
export type {
  CaseIdentity,
  CaseResult,
  Device,
  FailedCase,
  MeasuredCase,
  Results,
} from './core/stored/results.js';
export type { CaseComparison, CompareOptions, Comparison, Verdict } from './pipeline/verdicts/comparison.js';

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
  /** Hosts as ssh knows them, and `local` for this machine. If one is lost, `run.complete` is false. Default: `local`. */
  on?: readonly string[];
  /** Each is `gpu`, `cpu`, an id, or part of a device's or platform's name. Default: all devices. */
  devices?: readonly string[];
  /** Of all random data. Default 0. */
  seed?: number;
  /** How many rounds each case is measured in. Default 5. */
  rounds?: number;
  /** Whether the suites' `program` steps may run. Without it, a suite that has one is refused. */
  allowPrograms?: boolean;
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
  check('paths', paths, RULES.texts);
  const inner = loadSuites(listOf(paths));
  const suites = { paths: [...inner.paths] };
  loaded.set(suites, inner);
  return suites;
}

/** Chooses cases, without a device. Throws an `InputError` with every fault, each at its file and line. */
export function plan(suites: Suites, options: PlanOptions = {}): Plan {
  const { set = {}, filter } = checkOptions(options, { set: RULES.settings, filter: RULES.texts });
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
  const { on, devices, seed, rounds, allowPrograms, signal, onProgress } = checkOptions(options, {
    on: RULES.texts,
    devices: RULES.texts,
    seed: wholeFrom(0),
    rounds: wholeFrom(1),
    allowPrograms: RULES.flag,
    signal: RULES.signal,
    onProgress: RULES.callback,
  });
  const inner = planned.get(chosen) ?? refuse('`run` takes what `plan` returns');
  return withHosts({ on: listOf(on), signal }, (backend) =>
    runPlan(inner, {
      ...{ devices: listOf(devices), seed, rounds, allowPrograms, signal, backend },
      onProgress: ({ device, case: { suite, benchmark, parameters }, done, result }) =>
        onProgress?.({ device, case: { suite, benchmark, parameters }, done, result }),
    }),
  );
}

/** Reads a results file, or the one in a folder. Throws an `InputError` for one that is missing or damaged. */
export function readResults(path: string): Results {
  check('path', path, RULES.text);
  return readFile(path);
}

/**
 * Gives a verdict on each case that `base` and `next` both have.
 * Throws an `InputError` where their devices cannot be paired.
 */
export function compare(base: Results, next: Results, options: CompareOptions = {}): Comparison {
  check('base', base, RULES.results);
  check('next', next, RULES.results);
  return judge({ base, next }, checkOptions(options, { pairs: RULES.pairs, threshold: RULES.share }))
    .comparison;
}

/** The text of one report over any number of runs. A Markdown report has no charts, since they are files. */
export async function render(
  results: Results | readonly Results[],
  options: RenderOptions = {},
): Promise<string> {
  check('results', results, RULES.manyResults);
  const { format, baseline, labels, template } = checkOptions(options, {
    format: RULES.text,
    baseline: RULES.text,
    labels: [
      'a list of strings',
      (value) => listOf(value).every((label) => typeof (label ?? '') === 'string'),
    ],
    template: RULES.text,
  });
  return (await renderReport(listOf(results), { format, baseline, labels: listOf(labels), template })).text;
}
