// From a benchmark and its parameters' values to a job.

import { constant, kindOf, NEEDS, type Term, unknown } from '../../../core/expression/compiler/term.js';
import { resultOf, termOf } from '../../../core/expression/evaluate.js';
import { type Environment, Scope } from '../../../core/expression/scope.js';
import { parse } from '../../../core/expression/syntax/parse.js';
import type { Value } from '../../../core/protocol/expression.js';
import { type Job, refuseBlindCheck } from '../../../core/protocol/job.js';
import { sharingOf } from '../../../core/protocol/views.js';
import type { DeviceFacts } from '../../../core/stored/device.js';
import type { Warning } from '../../../core/stored/results.js';
import { Faults } from '../../suite/faults.js';
import { type Files, hashOf } from '../../suite/files.js';
import { ARITHMETIC, type Benchmark } from '../../suite/model.js';
import type { Case } from '../case.js';
import type { StepContext } from '../steps/context.js';
import { bindSteps } from '../steps/index.js';
import { likelyArithmetic } from './arithmetic.js';
import { allKnown, Binder, type BindingState } from './binder.js';
import { bindBuffer } from './buffers.js';
import { bindCheck } from './checks.js';
import { type BoundMetric, bindMetric } from './metrics.js';
import type { BoundProgram } from './program.js';
import { checkRun } from './run-rules.js';
import { bindSettings, type Settings } from './settings.js';
import { StructTable } from './structs.js';
import { explainer } from './undefined-names.js';
import type { BufferPlans } from './views.js';

/** A case that is ready to run on a device. */
export interface BoundCase {
  job: Job;
  settings: Settings;
  metrics: BoundMetric[];
  warnings?: Warning[];
  /** Those of `run`. */
  programs: BoundProgram[];
  /** Of these programs. */
  sourceHash?: string;
  options?: string;
}

export interface BindingResult {
  faults: Faults;
  /** Why the case cannot run: the condition of `requires` that it fails. */
  skipped?: string;
  /** Absent where the case is faulty, or needs a device that was not given. */
  bound?: BoundCase;
  /** Whether any of it depends on the device. */
  open: boolean;
  /** How many steps were unrolled. */
  steps?: number;
  /** Set where some iterations of a loop stand in for others. Such a binding shows faults, but must not be run. */
  skimmed?: boolean;
}

/** The kind that all of a parameter's values have, if they have one. */
export function commonKind(values: Value[]): Term['kind'] | undefined {
  const kinds = new Set(values.map(kindOf));
  if (kinds.has('float')) kinds.delete('int');
  return kinds.size === 1 ? [...kinds][0] : undefined;
}

function bindLets(binder: Binder, { lets }: Benchmark): [string, Value][] {
  return lets.flatMap((entry): [string, Value][] => {
    const term = binder.attempt(() => {
      const compiled = termOf(entry.value, binder.scope, 'value');
      const value = resultOf(compiled, entry.value);
      if (value !== undefined) return constant(value);
      binder.shared.open = true;
      return { ...unknown(compiled.kind, compiled.needs), choices: compiled.choices };
    });
    binder.define(entry, term);
    return term?.constant === undefined ? [] : [[entry.name, term.constant]];
  });
}

