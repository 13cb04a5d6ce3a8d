import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Tree } from '../yaml/tree.js';

/** A buffer or a number. Which of the two is known only once the expression is compiled. */
export interface PlainSpec {
  kind: 'plain';
  value: Expression;
}

export function read(node: Tree, fields: Fields): PlainSpec | undefined {
  return node.kind === 'map' ? undefined : { kind: 'plain', value: fields.expression(node) };
}
