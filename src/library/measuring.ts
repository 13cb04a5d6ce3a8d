// The calls that measure. Each works in a child process and stores no results. A case that fails is a result like any other.

import { compareSuites as compareNow } from '../commands/compare/suites.js';
import { explainPlan } from '../commands/run/record.js';
import { parseBound } from '../commands/tune/bounds.js';
import { STRATEGIES } from '../commands/tune/strategies/index.js';
import { tunePlan } from '../commands/tune/tune.js';
import { InputError } from '../core/protocol/errors.js';
import type { CaseIdentity, CaseResult, Device, Results } from '../core/stored/results.js';
import { type RunOptions as EngineOptions, runPlan } from '../pipeline/execute/run.js';
import type { Comparison } from '../pipeline/verdicts/comparison.js';
import { DEVICE_RULES, type DeviceOptions, inSession, onDevices } from './devices.js';
import { check, checkOptions, listOf, oneOf, RULES, wholeFrom } from './options.js';
import { PLAN_RULES, type Plan, type PlanOptions, plannedIn, selectionOf } from './suites.js';

/** One round of one case has ended. */
export interface Progress {
  device: Device;
  case: CaseIdentity;
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** Set once the case is finished. */
  result?: CaseResult;
}

export interface RunOptions extends DeviceOptions {
  /** Of all random data. Default 0. */
  seed?: number;
  /** How many rounds each case is measured in. Default 5. */
  rounds?: number;
  /** Whether the suites' `program` steps may run. Without it, a suite that has one is refused. */
  allowPrograms?: boolean;
  onProgress?: (progress: Progress) => void;
}

export interface TuneOptions extends RunOptions {
  /** For each search. Default: 100 cases. */
  budget?: { cases: number } | { seconds: number };
  strategy?: 'bayesian' | 'random';
  metric?: string;
  /** Parameters for each value of which there is a search. */
  per?: readonly string[];
  /** What a winner must meet, as in `error < 1e-4`. */
  bounds?: readonly string[];
  /** The paths of results whose best cases are tried first. */
  from?: readonly string[];
}

export interface CompareSuitesOptions extends RunOptions, PlanOptions {
  /** The most to spend on a case whose verdict is not yet clear. Default 2. */
  seconds?: number;
  /** The gates of `bench compare`. Shares are as 0.05 for 5%. */
  threshold?: number;
  strict?: boolean;
  requireFaster?: number;
}

export interface SuiteComparison extends Comparison {
  /** Whether both sides were measured to their end, and no gate fails. `notes` says why one does. */
  passed: boolean;
  results: { base: Results; new: Results };
}

const RUN_RULES = {
  ...DEVICE_RULES,
  seed: wholeFrom(0),
  rounds: wholeFrom(1),
  allowPrograms: RULES.flag,
  onProgress: RULES.callback,
};

function engineOptions({
  on,
  devices,
  seed,
  rounds,
  allowPrograms,
  signal,
  onProgress,
}: RunOptions): EngineOptions & { on: string[] } {
  return {
    on: listOf(on),
    devices: listOf(devices),
    seed,
    rounds,
    allowPrograms,
    signal,
    onProgress: ({ device, case: { suite, benchmark, parameters }, done, result }) =>
      onProgress?.({ device: structuredClone(device), case: { suite, benchmark, parameters }, done, result }),
  };
}

/** Rejects with a `NoDeviceError`, or with an `InputError` for a fault that shows only on a device. */
export async function run(chosen: Plan, options: RunOptions = {}): Promise<Results> {
  const [given, plan] = [checkOptions(options, RUN_RULES), plannedIn(chosen, 'run')];
  return onDevices(given, (backend) => runPlan(plan, { ...engineOptions(given), backend }));
}

/** As `run`, and each case that is ok has an `explain`. */
export async function explain(chosen: Plan, options: RunOptions = {}): Promise<Results> {
  const [given, plan] = [checkOptions(options, RUN_RULES), plannedIn(chosen, 'explain')];
  return onDevices(given, (backend) => explainPlan(plan, { ...engineOptions(given), backend }));
}

/** Searches each benchmark. The results have the trials as their cases, and the winners in `searches`. */
export async function tune(chosen: Plan, options: TuneOptions = {}): Promise<Results> {
  const rules = {
    budget: RULES.budget,
    strategy: oneOf(Object.keys(STRATEGIES)),
    metric: RULES.text,
    per: RULES.texts,
    bounds: RULES.texts,
    from: RULES.texts,
  };
  const [given, plan] = [checkOptions(options, { ...RUN_RULES, ...rules }), plannedIn(chosen, 'tune')];
  const { budget, strategy, metric, per, bounds, from } = given;
  const bound = listOf(bounds).map((text) => {
    const parsed = parseBound(text);
    if (parsed) return parsed;
    throw new InputError(`\`${text}\` is not a bound such as \`error < 1e-4\``);
  });
  const settings = {
    strategy,
    metric,
    bound,
    per: listOf(per),
    from: listOf(from),
    budget: budget && 'seconds' in budget ? { time: 1e9 * budget.seconds } : budget,
  };
  return (await onDevices(given, (backend) => tunePlan(plan, settings, { ...engineOptions(given), backend })))
    .results;
}

/** Times the suite at a path against another, or against itself at a git revision, interleaved. */
export async function compareSuites(
  base: string | { against: string },
  suite: string,
  options: CompareSuitesOptions = {},
): Promise<SuiteComparison> {
  check('base', base, RULES.base);
  check('suite', suite, RULES.text);
  const gates = { threshold: RULES.share, strict: RULES.flag, requireFaster: RULES.saving };
  const given = checkOptions(options, { ...RUN_RULES, ...PLAN_RULES, ...gates, seconds: RULES.seconds });
  const { seconds, threshold, strict, requireFaster } = given;
  const against = typeof base !== 'string';
  const judged = await inSession(given, (backend) =>
    compareNow(against ? base.against : base, suite, {
      ...engineOptions(given),
      ...selectionOf(given),
      backend,
      against,
      threshold,
      strict,
      requireFaster,
      time: seconds && 1e9 * seconds,
    }),
  );
  const passed = judged.complete && (judged.gate ?? 'passed') === 'passed';
  return { ...judged.comparison, passed, results: { base: judged.base, new: judged.next } };
}
