import type { Expression } from '../../../core/protocol/expression.js';
import type { Path, Text } from '../model-parts.js';
import { field, itemsOf, type Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';

export interface ProgramStepSpec {
  kind: 'program';
  /** Any of its words may name a file beside the suite. */
  command: Path[];
  inputs: Expression[];
  outputs: Expression[];
  /** The parameters that the program sees. Default: all. */
  depends?: Text[];
}

export const keys = ['program'];

export function read(node: Tree, { fields }: StepContext): ProgramStepSpec {
  return {
    kind: 'program',
    command: fields.required(node, 'program', (words) => itemsOf(words).map(fields.path)),
    inputs: fields.expressions(field(node, 'in')),
    outputs: fields.required(node, 'out', fields.expressions),
    depends: fields.optional(node, 'depends', (names) => itemsOf(names).map(fields.text)),
  };
}
