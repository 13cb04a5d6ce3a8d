// Compares a suite's struct with the type that a kernel declares, as the device's compiler lays that out.

import { fail, type Location } from '../../core/protocol/diagnostic.js';
import {
  type ElementType,
  isFloat,
  type Member,
  SCALARS,
  type Struct,
  sizeOf,
  typeName,
} from '../../core/protocol/element.js';
import { countOf } from '../../core/protocol/struct.js';
import { OUT, probe } from '../programs/type-layout.js';
import type { Match } from './parameter.js';

/** A member at any depth. Of an array of structs, the first stands for all. */
interface Entry extends Member {
  /** As C writes it, and as the suite does. */
  access: string;
  path: string;
}

/** The members of a nested struct come before it, since they say more of what is wrong. */
function entriesOf({ members }: Struct, around = { access: '', path: '', offset: 0 }): Entry[] {
  return members.flatMap((member) => {
    const [access, path] = [around.access + member.name, around.path + member.name];
    const entry = { ...member, access, path, offset: around.offset + member.offset };
    const { struct } = member.type;
    const inside = {
      access: `${access}${'[0]'.repeat(member.dimensions.length)}.`,
      path: `${path}.`,
      offset: entry.offset,
    };
    return struct ? [...entriesOf(struct, inside), entry] : entry;
  });
}

/** A statement for each number that is asked. Each is given where to store it. */
type Question = (target: string) => string;

function positionOf(type: string, { access }: Entry): Question[] {
  const member = `((global ${type} *)${OUT})->${access}`;
  return [
    (target) => `${target} = (global const char *)&${member} - (global const char *)${OUT};`,
    (target) => `${target} = sizeof(${member});`,
  ];
}

/** The bytes of a component, and whether it is a float: only then is the lowest byte of a 1 zero. */
function componentOf(type: string, { access, dimensions }: Entry): Question[] {
  const value = `_it.${access}${'[0]'.repeat(dimensions.length)}`;
  return [
    (target) => `{ ${type} _it; ${target} = sizeof(${value}) / vec_step(${value}); }`,
    // A cast of the address in place of the union would crash Rusticl 22 on a 3-vector.
    (target) =>
      `{ ${type} _it; union { __typeof__(+${value}) _all; uchar _low; } _one; _one._all = 1; ${target} = _one._low == 0; }`,
  ];
}

/** A kernel may declare 16-bit floats as `ushort`. */
function hasComponentToAsk({ type: { struct, scalar } }: Entry): boolean {
  return !struct && !(isFloat(scalar) && SCALARS[scalar].bytes === 2);
}

function positionFault({ offset, type, dimensions }: Entry, [found, bytes]: number[]): string | undefined {
  const size = sizeOf(type) * countOf({ dimensions });
  if (found !== offset) return `begins at byte ${offset} in the suite, but at byte ${found} in the kernel`;
  return bytes === size ? undefined : `has ${size} bytes in the suite, but ${bytes} in the kernel`;
}

function componentFault({ type }: Entry, [bytes = 0, float]: number[]): string | undefined {
  if (bytes === SCALARS[type.scalar].bytes && Boolean(float) === isFloat(type.scalar)) return undefined;
  return `is of ${typeName(type)} in the suite, but of ${8 * bytes}-bit ${float ? 'floats' : 'integers'} in the kernel`;
}

/** `declared` is the type of the parameter, or of what it points to. A built program cannot be asked. */
export function requireSameLayout(
  { struct }: ElementType,
  declared: string,
  at: Location,
  { session, program }: Match,
): void {
  if (!struct || program.binary) return;
  const ask = (questions: Question[]): number[] | undefined => {
    const answers = probe(
      session,
      program,
      questions.map((question, place) => question(`${OUT}[${place}]`)),
    );
    return answers && [...answers];
  };
  const refuse = (fault: string, hint: string): never =>
    fail(at, `\`${struct.name}\` does not match the kernel's \`${declared}\`: ${fault}`, hint);
  const hint =
    "list the same fields in the same order, with `packed` or `aligned` where the kernel's struct has them";
  const entries = entriesOf(struct);
  const size: Question = (target) => `${target} = sizeof(${declared});`;
  const questionsOf = (entry: Entry): Question[] => [
    ...positionOf(declared, entry),
    ...(hasComponentToAsk(entry) ? componentOf(declared, entry) : []),
  ];
  // One build answers all the questions. Only where that fails is each field asked about by itself.
  const all = ask([...entries.flatMap(questionsOf), size]);
  for (const entry of entries) {
    const answers =
      all?.splice(0, questionsOf(entry).length) ??
      ask(questionsOf(entry)) ??
      ask(positionOf(declared, entry)) ??
      refuse(`that has no field \`${entry.path}\``, 'name each field as the kernel does');

    const fault =
      positionFault(entry, answers) ??
      (answers.length > 2 ? componentFault(entry, answers.slice(2)) : undefined);
    if (fault) refuse(`\`${entry.path}\` ${fault}`, hint);
  }
  const [bytes = struct.size] = all ?? ask([size]) ?? [];
  if (bytes !== struct.size)
    refuse(
      `after \`${entries.at(-1)?.path}\` it ends at ${struct.size} bytes in the suite, but at ${bytes} in the kernel`,
      hint,
    );
}
