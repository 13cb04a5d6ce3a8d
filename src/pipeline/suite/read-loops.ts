// The `for` of a step or a check.

import type { Sequence } from '../../core/protocol/expression.js';
import type { Fields } from './fields.js';
import type { LoopSpec } from './model-parts.js';
import { readRange } from './read-parameters.js';
import { entriesOf, type Tree } from './yaml/tree.js';

/** A check is tried at every corner of its indices, and each index doubles their number. */
const MAX_INDICES = 6;

export function readLoops(node: Tree | undefined, fields: Fields): LoopSpec[] {
  const sequence = (value: Tree): Sequence => {
    if (value.kind === 'map') return readRange(value, fields);
    return value.kind === 'list'
      ? { values: fields.expressions(value) }
      : { count: fields.expression(value) };
  };
  if (node && entriesOf(node).length > MAX_INDICES)
    fields.faults.add(
      node.at,
      `a \`for\` has at most ${MAX_INDICES} indices`,
      'nest loops, or loop with `all(k, n, …)`',
    );
  // An index with no name stands for a `for` that could not be read.
  if (node && (node.kind !== 'map' || node.entries.size > MAX_INDICES))
    return [{ name: '', at: node.at, over: { count: { text: '', at: node.at } } }];
  return entriesOf(node).map(({ name, key, value }) => ({ name, at: key, over: sequence(value) }));
}
