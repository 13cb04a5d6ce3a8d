import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Tree } from '../yaml/tree.js';

export interface ListSpec {
  kind: 'list';
  values: Expression[];
}

export const givesLength = true;

export function read(node: Tree, fields: Fields): ListSpec | undefined {
  if (node.kind !== 'list' || node.items.length === 0) return undefined;
  return { kind: 'list', values: fields.expressions(node) };
}
