import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import { type Tree, textOf } from '../yaml/tree.js';

export interface PermutationSpec {
  kind: 'permutation';
  at: Location;
  word: Expression;
}

export function read(node: Tree, fields: Fields): PermutationSpec | undefined {
  return textOf(node) === 'permutation'
    ? { kind: 'permutation', at: node.at, word: fields.expression(node) }
    : undefined;
}
