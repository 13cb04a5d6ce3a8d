import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import { hasKey, type Tree } from '../yaml/tree.js';

export interface LocalSpec {
  kind: 'local';
  bytes: Expression;
}

export function read(node: Tree, fields: Fields): LocalSpec | undefined {
  if (!hasKey(node, 'local')) return undefined;
  return { kind: 'local', bytes: fields.required(node, 'local', fields.expression) };
}
