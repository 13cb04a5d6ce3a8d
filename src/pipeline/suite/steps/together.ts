import { field, itemsOf, type Tree } from '../yaml/tree.js';
import type { StepContext } from './context.js';
import type { StepSpec } from './index.js';

export interface TogetherSpec {
  kind: 'together';
  lanes: StepSpec[][];
}

export const keys = ['together'];

export function read(node: Tree, context: StepContext): TogetherSpec {
  return { kind: 'together', lanes: itemsOf(field(node, 'together')).map((lane) => context.read(lane)) };
}

export function nested({ lanes }: TogetherSpec): StepSpec[] {
  return lanes.flat();
}
