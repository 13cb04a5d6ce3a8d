import type { Expression } from '../../../core/protocol/expression.js';
import type { Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';

export interface FillStepSpec {
  kind: 'fill';
  buffer: Expression;
  with: Expression;
}

export const keys = ['fill'];

export function read(node: Tree, { fields }: StepContext): FillStepSpec {
  return {
    kind: 'fill',
    buffer: fields.required(node, 'fill', fields.expression),
    with: fields.required(node, 'with', fields.expression),
  };
}
