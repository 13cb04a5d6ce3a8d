import { mean, sampleStandardDeviation } from 'simple-statistics';
import { median, STATISTICS } from '../../../core/stats/summary.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { timeOf } from '../../results/rounds.js';
import { marksOf } from '../lineup/doubts.js';
import type { Lineup } from '../lineup/lineup.js';
import { entriesOf, exportName } from './names.js';

const COUNTERS = {
  bytes: 'bytes_per_second',
  items: 'items_per_second',
  flops: 'flops_per_second',
  ops: 'ops_per_second',
};

function countersOf(result: MeasuredCase, time: number): Record<string, number> {
  const counters = Object.entries(COUNTERS).flatMap(([name, counter]) => {
    const rate = result.metrics[name];
    return rate && time > 0 ? [[counter, (rate.value * timeOf(result)) / time]] : [];
  });
  return Object.fromEntries(counters);
}

/**
 * compare.py's overall mean weighs a case by its repetitions, so their number must not follow that of the samples,
 * which differs from run to run. This is the fewest samples of a case by default, and enough for the U test.
 */
const REPETITIONS = 10;

const AGGREGATES = { mean, median, stddev: sampleStandardDeviation };

/** Neighbouring samples, in `count` parts that are as equal as can be. */
function partsOf(samples: number[], count: number): number[][] {
  const edge = (part: number): number => Math.round((part * samples.length) / count);
  return Array.from({ length: count }, (_, part) => samples.slice(edge(part), edge(part + 1)));
}

function rowsOf(result: MeasuredCase, name: string, family: number): object[] {
  const { samples, timer, speedup } = result;
  const real = samples[timer].length > 0 ? samples[timer] : [timeOf(result)];
  const cpu = samples.host.length === real.length ? samples.host : real;
  const repetitions = Math.min(REPETITIONS, real.length);
  const shared = {
    name,
    family_index: family,
    per_family_instance_index: 0,
    run_name: name,
    repetitions,
    threads: 1,
    time_unit: 'ns',
    label: marksOf(result).join(' ') || undefined,
  };
  const figuresAt = (time: number): object => ({
    ...countersOf(result, time),
    speedup: speedup?.value,
    speedup_low: speedup?.interval?.low,
    speedup_high: speedup?.interval?.high,
  });
  const [statistic, cpuParts] = [STATISTICS[result.statistic], partsOf(cpu, repetitions)];
  const iterations = partsOf(real, repetitions).map((part, index) => ({
    ...shared,
    run_type: 'iteration',
    repetition_index: index,
    iterations: part.length * result.batch,
    real_time: statistic(part),
    cpu_time: statistic(cpuParts[index] as number[]),
    ...figuresAt(statistic(part)),
  }));
  const aggregates = Object.entries(AGGREGATES)
    .filter(([aggregate]) => aggregate !== 'stddev' || real.length > 1)
    .map(([aggregate, of]) => ({
      ...shared,
      name: `${name}_${aggregate}`,
      run_type: 'aggregate',
      aggregate_name: aggregate,
      aggregate_unit: 'time',
      iterations: real.length,
      real_time: of(real),
      cpu_time: of(cpu),
      ...(aggregate !== 'stddev' && figuresAt(of(real))),
    }));
  return [...iterations, ...aggregates];
}

export function exportGoogleBenchmark(lineup: Lineup): string {
  const rows = entriesOf(lineup)
    .flatMap((entry, family) =>
      entry.result.status === 'ok' ? rowsOf(entry.result, exportName(entry, lineup), family) : [],
    )
    .map((row) => JSON.stringify(row));
  const run = lineup.files[0]?.run;
  const context = {
    date: run?.started,
    host_name: run?.host.name,
    executable: 'opencl-bench',
    devices: lineup.columns.map(({ device }) => device.name).join(', '),
    json_schema_version: 1,
  };
  return `{"context": ${JSON.stringify(context)},\n"benchmarks": [\n${rows.join(',\n')}\n]}\n`;
}
