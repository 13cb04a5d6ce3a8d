// What a buffer is filled with.

import type { Expression, Scalar, Value } from './expression.js';

/** An expression in `i`. `reads` names the buffers in it, and `indices` holds the enclosing loops' values. */
export interface Formula {
  kind: 'formula';
  expression: Expression;
  reads: string[];
  indices: [string, Value][];
}

export type Fill =
  | { kind: 'poison' }
  | { kind: 'random'; range?: [Scalar, Scalar] }
  | { kind: 'list'; values: Scalar[] }
  | { kind: 'file'; path: string; offset: number; hash: string }
  | Formula;

/** The other buffers that a fill is computed from. */
export function sourcesOf(fill: Fill): string[] {
  return 'reads' in fill ? fill.reads : [];
}
