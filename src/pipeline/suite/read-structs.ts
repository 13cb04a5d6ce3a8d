import type { Fields } from './fields.js';
import type { StructSpec } from './model.js';
import { type Entry, entriesOf, type Tree, textOf } from './yaml/tree.js';

/** No type is named `true` or begins with a digit, so a struct can still have fields of these two names. */
const ATTRIBUTES: Record<string, RegExp> = { packed: /^(true|false)$/i, aligned: /^\d/ };

function isAttribute({ name, value }: Entry): boolean {
  return Object.hasOwn(ATTRIBUTES, name) && (ATTRIBUTES[name] as RegExp).test(textOf(value) ?? '');
}

export function readStructs(node: Tree | undefined, fields: Fields): StructSpec[] {
  return entriesOf(node).map(({ name, key, value }) => {
    const entries = entriesOf(value);
    const [packed, aligned] = ['packed', 'aligned'].map((attribute) => {
      const entry = entries.find((each) => each.name === attribute && isAttribute(each));
      return entry && fields.expression(entry.value);
    });
    const members = entries
      .filter((entry) => !isAttribute(entry))
      .map((entry) => ({ name: entry.name, at: entry.key, type: fields.text(entry.value) }));
    if (members.length === 0 && value.kind === 'map')
      fields.faults.add(
        key,
        `\`${name}\` has no fields`,
        'list them in order, as in `{ at: float3, mass: float }`',
      );
    return { name, at: key, members, packed, aligned };
  });
}
