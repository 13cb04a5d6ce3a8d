import type { Tree } from '../yaml/tree.js';

export interface PoisonSpec {
  kind: 'poison';
}

/** A buffer without a `fill`. */
export function read(node: Tree): PoisonSpec | undefined {
  return node.kind === 'null' ? { kind: 'poison' } : undefined;
}
