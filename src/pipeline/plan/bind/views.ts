// A view's place in the buffer that has its memory.

import { requireWhole } from '../../../core/expression/buffer.js';
import { operandOf } from '../../../core/expression/evaluate.js';
import type { BufferValue } from '../../../core/expression/scope.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { bytesOf, type ElementArray, SCALARS, sizeOf, typeName } from '../../../core/protocol/element.js';
import type { Expression } from '../../../core/protocol/expression.js';
import { type BufferPlan, onHost, type View } from '../../../core/protocol/job.js';
import { scalarsOf } from '../../../core/protocol/struct.js';
import { extentOf, rootOf } from '../../../core/protocol/views.js';
import type { BufferSpec } from '../../suite/model.js';
import type { Binder } from './binder.js';

/** A case's buffers by name. One that is faulty or not known yet has no plan. */
export type BufferPlans = Map<string, BufferPlan | undefined>;

/** The buffer that an expression names. */
export function namedBuffer(
  expression: Expression,
  binder: Binder,
  plans: BufferPlans,
): BufferPlan | undefined {
  return binder.attempt(() => {
    const buffer = operandOf(expression, binder.scope, 'buffer') as BufferValue;
    requireWhole(buffer, expression);
    return buffer.undecided ? undefined : plans.get(buffer.name);
  });
}

/** `first` is the element of `parent` at which the view begins. */
export function placeView(
  { name, at, view }: BufferSpec,
  own: ElementArray,
  parent: BufferPlan,
  first: number,
): View {
  if (parent.image || onHost(parent.memory))
    fail(
      view?.at ?? at,
      `\`${parent.name}\` is ${parent.image ? 'an image' : `in ${parent.memory} memory`}, and so can have no views`,
      'a view is part of a plain buffer that kernels can reach',
    );
  const start = first * sizeOf(parent.type);
  if (start + bytesOf(own) > bytesOf(parent))
    fail(
      at,
      `\`${name}\` takes ${bytesOf(own)} bytes from byte ${start} on, but \`${parent.name}\` has only ${bytesOf(parent)}`,
      `\`at\` counts elements of ${typeName(parent.type)}, and \`length\` those of ${typeName(own.type)}`,
    );
  const offset = extentOf(parent)[0] + start;
  const unit = Math.max(...scalarsOf(own.type).map((scalar) => SCALARS[scalar].bytes));
  if (offset % unit !== 0)
    fail(
      at,
      `\`${name}\` begins at byte ${offset} of \`${rootOf(parent)}\`, but ${typeName(own.type)} needs a multiple of ${unit}`,
    );
  return { root: rootOf(parent), offset, at };
}
