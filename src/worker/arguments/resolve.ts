// Checks a launch's arguments against the kernel's parameters.

import { suggest } from '../../core/expression/fault.js';
import type { Argument } from '../../core/protocol/arguments.js';
import { fail } from '../../core/protocol/diagnostic.js';
import { parseType } from '../../core/protocol/element.js';
import type { Job } from '../../core/protocol/job.js';
import type { Signature } from '../../core/protocol/messages.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import type { Parameter } from '../opencl/program.js';
import type { Session } from '../session.js';
import { kindOf } from './index.js';

function declaration({ space, type, name }: Parameter): string {
  return `${type.endsWith('*') ? `${space} ` : ''}${type} ${name}`;
}

function byName(step: Launch, job: Job, parameter: Parameter): Argument {
  const { at, kernel } = step;
  const given = step.named?.find(({ name }) => name === parameter.name);
  if (given) return given.argument;
  if (job.buffers.some(({ name }) => name === parameter.name))
    return { at, kind: 'buffer', name: parameter.name };
  const values = new Map([...job.constants, ...step.indices]);
  const value = values.get(parameter.name);
  if (typeof value === 'bigint' || typeof value === 'number') return { at, kind: 'number', value };
  const known = [...values.keys(), ...job.buffers.map(({ name }) => name)];
  const hint =
    (value === undefined && suggest(parameter.name, known)) || 'define it, or give it under `args`';
  return fail(
    at,
    `parameter \`${declaration(parameter)}\` of \`${kernel}\` has no buffer or number of its name`,
    hint,
  );
}

function formHint({ type, space }: Parameter): string | undefined {
  if (space === 'local') return 'write `{ local: bytes }`';
  if (type === 'image1d_buffer_t')
    return 'give it a view with one size, as in `{ view: x, type: float4, image: n / 4 }`';
  if (type === 'sampler_t')
    return 'write `{ sampler: { normalized: false, addressing: clamp, filter: nearest } }`';
  if (space === 'private' && !parseType(type) && !type.startsWith('image'))
    return `say what \`${type}\` stands for, as in \`{ type: float, value: x }\`, with a struct declared under \`structs\``;
  return undefined;
}

function match(
  argument: Argument,
  parameter: Parameter,
  { kernel, program }: Launch,
  job: Job,
  session: Session,
): Argument {
  const refuse = (given: string, hint = formHint(parameter)): never =>
    fail(argument.at, `parameter \`${declaration(parameter)}\` of \`${kernel}\` is given ${given}`, hint);
  return kindOf(argument).match(argument, { parameter, job, session, program, refuse });
}

/** All of a launch's arguments, with each number typed. */
export function resolveArguments(
  step: Launch,
  { count, parameters }: Signature,
  job: Job,
  session: Session,
): Argument[] {
  const { kernel, at } = step;
  const names = parameters?.map(({ name }) => name);
  const stray = names && step.named?.find(({ name }) => !names.includes(name));
  if (stray)
    fail(
      stray.at,
      `\`${kernel}\` has no parameter \`${stray.name}\``,
      suggest(stray.name, names) ?? `it has ${names.join(', ') || 'none'}`,
    );
  const args = step.args ?? parameters?.map((parameter) => byName(step, job, parameter)) ?? [];
  if (!parameters && count > 0 && (!step.args || args.some(({ kind }) => kind === 'number'))) {
    fail(
      at,
      `the driver does not describe the parameters of \`${kernel}\``,
      'write `args` as a list, and each number as `{ type, value }`',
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
  return args.map((argument, index) =>
    parameters?.[index] ? match(argument, parameters[index], step, job, session) : argument,
  );
}
