import type { Argument } from '../../core/protocol/arguments.js';
import { parseType, SCALARS, type ScalarName, typeName } from '../../core/protocol/element.js';
import { type BufferPlan, onHost } from '../../core/protocol/job.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { scalarsOf } from '../../core/protocol/struct.js';
import type { Allocations } from '../memory/allocations.js';
import type { Parameter } from '../opencl/program.js';
import type { Match, Slot } from './parameter.js';
import { requireSameLayout } from './struct.js';

type BufferArgument = OfKind<Argument, 'buffer'>;

/** Whether a kernel may fairly read a buffer of one type as another: bytes, a change of sign, or a half's bits. */
function compatible(held: ScalarName, read: ScalarName): boolean {
  const [a, b] = [SCALARS[held], SCALARS[read]];
  return a.bytes === 1 || b.bytes === 1 || (a.bytes === b.bytes && (a.kind === b.kind || a.bytes === 2));
}

function pointeeOf(type: string): string {
  return type.replace(/\s*\*$/, '');
}

/** Describes the buffer, if the parameter cannot take it. */
function misfit(plan: BufferPlan, { type, space }: Parameter): string | undefined {
  const { name, image, memory, view } = plan;
  if (onHost(memory)) return `\`${name}\`, which is in ${memory} memory that kernels cannot reach`;
  if (view?.image) {
    const own = view.image.shape.length === 1 ? 'image1d_buffer_t' : 'image2d_t';
    return type === own ? undefined : `\`${name}\`, which is an \`${own}\``;
  }
  if (image)
    return type === `image${image.shape.length}d_t`
      ? undefined
      : `the ${image.shape.length}D image \`${name}\``;
  if (type.startsWith('image') || (space !== 'global' && space !== 'constant'))
    return `the buffer \`${name}\``;
  const pointee = parseType(pointeeOf(type));
  return !pointee || scalarsOf(plan.type).some((scalar) => compatible(scalar, pointee.scalar))
    ? undefined
    : `\`${name}\`, a buffer of ${typeName(plan.type)}`;
}

export function match(argument: BufferArgument, against: Match): Argument {
  const { parameter, job, refuse } = against;
  const plan = job.buffers.find(({ name }) => name === argument.name) as BufferPlan;
  const fault = misfit(plan, parameter);
  if (fault) refuse(fault);
  // A kernel may take structs as bytes or as numbers, and then has no layout to compare them with.
  const pointee = pointeeOf(parameter.type);
  if (pointee !== 'void' && !parseType(pointee)) requireSameLayout(plan.type, pointee, argument.at, against);
  return { ...argument, readOnly: parameter.readOnly, global: parameter.space === 'global' };
}

export function attach({ name }: BufferArgument, { kernel, index }: Slot, memory: Allocations): void {
  kernel.setResource(index, memory.resourceOf(name));
}
