// A kernel's parameter, as the kinds of argument see it.

import { fail, type Location } from '../../core/protocol/diagnostic.js';
import { type ElementType, parseType } from '../../core/protocol/element.js';
import type { Job } from '../../core/protocol/job.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { Resource } from '../opencl/context.js';
import { hasCode } from '../opencl/errors.js';
import type { Kernel, Parameter } from '../opencl/program.js';
import { sizeOfType } from '../programs/type-layout.js';
import type { Session } from '../session.js';

/** A parameter that an argument is being matched with. */
export interface Match {
  parameter: Parameter;
  job: Job;
  session: Session;
  /** The kernel's program, in which the parameter's type has its meaning. */
  program: ProgramPlan;
  /** Ends the case. `given` describes the argument, as in "local memory". */
  refuse(given: string, hint?: string): never;
}

/** Where an argument is to be set. */
export interface Slot {
  kernel: Kernel;
  index: number;
  /** How a message names it, as in "parameter `n` of `scale`". */
  label: string;
  /** Absent where the driver does not describe it. */
  parameter?: Parameter;
  session: Session;
  program: ProgramPlan;
  /** What is added here is released with the kernel. */
  resources: Resource[];
}

export function takesValue({ space, type }: Parameter): boolean {
  return space === 'private' && !/^(sampler|image\w+)_t$/.test(type);
}

/** Nothing for a typedef, and for a parameter that takes no value. */
export function declaredType(parameter: Parameter): ElementType | undefined {
  return takesValue(parameter) ? parseType(parameter.type) : undefined;
}

/** Whether the driver accepts these bytes for the parameter. */
function trySet({ kernel, index }: Slot, value: ArrayBufferView): boolean {
  try {
    kernel.setValue(index, value);
    return true;
  } catch (error) {
    if (hasCode(error, 'CL_INVALID_ARG_SIZE')) return false;
    throw error;
  }
}

/** Passes a value, which must have its parameter's size. `given` describes it, as in "a float". */
export function setValue(slot: Slot, value: ArrayBufferView, at: Location, given: string): void {
  const { parameter, session, program, label } = slot;
  const size = (): number | undefined => parameter && sizeOfType(session, program, parameter.type);
  // PoCL takes any size for a typedef or a struct. Asking the compiler costs a build, so it is done only for
  // a driver that accepts a byte too many.
  const unchecked = trySet(slot, new Uint8Array(value.byteLength + 1));
  if ((!unchecked || (size() ?? value.byteLength) === value.byteLength) && trySet(slot, value)) return;
  const bytes = size();
  const declared = bytes ? `: \`${parameter?.type}\` has ${bytes} bytes, not ${value.byteLength}` : '';
  fail(at, `${label} does not have the size of ${given}${declared}`, 'give a value of the declared type');
}
