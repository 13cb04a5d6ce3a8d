// From a case's rounds to its figures.

import { confidenceInterval, relativeMargin } from '../../core/stats/interval.js';
import { countOutliers, median, STATISTICS, summarize } from '../../core/stats/summary.js';
import type { CaseFacts } from '../../core/stored/facts.js';
import type { CoreUse, Round, Validation } from '../../core/stored/journal.js';
import type {
  CacheState,
  CheckResult,
  Direction,
  Samples,
  Statistic,
  Timer,
} from '../../core/stored/measurement.js';
import type {
  CaseRecord,
  Device,
  Interval,
  MeasuredCase,
  Metric,
  Warning,
} from '../../core/stored/results.js';
import { clockFault } from './clock.js';
import { sensorsOver } from './sensors.js';
import { leftoversWarning, warningsFor } from './warnings.js';

/** What a metric is computed from. */
interface Readings {
  time: number;
  elapsed: Map<string, number>;
  turns?: Record<string, number>;
  checks: CheckResult[];
  energy?: number;
}

interface MetricRule {
  name: string;
  unit: string;
  better?: Direction;
  work?: number;
  needsEnergy?: boolean;
  workAt?(readings: Readings): number;
  valueAt(readings: Readings): number;
}

export interface Measurement {
  record: CaseRecord;
  device: Device;
  settings: {
    timer: Timer;
    statistic: Statistic;
    batch: number;
    cache: CacheState;
    iterations: { min: number; max: number; precision: number };
    expect: string[];
    arithmetic?: string;
  };
  metrics: MetricRule[];
  /** Those that planning gave. */
  warnings?: Warning[];
  validation: Validation;
  rounds: Round[];
  facts?: CaseFacts;
  /** How many rounds there were to be. */
  planned: number;
}

function whyStopped(
  { rounds, planned, settings: { iterations } }: Measurement,
  margin: number,
): MeasuredCase['stopped'] {
  const reasons = rounds.map(({ stopped }) => stopped);
  if (rounds.length < planned || reasons.includes('early')) return 'early';
  if (iterations.min === iterations.max) return 'count';
  if (margin <= iterations.precision) return 'precision';
  return (['time', 'max'] as const).find((reason) => reasons.includes(reason)) ?? 'rounds';
}

function stepTimes(rounds: Round[], statistic: Statistic): [string, number][] {
  const names = rounds[0]?.steps.map(([name]) => name) ?? [];
  return names.map((name) => [
    name,
    STATISTICS[statistic](rounds.flatMap(({ steps }) => new Map(steps).get(name) ?? [])),
  ]);
}

function coreUseOver(rounds: Round[]): CoreUse | undefined {
  const uses = rounds.flatMap(({ cores }) => cores ?? []);
  if (uses.length === 0) return undefined;
  return { ran: median(uses.map(({ ran }) => ran)), waited: median(uses.map(({ waited }) => waited)) };
}

function metricOf({ unit, better, valueAt }: MetricRule, readings: Readings, interval?: Interval): Metric {
  const value = valueAt(readings);
  const ends = interval
    ? [interval.low, interval.high].map((end) => valueAt({ ...readings, time: end }))
    : [];
  // A metric that does not move with the time has an uncertainty of its own, which is not known.
  const known = ends.every(Number.isFinite) && ends[0] !== ends[1];
  return {
    value,
    unit,
    better,
    interval: known ? { low: Math.min(...ends), high: Math.max(...ends) } : undefined,
  };
}

