// The signatures of a program's kernels.

import type { Parameter } from '../../opencl/program.js';
import { sizeOf } from '../../protocol/element.js';
import type {
  DeclaredStructs,
  Failure,
  KernelDescription,
  ParameterDescription,
} from '../../protocol/messages.js';
import type { ProgramPlan } from '../../protocol/steps/launch.js';
import { CaseFailure } from '../case-failure.js';
import type { Session } from '../session.js';
import type { Built } from './program-cache.js';
import { structOf } from './struct-layout.js';
import { layoutOfType } from './type-layout.js';

function build(session: Session, plan: ProgramPlan): Built | Failure {
  try {
    return session.programs.build(plan);
  } catch (error) {
    if (error instanceof CaseFailure) return error.failure;
    throw error;
  }
}

export function describeKernels(
  session: Session,
  plan: ProgramPlan,
  structs: DeclaredStructs,
  chosen: string[],
): KernelDescription[] | Failure {
  const built = build(session, plan);
  if ('status' in built) return built;
  const describe = (parameter: Parameter): ParameterDescription => {
    const { type, space } = parameter;
    if (/^(image\w+|sampler)_t$/.test(type)) return parameter;
    const isAliasedPointer = space !== 'private' && !type.endsWith('*');
    const value = isAliasedPointer ? `__typeof__((0, *(${type})0))` : type.replace(/\s*\*$/, '');
    const struct = structOf({ session, plan, structs }, value);
    if (struct) return { ...parameter, layout: { bytes: sizeOf(struct), struct } };
    return { ...parameter, layout: layoutOfType(session, plan, value === 'void' ? 'uchar' : value) };
  };
  const kernels: KernelDescription[] = [];
  for (const [name, signature] of built.kernels) {
    const kernel = built.program.createKernel(name);
    const parameters = (chosen.includes(name) && signature.parameters?.map(describe)) || [];
    kernels.push({
      name,
      parameters: parameters.length === signature.count ? parameters : undefined,
      requiredGroup: kernel.requiredGroup(),
    });
    kernel.release();
  }
  return kernels;
}
