import { dirname, resolve } from 'node:path';
import type { Expression, Functions } from '../../core/protocol/expression.js';
import type { Faults } from './faults.js';
import type { Path, Text } from './model-parts.js';
import { field, itemsOf, type Tree } from './yaml/tree.js';

const CALLED = /(?<![\p{L}\p{M}\p{N}_])[\p{L}\p{M}\p{N}_]+(?=\s*\()/gu;

/**
 * Reads the fields of suites. A missing or malformed field gives an empty or `broken` value, so that
 * reading can go on.
 */
export class Fields {
  readonly faults: Faults;
  readonly #functions: Functions;

  constructor(faults: Faults, functions: Functions = new Map()) {
    this.faults = faults;
    this.#functions = functions;
  }

  expression = (node: Tree): Expression => {
    const text =
      node.kind === 'scalar'
        ? node.text.trim().replace(/^(True|TRUE|False|FALSE)$/, (word) => word.toLowerCase())
        : '';
    if (node.kind === 'scalar' && text === '') this.faults.add(node.at, 'the expression is empty');
    const called = new Set(text.match(CALLED));
    const functions = [...this.#functions].filter(([name]) => called.has(name));
    return { text, at: node.at, ...(functions.length > 0 && { functions }) };
  };

  expressions = (node: Tree | undefined): Expression[] => itemsOf(node).map(this.expression);

  text = (node: Tree): Text =>
    node.kind === 'scalar' ? { text: node.text, at: node.at } : { text: '', at: node.at, broken: true };

  path = (node: Tree): Path => ({ ...this.text(node), folder: dirname(resolve(node.at.file)) });

  optional<T>(node: Tree | undefined, name: string, read: (node: Tree) => T): T | undefined {
    const value = field(node, name);
    return value && read(value);
  }

  /** Reads a node as the first of these kinds that takes it. The last must take any node. */
  firstOf<T>(kinds: Record<string, { read(node: Tree, fields: Fields): T | undefined }>, node: Tree): T {
    let spec: T | undefined;
    for (const kind of Object.values(kinds)) spec ??= kind.read(node, this);
    return spec as T;
  }

  required<T>(node: Tree, name: string, read: (node: Tree) => T): T {
    return read(field(node, name) ?? { kind: 'broken', at: node.at });
  }
}
