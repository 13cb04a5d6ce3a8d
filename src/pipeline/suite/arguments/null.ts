import type { Location } from '../../../core/protocol/diagnostic.js';
import type { Tree } from '../yaml/tree.js';

export interface NullSpec {
  kind: 'null';
  at: Location;
}

export function read({ kind, at }: Tree): NullSpec | undefined {
  return kind === 'null' ? { kind, at } : undefined;
}
