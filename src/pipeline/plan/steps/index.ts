import type { OfKind } from '../../../core/protocol/kinds.js';
import type { Step } from '../../../core/protocol/steps/index.js';
import type { StepSpec } from '../../suite/steps/index.js';
import { allKnown } from '../bind/binder.js';
import * as allocate from './allocate.js';
import { countStep, type StepContext } from './context.js';
import * as copy from './copy.js';
import * as fill from './fill.js';
import * as launch from './launch.js';
import * as program from './program.js';
import * as repeat from './repeat.js';
import * as together from './together.js';
import * as until from './until.js';

interface StepKind<S> {
  /** The steps that a spec unrolls to. It throws a fault, and gives nothing where a part is not known yet. */
  bind(spec: S, context: StepContext): Step[] | undefined;
}

const KINDS: { [K in StepSpec['kind']]: StepKind<OfKind<StepSpec, K>> } = {
  launch,
  copy,
  fill,
  allocate,
  repeat,
  until,
  together,
  program,
};

function bindStep(spec: StepSpec, outer: StepContext): Step[] | undefined {
  const { binder } = outer;
  const performed = countStep(binder, spec.at) ? binder.condition(spec.when, true) : undefined;
  const kind: StepKind<StepSpec> = KINDS[spec.kind];
  const context = { ...outer, base: { at: spec.at, name: spec.name ?? outer.base.name } };
  // A step that a case leaves out may have sizes that are wrong for that case, so it is checked only
  // in the pass over the benchmark as a whole.
  const steps =
    performed || binder.shared.allBranches ? binder.attempt(() => kind.bind(spec, context)) : undefined;
  if (performed === undefined) return undefined;
  return performed ? steps : [];
}

/** Nothing where any step is faulty or not known yet. */
export function bindSteps(specs: StepSpec[], context: StepContext): Step[] | undefined {
  return allKnown(specs.map((spec) => bindStep(spec, context)))?.flat();
}
