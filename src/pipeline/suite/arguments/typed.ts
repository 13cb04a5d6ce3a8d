import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Named, Text } from '../model-parts.js';
import { entriesOf, type Tree } from '../yaml/tree.js';

/** A number, a list for a vector or an array, or a map for a struct. */
export type ValueSpec = { at: Location } & (
  | { number: Expression }
  | { items: ValueSpec[] }
  | { members: (Named & { value: ValueSpec })[] }
);

export interface TypedSpec {
  kind: 'typed';
  type: Text;
  value: ValueSpec;
}

function readValue(node: Tree, fields: Fields): ValueSpec {
  const { at } = node;
  if (node.kind === 'list') return { at, items: node.items.map((item) => readValue(item, fields)) };
  if (node.kind !== 'map') return { at, number: fields.expression(node) };
  return {
    at,
    members: entriesOf(node).map(({ name, key, value }) => ({
      name,
      at: key,
      value: readValue(value, fields),
    })),
  };
}

/** Takes whatever no other kind does. */
export function read(node: Tree, fields: Fields): TypedSpec {
  return {
    kind: 'typed',
    type: fields.required(node, 'type', fields.text),
    value: fields.required(node, 'value', (value) => readValue(value, fields)),
  };
}
