import type { Expression } from '../../../core/protocol/expression.js';
import type { Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';

export interface AllocateSpec {
  kind: 'allocate';
  buffers: Expression[];
}

export const keys = ['allocate'];

export function read(node: Tree, { fields }: StepContext): AllocateSpec {
  return { kind: 'allocate', buffers: fields.required(node, 'allocate', fields.expressions) };
}
