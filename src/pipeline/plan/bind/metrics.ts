import { constant, NEEDS, type Term, unknown } from '../../../core/expression/compiler/term.js';
import { evaluate, refuseCostly, termOf } from '../../../core/expression/evaluate.js';
import type { Measure, Scope } from '../../../core/expression/scope.js';
import { allSteps, type Step } from '../../../core/protocol/steps/index.js';
import type { CheckResult, Direction } from '../../../core/stored/measurement.js';
import { type Benchmark, type MetricSpec, RATE_UNITS } from '../../suite/model.js';
import { flatten } from '../../suite/steps/index.js';
import { labelOf } from '../steps/until.js';
import type { Binder } from './binder.js';

/** What was measured of a case. Times are in nanoseconds per run. */
export interface Measured {
  time: number;
  /** By the name of a step or a clock. */
  elapsed: Map<string, number>;
  /** Of one run, by the label of a loop with `until`. */
  turns?: Record<string, number>;
  checks?: CheckResult[];
  /** Joules per run. */
  energy?: number;
}

export interface BoundMetric {
  name: string;
  unit: string;
  better?: Direction;
  /** Set for a rate: the work of one run. Where that depends on `turns`, it is the work of a single iteration. */
  work?: number;
  /** Set for a rate whose work depends on `turns`. */
  workAt?(measured: Measured): number;
  /** Set where it has no value on a device that does not tell its energy. */
  needsEnergy?: boolean;
  valueAt(measured: Measured): number;
}

const CLOCKS = ['host', 'enqueue', 'wait'];
const LATER = unknown('float', NEEDS.contents);

/** Gives `time`, `energy`, or a measure under a name. `turns` without a name is the total of all loops. */
type Reading = (measure: Measure | 'time' | 'energy', name?: string) => Term;

function metricScope(outer: Scope, { run, checks }: Benchmark, { rate }: MetricSpec, read: Reading): Scope {
  const steps = flatten(run);
  const loops = steps.flatMap((step) => (step.kind === 'until' ? labelOf(step) : []));
  const among =
    (measure: Measure, known: (string | undefined)[]) =>
    (name: string): Term | undefined =>
      known.includes(name) ? read(measure, name) : undefined;
  const turns = among('turns', loops);
  const checkNames = checks.map(({ name }) => name);
  const others = {
    elapsed: among('elapsed', [...CLOCKS, ...steps.map(({ name }) => name)]),
    max_error: among('max_error', checkNames),
    error_norm: among('error_norm', checkNames),
  };
  const scope = outer.child({ measured: rate ? { turns } : { turns, ...others } });
  if (loops.length > 0 && !outer.lookup('turns')) scope.define('turns', read('turns'));
  if (!rate && !outer.lookup('energy')) scope.define('energy', read('energy'));
  return rate ? scope : scope.define('time', read('time'));
}

function readingOf({ time, elapsed, turns, checks, energy }: Measured, run: Step[]): Reading {
  const check = (name?: string): CheckResult | undefined =>
    checks?.find((each) => each.name === name && !each.unmeasured);
  const values: Record<Measure | 'time' | 'energy', (name?: string) => number | undefined> = {
    energy: () => energy,
    time: () => time / 1e9,
    // A step that the case does not perform takes no time.
    elapsed: (name = '') =>
      (elapsed.get(name) ?? (allSteps(run).some((step) => step.name === name) ? Number.NaN : 0)) / 1e9,
    turns: (name) =>
      Object.entries(turns ?? {}).reduce(
        (total, [label, count]) => total + ((name ?? label) === label ? count : 0),
        0,
      ),
    max_error: (name) => check(name)?.maxError,
    error_norm: (name) => check(name)?.errorNorm,
  };
  return (measure, name) => constant(values[measure](name) ?? Number.NaN);
}

/** Reports show a metric's value unscaled, so work is counted in billions, as rates are shown. */
function bindEnergy(
  binder: Binder,
  benchmark: Benchmark,
  spec: MetricSpec,
  run: Step[],
): BoundMetric | undefined {
  const common = { name: spec.name, needsEnergy: true };
  if (spec.energy === 'joules')
    return { ...common, unit: 'J', better: 'lower', valueAt: ({ energy = Number.NaN }) => energy };
  const rate = bindMetric(
    binder,
    benchmark,
    benchmark.metrics.find(({ value }) => value === spec.value) as MetricSpec,
    run,
  );
  return (
    rate && {
      ...common,
      unit: `G${rate.unit.replace('/s', '/J')}`,
      better: 'higher',
      valueAt: (measured) =>
        (rate.workAt?.(measured) ?? (rate.work as number)) / (measured.energy ?? Number.NaN) / 1e9,
    }
  );
}

export function bindMetric(
  binder: Binder,
  benchmark: Benchmark,
  spec: MetricSpec,
  run: Step[] = [],
): BoundMetric | undefined {
  if (spec.energy) return bindEnergy(binder, benchmark, spec, run);
  const { name, value } = spec;
  const scopeWith = (read: Reading): Scope => metricScope(binder.scope, benchmark, spec, read);
  const valueAt = (measured: Measured): number =>
    Number(
      binder.shared.faults.attempt(() => evaluate(value, scopeWith(readingOf(measured, run)), 'number')),
    );
  if (spec.rate) {
    const oneIteration = binder.within(scopeWith(() => constant(1)));
    const work = oneIteration.amount(value, 'the work of a run');
    if (work === undefined) return undefined;
    const varies =
      (termOf(
        value,
        scopeWith(() => LATER),
        'number',
      ).needs &
        NEEDS.contents) !==
      0;
    return {
      name,
      unit: RATE_UNITS[name as keyof typeof RATE_UNITS],
      better: 'higher',
      work,
      workAt: varies ? valueAt : undefined,
      valueAt: (measured) => (varies ? valueAt(measured) : work) / (measured.time / 1e9),
    };
  }
  const unit = spec.unit ? binder.text(spec.unit) : '';
  const better = spec.better && binder.choice(spec.better, ['higher', 'lower']);
  const sound = binder.attempt(() => {
    const term = termOf(
      value,
      scopeWith(() => LATER),
      'number',
    );
    if (term.fault) throw term.fault;
    refuseCostly(term, value);
    return true;
  });
  if (!sound || unit === undefined || (spec.better && !better)) return undefined;
  const needsEnergy = /(?<![\w.'"])energy\b/.test(value.text) && !binder.scope.lookup('energy');
  return { name, unit, better, needsEnergy, valueAt };
}
