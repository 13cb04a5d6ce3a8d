// Drivers name a parameter's type as it was written, so the compiler is asked what a typedef or struct is.

import {
  type ElementType,
  parseType,
  SCALARS,
  type ScalarName,
  sizeOf,
} from '../../core/protocol/element.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { Session } from '../session.js';
import type { Built } from './program-cache.js';

export interface TypeLayout {
  bytes: number;
  /** The scalar or vector type that it stands for. A struct has none. */
  element?: ElementType;
}

const PROBE = 'opencl_bench_probe';
/** The array in which a probe's statements store their numbers. */
export const OUT = `${PROBE}_out`;

/** What each probe of a program stored. The answers go when the program does. */
const answers = new WeakMap<Built, Map<string, Uint32Array | undefined>>();

function runProbe(session: Session, plan: ProgramPlan, statements: string[]): Uint32Array | undefined {
  if (plan.binary) return undefined;
  const source = `${plan.source}\nkernel void ${PROBE}(global uint *${OUT}) {\n${statements.join('\n')}\n}\n`;
  const built = session.programs.buildUncached({ ...plan, source, internal: true });
  if ('status' in built) return undefined;
  const values = new Uint32Array(statements.length);
  const buffer = session.context.createBuffer(values.byteLength);
  const kernel = built.program.createKernel(PROBE);
  try {
    const queue = session.queues.host;
    kernel.setResource(0, buffer);
    queue.perform(queue.launch(kernel, { global: [1] }));
    queue.perform(queue.read(buffer, 0, values.byteLength, values));
    return values;
  } finally {
    for (const each of [kernel, buffer, built.program]) each.release();
  }
}

function answersOf(session: Session, plan: ProgramPlan): Map<string, Uint32Array | undefined> {
  const built = session.programs.build(plan);
  const known = answers.get(built) ?? new Map<string, Uint32Array | undefined>();
  answers.set(built, known);
  return known;
}

/** Runs statements in the program's scope, each of which stores one number. Nothing if they do not compile. */
export function probe(session: Session, plan: ProgramPlan, statements: string[]): Uint32Array | undefined {
  const known = answersOf(session, plan);
  const key = statements.join();
  if (!known.has(key)) known.set(key, runProbe(session, plan, statements));
  return known.get(key);
}

/** Stores whether a value, or a vector's first component, has a byte that is not zero. */
function storeNonZero(place: number, type: string, value: string): string {
  return `{
    union { ${type} _value; uchar _bytes[sizeof(${type})]; } _it = { ${value} };
    ${OUT}[${place}] = 0;
    for (int _at = 0; _at < sizeof(${type}) / vec_step(${type}); _at++) ${OUT}[${place}] |= _it._bytes[_at];
  }`;
}

const TRAITS = 4;

/** Only a float keeps 0.5, and -1 / 2 is zero only for a signed integer. */
function storeTraits(type: string, first = 0): string[] {
  return [
    `${OUT}[${first}] = sizeof(${type});`,
    `${OUT}[${first + 1}] = vec_step(${type});`,
    storeNonZero(first + 2, type, `(${type})(0.5f)`),
    storeNonZero(first + 3, type, `(${type})(-1) / (${type})(2)`),
  ];
}

/** Asks about several types in one build, so that `layoutOfType` needs none. A struct among them fails that build. */
export function probeTogether(session: Session, plan: ProgramPlan, types: string[]): void {
  const aliases = [...new Set(types)].filter((type) => !parseType(type));
  if (aliases.length < 2) return;
  const all = probe(
    session,
    plan,
    aliases.flatMap((type, at) => storeTraits(type, at * TRAITS)),
  );
  if (!all) return;
  for (const [at, type] of aliases.entries())
    answersOf(session, plan).set(storeTraits(type).join(), all.subarray(at * TRAITS, (at + 1) * TRAITS));
}

function elementOf([bytes = 0, width = 1, fraction, wraps]: Uint32Array): ElementType | undefined {
  const scalar = (Object.keys(SCALARS) as ScalarName[]).find((name) => {
    const info = SCALARS[name];
    if (info.bytes !== bytes / width) return false;
    return info.kind === 'float' ? fraction : !fraction && info.signed === !wraps;
  });
  return scalar && { scalar, width };
}

/**
 * The `sizeof` of a type in a program; nothing where it has none. Prefer this for what may be a struct, since
 * `layoutOfType` finds that out by a build that fails, and some drivers print such a failure.
 */
export function sizeOfType(session: Session, plan: ProgramPlan, type: string): number | undefined {
  const known = parseType(type);
  return known ? sizeOf(known) : probe(session, plan, [`${OUT}[0] = sizeof(${type});`])?.[0];
}

/** What a type's name stands for in a program; nothing where it has no size. */
export function layoutOfType(session: Session, plan: ProgramPlan, type: string): TypeLayout | undefined {
  const known = parseType(type);
  if (known) return { bytes: sizeOf(known), element: known };
  const traits = probe(session, plan, storeTraits(type));
  const bytes = traits?.[0] ?? sizeOfType(session, plan, type);
  return bytes ? { bytes, element: traits && elementOf(traits) } : undefined;
}
