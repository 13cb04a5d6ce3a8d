import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import { type Tree, textOf } from '../yaml/tree.js';

export interface NormalSpec {
  kind: 'normal';
  at: Location;
  /** The mean and the standard deviation. */
  parameters?: Expression[];
  /** Set where it is written as the bare word. */
  word?: Expression;
}

export function read(node: Tree, fields: Fields): NormalSpec | undefined {
  if (textOf(node) === 'normal') return { kind: 'normal', at: node.at, word: fields.expression(node) };
  return fields.optional(node, 'normal', (given) => ({
    kind: 'normal',
    at: given.at,
    parameters: fields.expressions(given),
  }));
}
