import type { Fields } from '../fields.js';
import type { MapNode, Tree } from '../yaml/tree.js';
import type { StepSpec } from './index.js';

/** What the reader of a step is given. */
export interface StepContext {
  fields: Fields;
  /** The benchmark that the step belongs to. */
  benchmark: MapNode;
  /** Reads steps that stand inside this one. */
  read(node: Tree | undefined): StepSpec[];
}