export function figuresOf(measurement: Measurement): MeasuredCase {
  const { record, device, settings, validation, rounds, planned } = measurement;
  const { statistic, batch, cache } = settings;
  const joined = (clock: keyof Samples): number[] => rounds.flatMap(({ samples }) => samples[clock]);
  const samples = { device: joined('device'), host: joined('host'), enqueue: joined('enqueue') };
  const { leftovers, doubts: unproven = [], remarks = [] } = validation;
  const warnings = [
    ...(measurement.warnings ?? []),
    ...unproven,
    ...remarks,
    ...(leftovers ? [leftoversWarning(leftovers, batch)] : []),
  ];

  const byEvents = settings.timer === 'device' && !device.clockFault;
  const ownFault = byEvents ? clockFault(samples, statistic, device.launchFloor) : undefined;
  const fault = settings.timer === 'device' ? (device.clockFault ?? ownFault) : undefined;
  if (fault)
    warnings.push({
      code: 'clock',
      message: `${fault}, so the host's clock is used, launch cost and all`,
      remedy: 'update the driver, or set `timer: host`',
    });
  const timer = fault ? 'host' : settings.timer;
  const byRound = rounds.map((round) => round.samples[timer]);
  const interval = confidenceInterval(byRound, statistic);
  const time = { ...summarize(samples[timer]), interval };

  const steps = stepTimes(rounds, statistic);
  const waits = samples.host.map((host, at) => host - (samples.enqueue[at] as number));
  const clocks = Object.entries({ host: samples.host, enqueue: samples.enqueue, wait: waits });
  const elapsed = new Map([
    ...clocks.map(([name, values]): [string, number] => [name, STATISTICS[statistic](values)]),
    ...steps.map(([name, value]): [string, number] => [name, ownFault ? Number.NaN : value]),
  ]);
  const readings = {
    time: time[statistic],
    elapsed,
    turns: measurement.facts?.turns,
    checks: validation.checks,
    energy: measurement.facts?.energy?.joules,
  };
  const metrics = measurement.metrics.flatMap((rule): [string, Metric][] => {
    if (rule.needsEnergy && readings.energy === undefined) return [];
    const metric = metricOf(rule, readings, interval);
    if (Number.isFinite(metric.value)) return [[rule.name, metric]];
    warnings.push({
      code: 'metric',
      message: `\`${rule.name}\` is left out, since it is not a finite number`,
      remedy: validation.checks.some(({ name, unmeasured }) => name && unmeasured)
        ? 'a check has an error to measure only if it has `==`, or is written as `abs(a - b) < limit`'
        : 'look for a division by a time of zero',
    });
    return [];
  });

  const stopped = whyStopped(measurement, interval ? relativeMargin(time[statistic], interval) : Infinity);
  if (stopped === 'early') {
    const message =
      rounds.length < planned
        ? `only ${rounds.length} of ${planned} rounds were measured`
        : 'the search gave the case up after a few samples';
    warnings.push({
      code: 'incomplete',
      message,
      remedy: rounds.length < planned ? 'finish the run with --resume' : 'measure it with `bench run`',
    });
  }
  const coreUse = coreUseOver(rounds);
  const result: Omit<MeasuredCase, 'warnings'> = {
    ...record,
    status: 'ok',
    validated: validation.checks.length > 0 && unproven.length === 0 && !(leftovers && batch > 1),
    checks: validation.checks,
    timer,
    statistic,
    batch,
    cache,
    samples,
    rounds: byRound.map(({ length }) => length),
    time,
    metrics: Object.fromEntries(metrics),
    work: Object.fromEntries(
      measurement.metrics.flatMap(({ name, work, workAt }) =>
        work === undefined ? [] : [[name, workAt?.(readings) ?? work]],
      ),
    ),
    steps: steps.length > 0 && !ownFault ? Object.fromEntries(steps) : undefined,
    stopped,
    outliers: countOutliers(samples[timer], time),
    sensors: sensorsOver(rounds, settings.batch),
    arithmetic: settings.arithmetic,
    ...measurement.facts,
    cores: coreUse && Number(coreUse.ran.toFixed(1)),
  };
  const { footprint, buildWarnings } = validation;
  const doubts = warningsFor({ result, rounds: byRound, footprint, buildWarnings, device, coreUse });
  return {
    ...result,
    warnings: [...warnings, ...doubts.filter(({ code }) => !settings.expect.includes(code))],
  };
}
