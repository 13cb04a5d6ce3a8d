import { InputError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, Results } from '../../core/stored/results.js';
import { type Case, identityOf } from '../plan/case.js';
import { shardOf } from '../plan/matrix/shard.js';
import { listCases, type Plan } from '../plan/plan.js';
import { Forecast } from './forecast.js';
import { withDisagreements } from './references.js';
import { MAX_STORED_SAMPLES, preparing, Runner, type RunnerOptions } from './runner.js';
import type { RoundProgress, Scheduler } from './scheduler.js';

export interface RunProgress extends RoundProgress {
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** How many cases there are on each device. */
  cases: number;
  /** The estimated time to go, in nanoseconds. */
  left?: number;
}

export interface RunOptions extends Omit<RunnerOptions, 'onProgress'> {
  onProgress?: (progress: RunProgress) => void;
}

/** The fewest samples that the cases take. The plan knows it, unless a benchmark depends on the device. */
function leastSamples(plan: Plan, cases: Case[], device: DeviceFacts): number {
  if (plan.open.size === 0) return plan.leastSamples;
  return cases.reduce((total, each) => {
    const { bound, skipped } = plan.bindings.outline(each, device);
    return total + (bound && !skipped ? bound.settings.iterations.min : 0);
  }, 0);
}

async function sweep(cases: Case[], scheduler: Scheduler, rounds: number): Promise<CaseResult[]> {
  const results = await scheduler.measure(cases, { rounds });
  const referenced = cases.filter(({ benchmark }) => benchmark.reference.length > 0);
  const byKey = new Map(referenced.map((each) => [caseKey(identityOf(each)), each]));
  const measured = results.flatMap((result): [Case, CaseResult][] => {
    const each = byKey.get(caseKey(result));
    return each ? [[each, result]] : [];
  });
  const marked = await withDisagreements(measured, scheduler);
  return results.map((result) => marked.get(result) ?? result);
}

/** Runs every case of a plan, on one device after another. An abort gives the results so far. */
export async function runPlan(plan: Plan, options: RunOptions = {}): Promise<Results> {
  const all = listCases(plan);
  let finished = 0;
  const onProgress = (progress: RoundProgress): void => {
    const { round, rounds, result } = progress;
    finished += (result ? rounds - round + 1 : 1) / rounds;
    const done = Math.min(1, finished / (cases.length * devices.length));
    const left = forecast.after(progress, performance.now() * 1e6);
    options.onProgress?.({ ...progress, done, left, cases: cases.length });
  };
  const runner = await Runner.prepare(plan, { command: 'run' }, { ...options, onProgress });
  const { devices, record } = runner;
  const cases = record.shard ? shardOf(all, record.shard) : all;

  // Even a shard counts all the run's cases against the limit, since shards are merged into one file.
  const least = await preparing(options, () =>
    devices.reduce((total, { facts }) => total + leastSamples(plan, all, facts), 0),
  );
  if (least > MAX_STORED_SAMPLES) {
    throw new InputError(
      `the run would store ${least} samples, and the limit is ${MAX_STORED_SAMPLES}\n  hint: lower \`iterations\`, use \`batch\`, or run the suite in parts with --filter or --set`,
    );
  }
  runner.begin(cases);
  finished = runner.log.progress(record.rounds);
  const { begun } = runner.log;
  const forecast = new Forecast(cases.length * devices.length - begun, (begun - finished) * record.rounds);
  return runner.results(
    (await runner.onEachDevice(all.length, (scheduler) => sweep(cases, scheduler, record.rounds))).flat(),
  );
}
