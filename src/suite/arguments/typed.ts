import type { Expression } from '../../protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Text } from '../model.js';
import type { Tree } from '../yaml/tree.js';

export interface TypedSpec {
  kind: 'typed';
  type: Text;
  values: Expression[];
}

/** Takes whatever no other kind does. */
export function read(node: Tree, fields: Fields): TypedSpec {
  return {
    kind: 'typed',
    type: fields.required(node, 'type', fields.text),
    values: fields.required(node, 'value', fields.expressions),
  };
}
