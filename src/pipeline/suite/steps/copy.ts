import type { Expression } from '../../../core/protocol/expression.js';
import type { Text } from '../model-parts.js';
import type { Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';

export interface CopySpec {
  kind: 'copy';
  from: Expression;
  to: Expression;
  via?: Text;
  /** Where a part begins in the source and in the target, and its size. */
  origin?: Expression[];
  destination?: Expression[];
  size?: Expression[];
}

export const keys = ['copy'];

export function read(node: Tree, { fields }: StepContext): CopySpec {
  return {
    kind: 'copy',
    from: fields.required(node, 'copy', fields.expression),
    to: fields.required(node, 'to', fields.expression),
    via: fields.optional(node, 'via', fields.text),
    origin: fields.optional(node, 'from', fields.expressions),
    destination: fields.optional(node, 'at', fields.expressions),
    size: fields.optional(node, 'size', fields.expressions),
  };
}
