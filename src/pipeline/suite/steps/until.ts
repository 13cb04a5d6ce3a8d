import type { Expression } from '../../../core/protocol/expression.js';
import type { Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';
import * as repeat from './repeat.js';

export interface UntilSpec extends Omit<repeat.RepeatSpec, 'kind'> {
  kind: 'until';
  condition: Expression;
}

export const keys = ['until'];

export function read(node: Tree, context: StepContext): UntilSpec {
  const { fields } = context;
  return {
    ...repeat.read(node, context),
    kind: 'until',
    condition: fields.required(node, 'until', fields.expression),
  };
}

export function nested({ steps }: UntilSpec): UntilSpec['steps'] {
  return steps;
}
