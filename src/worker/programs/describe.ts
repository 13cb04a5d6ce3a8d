// The signatures of a program's kernels. Drivers leave typedefs unresolved, so the compiler is asked.

import type { Parameter } from '../../opencl/program.js';
import { type ElementType, parseType, SCALARS, type ScalarName, sizeOf } from '../../protocol/element.js';
import type { Failure, KernelDescription, ParameterDescription } from '../../protocol/messages.js';
import type { ProgramPlan } from '../../protocol/steps/launch.js';
import { CaseFailure } from '../case-failure.js';
import type { Session } from '../session.js';
import type { Built } from './program-cache.js';

const PROBE = 'opencl_bench_probe';
const FACTS = 4;

const OUT = `${PROBE}_out`;

/** Stores whether a value, or a vector's first component, has a byte that is not zero. */
function storeNonZero(place: number, type: string, value: string): string {
  return `{
    union { ${type} _value; uchar _bytes[sizeof(${type})]; } _it = { ${value} };
    ${OUT}[${place}] = 0;
    for (int _at = 0; _at < sizeof(${type}) / vec_step(${type}); _at++) ${OUT}[${place}] |= _it._bytes[_at];
  }`;
}

/** What statements store, in the program's scope; nothing where they do not compile. */
function evaluate(session: Session, plan: ProgramPlan, statements: string[]): Uint32Array | undefined {
  const source = `${plan.source}\nkernel void ${PROBE}(global uint *${OUT}) {\n${statements.join('\n')}\n}\n`;
  const built = build(session, { ...plan, key: source, source });
  if ('status' in built) return undefined;
  const values = new Uint32Array(FACTS);
  const buffer = session.ownBuffer(PROBE, values.byteLength);
  const kernel = built.program.createKernel(PROBE);
  const queue = session.queues.host;
  kernel.setResource(0, buffer);
  queue.perform(queue.launch(kernel, { global: [1] }));
  queue.perform(queue.read(buffer, 0, values.byteLength, values));
  kernel.release();
  return values;
}

function elementOf([bytes = 0, width = 1, fraction, wraps]: Uint32Array): ElementType | undefined {
  const scalar = (Object.keys(SCALARS) as ScalarName[]).find((name) => {
    const info = SCALARS[name];
    if (info.bytes !== bytes / width) return false;
    return info.kind === 'float' ? fraction : !fraction && info.signed === !wraps;
  });
  return scalar && { scalar, width };
}

function layoutOf(session: Session, plan: ProgramPlan, type: string): ParameterDescription['layout'] {
  const known = parseType(type === 'void' ? 'uchar' : type);
  if (known) return { bytes: sizeOf(known), element: known };
  const size = `${OUT}[0] = sizeof(${type});`;
  // Only a float keeps 0.5, and -1 / 2 is zero only for a signed integer.
  const traits = [
    `${OUT}[1] = vec_step(${type});`,
    storeNonZero(2, type, `(${type})(0.5f)`),
    storeNonZero(3, type, `(${type})(-1) / (${type})(2)`),
  ];
  const number = evaluate(session, plan, [size, ...traits]);
  const bytes = (number ?? evaluate(session, plan, [size]))?.[0];
  return bytes ? { bytes, element: number && elementOf(number) } : undefined;
}

function build(session: Session, plan: ProgramPlan): Built | Failure {
  try {
    return session.programs.build(plan);
  } catch (error) {
    if (error instanceof CaseFailure) return error.failure;
    throw error;
  }
}

export function describeKernels(session: Session, plan: ProgramPlan): KernelDescription[] | Failure {
  const built = build(session, plan);
  if ('status' in built) return built;
  const describe = (parameter: Parameter): ParameterDescription => {
    const { type, space } = parameter;
    if (/^(image\w+|sampler)_t$/.test(type)) return parameter;
    const isAliasedPointer = space !== 'private' && !type.endsWith('*');
    const value = isAliasedPointer ? `__typeof__((0, *(${type})0))` : type.replace(/\s*\*$/, '');
    return { ...parameter, layout: layoutOf(session, plan, value) };
  };
  const kernels: KernelDescription[] = [];
  for (const [name, signature] of built.kernels) {
    const kernel = built.program.createKernel(name);
    const parameters = signature.parameters?.map(describe) ?? [];
    kernels.push({
      name,
      parameters: parameters.length === signature.count ? parameters : undefined,
      requiredGroup: kernel.requiredGroup(),
    });
    kernel.release();
  }
  return kernels;
}
