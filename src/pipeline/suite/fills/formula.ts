import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Tree } from '../yaml/tree.js';

export interface FormulaSpec {
  kind: 'formula';
  expression: Expression;
}

/** Takes whatever no other kind does. */
export function read(node: Tree, fields: Fields): FormulaSpec {
  return { kind: 'formula', expression: fields.expression(node) };
}
