import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression, Value } from '../../../core/protocol/expression.js';
import type { BufferPlan } from '../../../core/protocol/job.js';
import type { StepBase } from '../../../core/protocol/steps/effects.js';
import type { Step } from '../../../core/protocol/steps/index.js';
import type { Benchmark } from '../../suite/model.js';
import type { StepSpec } from '../../suite/steps/index.js';
import type { Binder } from '../bind/binder.js';
import type { BoundProgram } from '../bind/program.js';
import { type BufferPlans, namedBuffer } from '../bind/views.js';

/** What the binder of a step is given. */
export interface StepContext {
  binder: Binder;
  benchmark: Benchmark;
  plans: BufferPlans;
  /** The programs of the case so far, by key. */
  programs: Map<string, BoundProgram>;
  /** The values of the loops around the step. */
  indices: [string, Value][];
  /** The step's place and name. One without a name has that of the nearest loop around it. */
  base: StepBase;
  /** Binds steps that stand inside this one. */
  bindSteps(specs: StepSpec[], context: StepContext): Step[] | undefined;
}

/** The most steps of one case with its loops unrolled; each iteration of a loop counts as one too. */
const MAX_STEPS = 100_000;

/** Counts more steps, and says whether the case is still within the limit. */
export function countStep({ shared }: Binder, at: Location, count = 1): boolean {
  const before = shared.steps;
  shared.steps += count;
  if (before <= MAX_STEPS && shared.steps > MAX_STEPS)
    shared.faults.add(
      at,
      `the case has more than ${MAX_STEPS} steps`,
      'shorten the loops, repeat a run with `batch`, or loop inside the kernel',
    );
  return shared.steps <= MAX_STEPS;
}

/** The buffer that an expression names. */
export function bufferOf(expression: Expression, { binder, plans }: StepContext): BufferPlan | undefined {
  return namedBuffer(expression, binder, plans);
}
