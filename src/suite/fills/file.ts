import type { Fields } from '../fields.js';
import type { Path } from '../model.js';
import type { Tree } from '../yaml/tree.js';

export interface FileSpec {
  kind: 'file';
  path: Path;
}

export const givesLength = true;

export function read(node: Tree, fields: Fields): FileSpec | undefined {
  return fields.optional(node, 'file', (path) => ({ kind: 'file', path: fields.path(path) }));
}
