import { constant, NEEDS, type Term, unknown } from '../../expression/compiler/term.js';
import { evaluate, refuseCostly, termOf } from '../../expression/evaluate.js';
import type { Scope } from '../../expression/scope.js';
import type { Direction } from '../../stored/measurement.js';
import { type Benchmark, type MetricSpec, RATE_UNITS } from '../../suite/model.js';
import { flatten } from '../../suite/steps/index.js';
import type { Binder } from './binder.js';

/** A case's times, in nanoseconds per run. */
export interface Times {
  time: number;
  /** By the name of a step or a clock. */
  elapsed: Map<string, number>;
}

export interface BoundMetric {
  name: string;
  unit: string;
  better?: Direction;
  /** Set for a rate: the work of one run. */
  work?: number;
  valueAt(times: Times): number;
}

const CLOCKS = ['host', 'enqueue', 'wait'];

function timedScope(scope: Scope, benchmark: Benchmark, time: Term, elapsed: (name: string) => Term): Scope {
  const known = (name: string): boolean =>
    CLOCKS.includes(name) || flatten(benchmark.run).some((step) => step.name === name);
  return scope.child({ elapsed: (name) => (known(name) ? elapsed(name) : undefined) }).define('time', time);
}

export function bindMetric(binder: Binder, benchmark: Benchmark, spec: MetricSpec): BoundMetric | undefined {
  const { name, value } = spec;
  if (spec.rate) {
    const work = binder.amount(value, 'the work of a run');
    const unit = RATE_UNITS[name as keyof typeof RATE_UNITS];
    return work === undefined
      ? undefined
      : { name, unit, better: 'higher', work, valueAt: ({ time }) => work / (time / 1e9) };
  }
  const unit = spec.unit ? binder.text(spec.unit) : '';
  const better = spec.better && binder.choice(spec.better, ['higher', 'lower']);
  const later = unknown('float', NEEDS.contents);
  const sound = binder.attempt(() => {
    const term = termOf(
      value,
      timedScope(binder.scope, benchmark, later, () => later),
      'number',
    );
    if (term.fault) throw term.fault;
    refuseCostly(term, value);
    return true;
  });
  if (!sound || unit === undefined || (spec.better && !better)) return undefined;
  const valueAt = ({ time, elapsed }: Times): number => {
    // A step that the case does not perform takes no time.
    const scope = timedScope(binder.scope, benchmark, constant(time / 1e9), (step) =>
      constant((elapsed.get(step) ?? 0) / 1e9),
    );
    return Number(binder.shared.faults.attempt(() => evaluate(value, scope, 'number')));
  };
  return { name, unit, better, valueAt };
}
