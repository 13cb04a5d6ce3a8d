// A kernel's struct as a suite would declare it. The text names the members, and the compiler says where they lie.

import { type ElementType, type Member, sizeOf } from '../../core/protocol/element.js';
import type { DeclaredMember, DeclaredStructs } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { countOf, layOut } from '../../core/protocol/struct.js';
import type { Session } from '../session.js';
import { layoutOfType, OUT, probe } from './type-layout.js';

interface Program {
  session: Session;
  plan: ProgramPlan;
  structs: DeclaredStructs;
}

/** A member's offset, and then its bytes, those of its first row, and so on down to one element. */
function questionsOf(type: string, { name, rank }: DeclaredMember): string[] {
  const member = `((global ${type} *)${OUT})->${name}`;
  return [
    `(global const char *)&${member} - (global const char *)${OUT}`,
    ...Array.from({ length: rank + 1 }, (_, depth) => `sizeof(${member}${'[0]'.repeat(depth)})`),
  ];
}

function withMembers(
  program: Program,
  type: string,
  written: DeclaredMember[],
  around: string[],
): ElementType | undefined {
  const { session, plan } = program;
  const ask = (questions: string[]): Uint32Array | undefined =>
    probe(
      session,
      plan,
      questions.map((question, at) => `${OUT}[${at}] = ${question};`),
    );
  const askAll = (members: DeclaredMember[]): Uint32Array | undefined =>
    ask([`sizeof(${type})`, `__alignof__(${type})`, ...members.flatMap((each) => questionsOf(type, each))]);
  // An `#if` may have left some members out.
  const declared = askAll(written) ? written : written.filter((each) => ask(questionsOf(type, each)));
  const [bytes, alignment, ...answers] = askAll(declared) ?? [];
  const members: Member[] = [];
  for (const { name, type: own, rank } of declared) {
    const [offset = 0, ...sizes] = answers.splice(0, rank + 2);
    const element = structOf(program, own, [...around, type]) ?? layoutOfType(session, plan, own)?.element;
    const dimensions = sizes.slice(1).map((size, at) => (sizes[at] as number) / size);
    if (!element || sizeOf(element) !== sizes.at(-1) || !countOf({ dimensions })) return undefined;
    members.push({ name, type: element, dimensions, offset });
  }
  if (members.length === 0) return undefined;
  return [false, true]
    .map((packed) => layOut(type.replace(/^struct /, ''), members, packed, alignment))
    .find(
      ({ struct }) =>
        struct?.size === bytes &&
        struct?.alignment === alignment &&
        struct?.members.every(({ offset }, at) => offset === members[at]?.offset),
    );
}

/** Nothing where the type is no struct, or one that a suite cannot declare, such as one with a union in it. */
export function structOf(program: Program, type: string, around: string[] = []): ElementType | undefined {
  for (const members of around.includes(type) ? [] : (program.structs.get(type) ?? [])) {
    const found = withMembers(program, type, members, around);
    if (found) return found;
  }
  return undefined;
}
