// A device's limits: measured by `suites/limits.yaml` when a case first needs them, and then kept.

import { keep, recall } from '../cache/user-cache.js';
import { type RunOptions, runPlan } from '../execute/run.js';
import { makePlan } from '../plan/plan.js';
import { TRUST, trustIn } from '../results/warnings.js';
import type { DeviceLimits } from '../stored/explanation.js';
import type { CaseResult, Device, MeasuredCase, Results } from '../stored/results.js';
import { loadSuites } from '../suite/load.js';
import { ARITHMETIC } from '../suite/model.js';
import { shippedSuite } from '../suite/shipped.js';

const KIND = 'limits';
/** Two rounds, so that one disturbance does not set a limit for good. */
const ROUNDS = 2;
const STREAMS = ['read', 'write', 'copy'];
/** A working set that is read less than this much faster than main memory is in no cache worth the name. */
const CACHED = 1.1;

/** The benchmarks that measure a limit. That of a type of arithmetic has the type's name. */
const BENCHMARKS: Record<string, string[]> = {
  memory: [...STREAMS, 'cache'],
  transfer: ['pinned-upload', 'pinned-download'],
};

function keyOf({ name, platform, driver, computeUnits }: Device): string[] {
  return [name, platform, driver, String(computeUnits)];
}

function keptLimits(device: Device): DeviceLimits | undefined {
  return recall(KIND, keyOf(device));
}

export function withKeptLimits(results: Results): Results {
  return {
    ...results,
    devices: results.devices.map((device) => ({ limits: keptLimits(device), ...device })),
  };
}

function bestRate({ work = {}, time }: MeasuredCase): number {
  return (Object.values(work)[0] ?? 0) / (time.min / 1e9);
}

/** A smaller working set is never held to a lower rate than a larger one. */
function memoryLevels(cases: MeasuredCase[]): DeviceLimits['memory'] {
  const streams = cases.filter(({ benchmark }) => STREAMS.includes(benchmark));
  if (streams.length === 0) return undefined;
  const main = Math.max(...streams.map(bestRate));
  const sizes = cases.filter(({ benchmark }) => benchmark === 'cache');
  const levels = sizes.map((each, at) => ({
    size: Number(each.parameters.size),
    rate: Math.max(...sizes.slice(at).map(bestRate)),
  }));
  const caches = levels.filter(({ rate }) => rate >= CACHED * main);
  return [...caches, { size: levels[caches.length]?.size ?? 2 * (caches.at(-1)?.size ?? 0), rate: main }];
}

/** `before`, with what these cases of the probe have measured. */
export function limitsFrom(results: CaseResult[], before: DeviceLimits = {}): DeviceLimits {
  const cases = results.filter(
    (each): each is MeasuredCase =>
      each.status === 'ok' && trustIn(each) === TRUST.validated && each.time.min > 0,
  );
  const named = (name: string): MeasuredCase | undefined => cases.find(({ benchmark }) => benchmark === name);
  const [upload, download] = [named('pinned-upload'), named('pinned-download')];
  const types = ARITHMETIC.flatMap((type) => named(type) ?? []).map((each) => [
    each.benchmark,
    bestRate(each),
  ]);
  return {
    memory: memoryLevels(cases) ?? before.memory,
    arithmetic: { ...before.arithmetic, ...Object.fromEntries(types) },
    transfer:
      upload && download ? { upload: bestRate(upload), download: bestRate(download) } : before.transfer,
    launch: named('launch')?.time.median ?? before.launch,
  };
}

function has(limits: DeviceLimits | undefined, name: string): boolean {
  return (limits?.arithmetic?.[name] ?? limits?.[name as keyof DeviceLimits]) !== undefined;
}

export interface ProbeOptions extends Pick<RunOptions, 'signal' | 'backend' | 'timings' | 'onProblem'> {
  /** Measures anew what is already kept. */
  probe?: boolean;
  /** Told of the limits that are about to be measured. */
  onProbe?: (device: Device, names: string[]) => void;
}

/** `needed` are keys of `DeviceLimits`, and types of arithmetic. One that cannot be measured stays absent. */
export async function limitsOf(
  device: Device,
  needed: string[],
  options: ProbeOptions,
): Promise<DeviceLimits | undefined> {
  const { signal, backend, timings, onProblem } = options;
  const kept = keptLimits(device);
  const missing = needed.filter((name) => options.probe || !has(kept, name));
  if (missing.length === 0 || signal?.aborted) return kept;
  options.onProbe?.(device, missing);
  const filter = missing.flatMap((name) => BENCHMARKS[name] ?? name);
  const plan = makePlan(loadSuites([shippedSuite('limits')]), { filter });
  const { cases } = await runPlan(plan, { devices: [device.id], rounds: ROUNDS, signal, backend, timings });
  if (signal?.aborted) return kept;
  const limits = limitsFrom(cases, kept);
  keep(KIND, keyOf(device), limits);
  for (const name of missing.filter((each) => !has(limits, each))) {
    const failed = cases.find(
      (each) => each.status !== 'ok' && (BENCHMARKS[name] ?? [name]).includes(each.benchmark),
    );
    const why = failed && failed.status !== 'ok' ? `: ${failed.message.split('\n')[0]}` : '';
    onProblem?.(`the ${name} limit of ${device.name} cannot be measured${why}`);
  }
  return limits;
}
