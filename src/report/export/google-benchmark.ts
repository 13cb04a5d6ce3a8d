import { timeOf } from '../../compare/rounds.js';
import type { MeasuredCase } from '../../stored/results.js';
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

/** Each sample is a repetition, so that Google Benchmark's compare.py can run its U test on them. */
export function exportGoogleBenchmark(lineup: Lineup): string {
  const rows = entriesOf(lineup).flatMap((entry, family) => {
    const { result } = entry;
    if (result.status !== 'ok') return [];
    const name = exportName(entry, lineup);
    const samples = result.samples[result.timer];
    const times = samples.length > 0 ? samples : [timeOf(result)];
    const label = marksOf(result).join(' ') || undefined;
    return times.map((time, index) =>
      JSON.stringify({
        name,
        family_index: family,
        per_family_instance_index: 0,
        run_name: name,
        run_type: 'iteration',
        repetitions: times.length,
        repetition_index: index,
        threads: 1,
        iterations: result.batch,
        real_time: time,
        cpu_time: result.samples.host[index] ?? time,
        time_unit: 'ns',
        ...countersOf(result, time),
        speedup: result.speedup?.value,
        speedup_low: result.speedup?.interval?.low,
        speedup_high: result.speedup?.interval?.high,
        label,
      }),
    );
  });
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
