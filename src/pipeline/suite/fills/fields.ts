import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Fields } from '../fields.js';
import type { Named } from '../model-parts.js';
import { entriesOf, type Tree } from '../yaml/tree.js';
import type { FillSpec } from './index.js';

export interface FieldsSpec {
  kind: 'fields';
  at: Location;
  fields: (Named & { fill: FillSpec })[];
}

export function read(node: Tree, fields: Fields, readFill: (node: Tree) => FillSpec): FieldsSpec | undefined {
  return fields.optional(node, 'fields', (given) => ({
    kind: 'fields',
    at: given.at,
    fields: entriesOf(given).map(({ name, key, value }) => ({ name, at: key, fill: readFill(value) })),
  }));
}
