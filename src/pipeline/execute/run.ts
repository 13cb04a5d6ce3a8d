import { InputError } from '../../core/protocol/errors.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, Results } from '../../core/stored/results.js';
import { machineName } from '../devices/machine.js';
import { type Case, identityOf } from '../plan/case.js';
import { shardOf } from '../plan/matrix/shard.js';
import { listCases, type Plan } from '../plan/plan.js';
import { groupBy } from '../results/group-by.js';
import { Forecast } from './forecast.js';
import { withDisagreements } from './references.js';
import { MAX_STORED_SAMPLES, preparing, Runner, type RunnerOptions } from './runner.js';
import type { RoundProgress, Scheduler } from './scheduler.js';

export interface RunProgress extends RoundProgress {
  /** The share of the whole run that is done, from 0 to 1. */
  done: number;
  /** The same for the devices of this device's machine. */
  doneThere: number;
  /** How many cases there are on each device. */
  cases: number;
  /** The estimated time to go on that machine, in nanoseconds. */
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

/** Runs every case of a plan, on each device. An abort gives the results so far. */
export async function runPlan(plan: Plan, options: RunOptions = {}): Promise<Results> {
  const all = listCases(plan);
  const finished = new Map<string, number>();
  const forecasts = new Map<string, Forecast>();
  const onProgress = (progress: RoundProgress): void => {
    const { device, round, rounds, result } = progress;
    finished.set(device.id, (finished.get(device.id) ?? 0) + (result ? rounds - round + 1 : 1) / rounds);
    const shares = runner.shares(device, ({ id }) => (finished.get(id) ?? 0) / cases.length);
    const left = forecasts.get(machineName(device))?.after(progress, performance.now() * 1e6);
    options.onProgress?.({ ...progress, ...shares, left, cases: cases.length });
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
  for (const own of groupBy(devices, ({ facts }) => machineName(facts))) {
    let [fresh, repeats] = [0, 0];
    for (const { facts } of own) {
      const before = runner.log.progress(facts.id, record.rounds);
      finished.set(facts.id, before.finished);
      fresh += cases.length - before.begun;
      repeats += (before.begun - before.finished) * record.rounds;
    }
    forecasts.set(machineName(own[0].facts), new Forecast(fresh, repeats));
  }
  return runner.results(
    (await runner.onEachDevice(all.length, (scheduler) => sweep(cases, scheduler, record.rounds))).flat(),
  );
}
