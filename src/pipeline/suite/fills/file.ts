import type { Expression } from '../../../core/protocol/expression.js';
import type { Fields } from '../fields.js';
import type { Path, Text } from '../model-parts.js';
import { itemsOf, type Tree } from '../yaml/tree.js';

export interface FileSpec {
  kind: 'file';
  path: Path;
  format?: Text;
  columns?: Text[];
  header?: Expression;
}

export const givesLength = true;

export function read(node: Tree, fields: Fields): FileSpec | undefined {
  return fields.optional(node, 'file', (path) => ({
    kind: 'file',
    path: fields.path(path),
    format: fields.optional(node, 'format', fields.text),
    columns: fields.optional(node, 'columns', (columns) => itemsOf(columns).map(fields.text)),
    header: fields.optional(node, 'header', fields.expression),
  }));
}