function bindBody(binder: Binder, benchmark: Benchmark, constants: [string, Value][]): BoundCase | undefined {
  const { faults } = binder.shared;
  const table = binder.scope.environment.structs;
  const structs = table && allKnown(table.names.map((name) => binder.attempt(() => table.get(name))));
  const plans: BufferPlans = new Map();
  for (const spec of benchmark.buffers) plans.set(spec.name, bindBuffer(binder, spec, plans));
  const context: StepContext = {
    binder,
    benchmark,
    plans,
    programs: new Map(),
    indices: [],
    base: { at: benchmark.at },
    bindSteps,
  };
  const run = bindSteps(benchmark.run, context);
  const programs = [...context.programs.values()];
  const [setup, reference, after] = [benchmark.setup, benchmark.reference, benchmark.after].map((specs) =>
    bindSteps(specs, context),
  );
  const eachCheck = benchmark.checks.map((spec) => bindCheck(binder, spec));
  const settings = bindSettings(binder, benchmark);
  const arithmetic = benchmark.arithmetic && binder.choice(benchmark.arithmetic, ARITHMETIC);
  const metrics = allKnown(benchmark.metrics.map((spec) => bindMetric(binder, benchmark, spec, run)));

  if (run && settings) checkRun(benchmark, run, settings, plans, faults);
  // What a kernel reaches through views is left to the worker, which knows all its arguments.
  for (const check of benchmark.buffers.some(({ view }) => view) ? [] : eachCheck)
    if (check && run?.length && after) faults.attempt(() => refuseBlindCheck(check, { run, after }));
  const [buffers, checks] = [allKnown([...plans.values()]), allKnown(eachCheck)];
  if (
    (table && !structs) ||
    !buffers ||
    !setup ||
    !reference ||
    !run ||
    !after ||
    !checks ||
    !settings ||
    (benchmark.arithmetic && !arithmetic) ||
    !metrics ||
    faults.count > 0
  )
    return undefined;
  const { timer, batch, cache, warmup } = settings;
  const work = Object.fromEntries(
    metrics.flatMap(({ name, work }) => (work === undefined ? [] : [[name, work]])),
  );
  if ('flops' in work || 'ops' in work)
    settings.arithmetic = arithmetic ?? likelyArithmetic(work, run, buffers);
  const job: Job = {
    work,
    energy: metrics.some(({ needsEnergy }) => needsEnergy) || undefined,
    constants,
    structs,
    buffers,
    setup,
    reference,
    run,
    after,
    checks,
    timer,
    batch,
    cache,
    warmup,
  };
  faults.attempt(() => sharingOf(job));
  if (faults.count > 0) return undefined;
  return {
    job,
    settings,
    metrics,
    warnings: binder.shared.warnings,
    programs,
    sourceHash: programs.length > 0 ? hashOf(...programs.map(({ hash }) => hash)) : undefined,
    options:
      programs.length > 0 ? [...new Set(programs.map(({ options }) => options))].join('; ') : undefined,
  };
}

/** A binder whose scope has the benchmark's structs, and no names yet. */
export function binderFor(benchmark: Benchmark, shared: BindingState, environment: Environment = {}): Binder {
  const structs = benchmark.structs.length > 0 ? new StructTable(benchmark.structs, () => binder) : undefined;
  const binder: Binder = new Binder(
    new Scope({ ...environment, structs, explain: explainer(benchmark) }),
    shared,
  );
  return binder;
}

/** Finds the faults of a benchmark that do not depend on its parameters' values. */
export function checkBenchmark(benchmark: Benchmark, files: Files): Faults {
  const faults = new Faults();
  const binder = binderFor(benchmark, {
    files,
    faults,
    allBranches: true,
    open: false,
    steps: 0,
  });
  for (const { names, rows } of benchmark.axes) {
    for (const [column, named] of names.entries()) {
      const kind = commonKind(rows.map((row) => row[column] as Value));
      binder.define(named, kind && unknown(kind, NEEDS.case));
    }
  }
  for (const { body } of benchmark.functions.values()) faults.attempt(() => parse(body));
  bindLets(binder, benchmark);
  for (const condition of benchmark.where) binder.condition(condition, true);
  for (const { condition, reason } of benchmark.requires) {
    binder.condition(condition, true);
    if (reason) binder.text(reason);
  }
  bindBody(binder, benchmark, []);
  return faults;
}

/** With `skim`, only the first and the last iterations of a long loop are worked out. */
export function bindCase(
  { benchmark, values }: Case,
  files: Files,
  device?: DeviceFacts,
  skim = false,
): BindingResult {
  const shared: BindingState = {
    files,
    faults: new Faults(),
    allBranches: false,
    open: false,
    steps: 0,
    skim,
  };
  const binder = binderFor(benchmark, shared, { device });
  binder.scope.defineValues(values);
  const constants = [...values, ...bindLets(binder, benchmark)];
  for (const { condition, reason } of benchmark.requires) {
    const before = shared.faults.count;
    // What a `let` cannot work out in a case that is skipped anyway is no fault.
    if (binder.condition(condition, true) === false) {
      const skipped = (reason && binder.text(reason)?.trim()) || `requires ${condition.text}`;
      return { faults: new Faults(), skipped, open: shared.open };
    }
    if (shared.faults.count > before) return { faults: shared.faults, open: true };
  }
  const bound = bindBody(binder, benchmark, constants);
  return { faults: shared.faults, bound, open: shared.open, steps: shared.steps, skimmed: shared.skimmed };
}
