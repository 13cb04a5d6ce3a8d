import { createRequire } from 'node:module';
import { explainShape } from './explain-shape.js';
import type { Faults } from './faults.js';
import { entriesOf, type Tree, textOf } from './yaml/tree.js';

/** The suite schema as the build has compiled it with ajv. The path also holds where the sources are run directly. */
const conforms: (data: unknown) => boolean = createRequire(import.meta.url)('../../dist/suite/schema.cjs');

function plain(node: Tree): unknown {
  if (node.kind === 'map')
    return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, plain(value)]));
  return node.kind === 'list' ? node.items.map(plain) : (textOf(node) ?? null);
}

/** Holds a suite to its JSON Schema. */
export function checkShape(root: Tree, faults: Faults): void {
  if (conforms(plain(root))) return;
  explainShape(root, faults);
  if (faults.count === 0) faults.add(root.at, 'the suite does not follow schemas/suite.schema.json');
}
