import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import { type Tree, textOf } from '../yaml/tree.js';

export interface RandomSpec {
  kind: 'random';
  range?: Expression[];
  at: Location;
}

export function read(node: Tree, fields: Fields): RandomSpec | undefined {
  if (textOf(node) === 'random') return { kind: 'random', at: node.at };
  return fields.optional(node, 'random', (range) => ({
    kind: 'random',
    range: fields.expressions(range),
    at: range.at,
  }));
}
