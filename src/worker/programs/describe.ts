// The signatures of a program's kernels.

import { sizeOf } from '../../core/protocol/element.js';
import type {
  DeclaredStructs,
  Failure,
  KernelDescription,
  ParameterDescription,
} from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { CaseFailure } from '../case-failure.js';
import type { Parameter } from '../opencl/program.js';
import type { Session } from '../session.js';
import type { Built } from './program-cache.js';
import { structOf } from './struct-layout.js';
import { layoutOfType, probeTogether } from './type-layout.js';

function build(session: Session, plan: ProgramPlan): Built | Failure {
  try {
    return session.programs.build(plan);
  } catch (error) {
    if (error instanceof CaseFailure) return error.failure;
    throw error;
  }
}

/** The type that a parameter has or points to. An image or a sampler has none. */
function valueTypeOf({ type, space }: Parameter): string | undefined {
  if (/^(image\w+|sampler)_t$/.test(type)) return undefined;
  const isAliasedPointer = space !== 'private' && !type.endsWith('*');
  const value = isAliasedPointer ? `__typeof__((0, *(${type})0))` : type.replace(/\s*\*$/, '');
  return value === 'void' ? 'uchar' : value;
}

export function describeKernels(
  session: Session,
  plan: ProgramPlan,
  structs: DeclaredStructs,
  chosen: string[],
): KernelDescription[] | Failure {
  const built = build(session, plan);
  if ('status' in built) return built;
  const types = chosen
    .flatMap((name) => built.kernels.get(name)?.parameters ?? [])
    .flatMap((parameter) => valueTypeOf(parameter) ?? []);
  probeTogether(
    session,
    plan,
    types.filter((type) => !structs.has(type)),
  );
  const describe = (parameter: Parameter): ParameterDescription => {
    const value = valueTypeOf(parameter);
    if (!value) return parameter;
    const struct = structOf({ session, plan, structs }, value);
    if (struct) return { ...parameter, layout: { bytes: sizeOf(struct), struct } };
    return { ...parameter, layout: layoutOfType(session, plan, value) };
  };
  const kernels: KernelDescription[] = [];
  for (const [name, signature] of built.kernels) {
    if (signature.refusal) {
      kernels.push({ name, refusal: signature.refusal.message });
      continue;
    }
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
