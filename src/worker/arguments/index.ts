// Holds a launch's arguments to the kernel's parameters.

import { convert } from '../../expression/evaluate.js';
import { suggest } from '../../expression/fault.js';
import type { Parameter } from '../../opencl/program.js';
import { fail } from '../../protocol/diagnostic.js';
import { type ElementType, parseType, SCALARS, type ScalarName, typeName } from '../../protocol/element.js';
import {
  type Argument,
  type BufferPlan,
  type Job,
  type Launch,
  onHost,
  type Step,
} from '../../protocol/job.js';
import type { Signature } from '../programs/program-cache.js';

export type LaunchStep = Step & Launch;

function declaration({ space, type, name }: Parameter): string {
  return `${type.endsWith('*') ? `${space} ` : ''}${type} ${name}`;
}

function byName(step: LaunchStep, job: Job, parameter: Parameter): Argument {
  const { at, kernel } = step;
  if (job.buffers.some(({ name }) => name === parameter.name))
    return { at, kind: 'buffer', name: parameter.name };
  const values = new Map([...job.constants, ...step.indices]);
  const value = values.get(parameter.name);
  if (typeof value === 'bigint' || typeof value === 'number') return { at, kind: 'number', value };
  const known = [...values.keys(), ...job.buffers.map(({ name }) => name)];
  const hint = (value === undefined && suggest(parameter.name, known)) || 'define it, or write `args`';
  return fail(
    at,
    `parameter \`${declaration(parameter)}\` of \`${kernel}\` has no buffer or number of its name`,
    hint,
  );
}

/** Whether a kernel may fairly read a buffer of one type as another: bytes, a change of sign, or a half's bits. */
function compatible(held: ScalarName, read: ScalarName): boolean {
  const [a, b] = [SCALARS[held], SCALARS[read]];
  return a.bytes === 1 || b.bytes === 1 || (a.bytes === b.bytes && (a.kind === b.kind || a.bytes === 2));
}

function bufferFault(plan: BufferPlan, { type, space }: Parameter): string | undefined {
  const { name, image, memory } = plan;
  if (onHost(memory)) return `\`${name}\`, which is in ${memory} memory that kernels cannot reach`;
  if (image)
    return type === `image${image.shape.length}d_t`
      ? undefined
      : `the ${image.shape.length}D image \`${name}\``;
  if (type.startsWith('image') || (space !== 'global' && space !== 'constant'))
    return `the buffer \`${name}\``;
  const pointee = parseType(type.replace(/\s*\*$/, ''));
  return !pointee || compatible(plan.type.scalar, pointee.scalar)
    ? undefined
    : `\`${name}\`, a buffer of ${typeName(plan.type)}`;
}

function formHint({ type, space }: Parameter): string | undefined {
  if (space === 'local') return 'write `{ local: bytes }`';
  if (type === 'sampler_t')
    return 'write `{ sampler: { normalized: false, addressing: clamp, filter: nearest } }`';
  if (space === 'private' && !parseType(type) && !type.startsWith('image'))
    return `say what \`${type}\` stands for, as in \`{ type: float, value: x }\``;
  return undefined;
}

function hold(argument: Argument, parameter: Parameter, step: LaunchStep, job: Job): Argument {
  const refuse = (given: string): never =>
    fail(
      argument.at,
      `parameter \`${declaration(parameter)}\` of \`${step.kernel}\` is given ${given}`,
      formHint(parameter),
    );
  const byValue = parameter.space === 'private' && !/^(sampler|image\w+)_t$/.test(parameter.type);
  const declared: ElementType | undefined = byValue ? parseType(parameter.type) : undefined;
  switch (argument.kind) {
    case 'buffer': {
      const fault = bufferFault(
        job.buffers.find(({ name }) => name === argument.name) as BufferPlan,
        parameter,
      );
      return fault ? refuse(fault) : argument;
    }
    case 'local':
      return parameter.space === 'local' ? argument : refuse('local memory');
    case 'sampler':
      return parameter.type === 'sampler_t' ? argument : refuse('a sampler');
    case 'typed':
      return byValue && (!declared || typeName(declared) === typeName(argument.type))
        ? argument
        : refuse(`a ${typeName(argument.type)}`);
    case 'number': {
      if (!declared) return refuse(`the number ${argument.value}`);
      const value = convert(argument.value, declared.scalar);
      if (typeof value === 'string') return refuse(value);
      return { at: argument.at, kind: 'typed', type: declared, values: Array(declared.width).fill(value) };
    }
  }
}

/** The launch with all its arguments explicit, and each number typed. */
export function resolveArguments(step: LaunchStep, { count, parameters }: Signature, job: Job): LaunchStep {
  const { kernel, at } = step;
  const args = step.args ?? parameters?.map((parameter) => byName(step, job, parameter)) ?? [];
  if (!parameters && count > 0 && (!step.args || args.some(({ kind }) => kind === 'number'))) {
    fail(
      at,
      `the driver does not describe the parameters of \`${kernel}\``,
      'write `args`, and each number as `{ type, value }`',
    );
  }
  if (args.length !== count) {
    const missing = parameters?.[args.length];
    const summary = `\`${kernel}\` takes ${count} argument${count === 1 ? '' : 's'}, but is given ${args.length}`;
    const signature = parameters && `its parameters are (${parameters.map(declaration).join(', ')})`;
    fail(
      args[count]?.at ?? at,
      missing ? `${summary}: \`${declaration(missing)}\` has none` : summary,
      signature,
    );
  }
  return {
    ...step,
    args: args.map((argument, index) =>
      parameters?.[index] ? hold(argument, parameters[index], step, job) : argument,
    ),
  };
}
