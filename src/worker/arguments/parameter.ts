// A kernel's parameter, as the kinds of argument see it.

import type { Resource } from '../../opencl/context.js';
import type { Kernel, Parameter } from '../../opencl/program.js';
import { type ElementType, parseType } from '../../protocol/element.js';
import type { Job } from '../../protocol/job.js';
import type { Session } from '../session.js';

/** A parameter that an argument is being matched with. */
export interface Match {
  parameter: Parameter;
  job: Job;
  /** Ends the case. `given` describes the argument, as in "local memory". */
  refuse(given: string): never;
}

/** Where an argument is to be set. */
export interface Slot {
  kernel: Kernel;
  index: number;
  /** How a message names it, as in "parameter `n` of `scale`". */
  label: string;
  session: Session;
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
