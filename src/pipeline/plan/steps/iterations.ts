// The iterations of a loop of steps. An iteration that does not look at its index is worked out once for all.

import { constant, NEEDS, unknown } from '../../../core/expression/compiler/term.js';
import { type Binding, Scope } from '../../../core/expression/scope.js';
import { expand } from '../../../core/expression/sequence.js';
import type { LoopSpec } from '../../suite/model-parts.js';
import { countStep, type StepContext } from './context.js';

/** Where a case is only checked, this many steps are bound in full. After that, only the ends of each loop are. */
const STEPS_CHECKED = 256;
/** Two iterations at each end show both halves of a loop whose buffers alternate. */
const ITERATIONS_AT_AN_END = 2;

interface BoundIteration<T> {
  items: T[] | undefined;
  usesIndex: boolean;
  /** How many steps it counts for. */
  steps: number;
}

/** Notes whether anything has asked for the index. */
class IterationScope extends Scope {
  used = false;
  readonly #index: string;

  constructor(parent: Scope, index: string, value: Binding) {
    super(parent.environment, parent);
    this.#index = index;
    this.define(index, value);
  }

  override lookup(name: string): Binding | undefined {
    this.used ||= name === this.#index;
    return super.lookup(name);
  }
}

/** For a step that may take any index by its name, once the build has told its kernel's parameters. */
export function everyIndex({ binder, indices }: StepContext): StepContext['indices'] {
  for (const [name] of indices) binder.scope.lookup(name);
  return indices;
}

/** What `bindIteration` gives for each iteration, in order. Nothing where any is faulty or not known yet. */
export function bindIterations<T>(
  [loop, ...loops]: LoopSpec[],
  context: StepContext,
  bindIteration: (context: StepContext) => T[] | undefined,
): T[] | undefined {
  if (!loop) return bindIteration(context);
  const { binder } = context;
  const { shared } = binder;
  const values = binder.attempt(() => expand(loop.over, binder.scope));
  const named = loop.name !== '' && binder.claim(loop);
  const iteration = (index: Binding, indices: StepContext['indices']): BoundIteration<T> => {
    const [scope, before] = [new IterationScope(binder.scope, loop.name, index), shared.steps];
    const items = bindIterations(loops, { ...context, binder: binder.within(scope), indices }, bindIteration);
    return { items, usesIndex: scope.used, steps: shared.steps - before };
  };
  if (named && shared.allBranches)
    iteration('values' in loop.over ? { kind: 'unusable' } : unknown('int', NEEDS.case), []);
  if (!values || !named || shared.allBranches) return undefined;

  let all: T[] | undefined = [];
  let last: BoundIteration<T> | undefined;
  for (const [place, value] of values.entries()) {
    const inMiddle = place >= ITERATIONS_AT_AN_END && place < values.length - ITERATIONS_AT_AN_END;
    const passOver = shared.skim && inMiddle && shared.steps > STEPS_CHECKED;
    const same = last && (!last.usesIndex || passOver) ? last : undefined;
    if (same?.usesIndex) shared.skimmed = true;
    if (!countStep(binder, loop.at, 1 + (same?.steps ?? 0))) return undefined;
    last = same ?? iteration(constant(value), [...context.indices, [loop.name, value]]);
    if (!last.items) all = undefined;
    for (const item of last.items ?? []) all?.push(item);
  }
  return all;
}
