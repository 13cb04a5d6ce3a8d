// A device's limits: measured by `suites/limits.yaml` when a case first needs them, and kept until one beats them.

import { keep, recall } from '../../core/cache/user-cache.js';
import type { DeviceLimits } from '../../core/stored/explanation.js';
import type { CaseResult, Device, MeasuredCase, Results } from '../../core/stored/results.js';
import { type RunOptions, runPlan } from '../../pipeline/execute/run.js';
import { makePlan } from '../../pipeline/plan/plan.js';
import { bestLimits } from '../../pipeline/report/lineup/limits.js';
import { TRUST, trustIn } from '../../pipeline/results/warnings.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { ARITHMETIC } from '../../pipeline/suite/model.js';
import { shippedSuite } from '../../pipeline/suite/shipped.js';
import { limitsBeaten, limitsNeeded, type Subject } from './bounds.js';

const KIND = 'limits';
/** The names of the kept limits that a command other than `explain` has seen beaten. */
const BEATEN = 'beaten-limits';
/** Two rounds, so that one disturbance does not set a limit. */
const ROUNDS = 2;
const STREAMS = ['read', 'write', 'copy'];
/** A working set counts as cached only if it is read this much faster than main memory. */
const CACHED = 1.1;

/** The benchmarks that measure a limit. That of a type of arithmetic has the type's name. */
const BENCHMARKS: Record<string, string[]> = {
  memory: [...STREAMS, 'cache'],
  transfer: ['pinned-upload', 'pinned-download'],
};

function keyOf({ name, platform, driver, computeUnits, host }: Device): string[] {
  return [name, platform, driver, String(computeUnits), ...(host ? [host.name] : [])];
}

function keptLimits(device: Device): DeviceLimits | undefined {
  return recall(KIND, keyOf(device));
}

function knownBeaten(device: Device): string[] {
  return recall<string[]>(BEATEN, keyOf(device)) ?? [];
}

type Measured = Omit<Subject, 'device'>;

function beatenBy(cases: Measured[], device: Device): string[] {
  return [...new Set(cases.flatMap((each) => limitsBeaten({ ...each, device })))];
}

function without(limits: DeviceLimits, names: string[]): DeviceLimits {
  const rest = <T extends object>(some: T): T =>
    Object.fromEntries(Object.entries(some).filter(([name]) => !names.includes(name))) as T;
  return rest({ ...limits, arithmetic: limits.arithmetic && rest(limits.arithmetic) });
}

/** Results do not record a case's transfers and commands, so only its kernels are compared with the limits. */
function asKernels(result: MeasuredCase): Measured {
  const usesMemory = result.kernels !== undefined;
  return { result, demand: { commands: 0, upload: 0, download: 0, pageable: 0, lanes: false, usesMemory } };
}

/** A limit that these results beat is left out of them, and the next `bench explain` measures it again. */
export function withKeptLimits(results: Results): Results {
  const devices = results.devices.map((device) => {
    const limits = device.limits ? undefined : keptLimits(device);
    if (!limits) return device;
    const own = results.cases.flatMap((each) =>
      each.status === 'ok' && each.device === device.id ? asKernels(each) : [],
    );
    const beaten = beatenBy(own, { ...device, limits });
    if (beaten.length > 0) keep(BEATEN, keyOf(device), [...new Set([...knownBeaten(device), ...beaten])]);
    return { ...device, limits: without(limits, beaten) };
  });
  return { ...results, devices };
}

function bestRate({ work = {}, time }: MeasuredCase): number {
  return (Object.values(work)[0] ?? 0) / (time.min / 1e9);
}

/** The limit for each size of working set is the best rate at that size or a larger one. */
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

/** The limits in `before`, updated with those that these cases of the probe have measured. */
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
  /** Told of the limits that are about to be measured, and whether that is because a case beat them. */
  onProbe?: (device: Device, names: string[], beaten: boolean) => void;
  /** Told where a probe does not reach its end, as when its machine is lost. */
  onUnfinished?: () => void;
}

/** Runs the probe for these limits, and keeps the outcome. One that cannot be measured stays as it was. */
async function measure(
  device: Device,
  names: string[],
  beaten: boolean,
  options: ProbeOptions,
): Promise<DeviceLimits | undefined> {
  const { signal, backend, timings, onProblem } = options;
  const before = device.limits;
  if (names.length === 0 || signal?.aborted) return before;
  options.onProbe?.(device, names, beaten);
  const filter = names.flatMap((name) => BENCHMARKS[name] ?? name);
  const plan = makePlan(loadSuites([shippedSuite('limits')]), { filter });
  const { cases, run } = await runPlan(plan, {
    devices: [device.id],
    rounds: ROUNDS,
    signal,
    backend,
    timings,
  });
  if (!run?.complete) {
    options.onUnfinished?.();
    return before;
  }
  const limits = beaten ? bestLimits(before, limitsFrom(cases)) : limitsFrom(cases, before);
  keep(KIND, keyOf(device), limits);
  const stillBeaten = knownBeaten(device).filter((name) => !names.includes(name));
  keep(BEATEN, keyOf(device), stillBeaten);
  for (const name of names.filter((each) => !has(limits, each))) {
    const failed = cases.find(
      (each) => each.status !== 'ok' && (BENCHMARKS[name] ?? [name]).includes(each.benchmark),
    );
    const why = failed && failed.status !== 'ok' ? `: ${failed.message.split('\n')[0]}` : '';
    onProblem?.(`the ${name} limit of ${device.name} cannot be measured${why}`);
  }
  return limits;
}

/** Measures the limits that these cases need and that are not kept, and then once more those that a case has beaten. */
export async function limitsOf(
  device: Device,
  cases: Measured[],
  options: ProbeOptions,
): Promise<DeviceLimits | undefined> {
  const kept = keptLimits(device);
  const needed = [...new Set(cases.flatMap(limitsNeeded))];
  const missing = needed.filter((name) => options.probe || !has(kept, name));
  const probed = { ...device, limits: await measure({ ...device, limits: kept }, missing, false, options) };
  const doubted = [...knownBeaten(device), ...beatenBy(cases, probed)];
  const beaten = needed.filter((name) => doubted.includes(name));
  return measure(probed, beaten, true, options);
}
