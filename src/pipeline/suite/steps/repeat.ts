import type { LoopSpec } from '../model-parts.js';
import { readLoops } from '../read-loops.js';
import type { Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';
import type { StepSpec } from './index.js';

export interface RepeatSpec {
  kind: 'repeat';
  loops: LoopSpec[];
  steps: StepSpec[];
}

export const keys = ['for', 'do'];

export function read(node: Tree, context: StepContext): RepeatSpec {
  const { fields } = context;
  return {
    kind: 'repeat',
    loops: fields.required(node, 'for', (loops) => readLoops(loops, fields)),
    steps: fields.required(node, 'do', (steps) => context.read(steps)),
  };
}

export function nested({ steps }: RepeatSpec): StepSpec[] {
  return steps;
}
