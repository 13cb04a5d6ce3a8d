// The metrics that `--energy` adds.

import { type Benchmark, type MetricSpec, RATE_UNITS } from '../suite/model.js';

const TOTAL = 'energy';
const PER_JOULE = '/J';

/** Whether one of these names is of a metric that only `--energy` gives. The suites are read only if one may be. */
export function asksForEnergy(names: string[], benchmarks: () => Benchmark[]): boolean {
  const added = [TOTAL, ...Object.keys(RATE_UNITS).map((rate) => rate + PER_JOULE)];
  return names.some(
    (name) =>
      added.includes(name) && benchmarks().some(({ metrics }) => !metrics.some((own) => own.name === name)),
  );
}

/** The joules of a run, and each kind of work for a joule. The benchmark's own metrics keep their names. */
export function withEnergyMetrics(benchmark: Benchmark): Benchmark {
  const { metrics, at } = benchmark;
  const added: MetricSpec[] = [
    { name: TOTAL, at, rate: false, energy: 'joules', value: { text: TOTAL, at } },
    ...metrics
      .filter(({ rate }) => rate)
      .map((spec): MetricSpec => ({ ...spec, name: spec.name + PER_JOULE, rate: false, energy: 'work' })),
  ];
  return {
    ...benchmark,
    metrics: [...metrics, ...added.filter(({ name }) => !metrics.some((own) => own.name === name))],
  };
}
