// A loop of steps becomes its turns, one after another.

import { constant, NEEDS, unknown } from '../../expression/compiler/term.js';
import type { Binding } from '../../expression/scope.js';
import { expand } from '../../expression/sequence.js';
import type { Step } from '../../protocol/steps/index.js';
import type { RepeatSpec } from '../../suite/steps/repeat.js';
import { allKnown } from '../bind/binder.js';
import { countStep, type StepContext } from './context.js';

export function bind(spec: RepeatSpec, context: StepContext): Step[] | undefined {
  const [loop, ...loops] = spec.loops;
  if (!loop) return context.bindSteps(spec.steps, context);
  const { binder } = context;
  const values = binder.attempt(() => expand(loop.over, binder.scope));
  const named = loop.name !== '' && binder.claim(loop);
  const turn = (index: Binding, indices: StepContext['indices']): Step[] | undefined =>
    bind(
      { ...spec, loops },
      { ...context, binder: binder.within(binder.scope.child().define(loop.name, index)), indices },
    );
  if (named && binder.shared.abstract)
    turn('values' in loop.over ? { kind: 'unusable' } : unknown('int', NEEDS.case), []);
  if (!values || !named || binder.shared.abstract) return undefined;
  const turns: (Step[] | undefined)[] = [];
  for (const value of values) {
    if (!countStep(binder, loop.at)) return undefined;
    turns.push(turn(constant(value), [...context.indices, [loop.name, value]]));
  }
  return allKnown(turns)?.flat();
}
