import { createRequire } from 'node:module';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { explainShape } from './explain-shape.js';
import type { Faults } from './faults.js';
import { entriesOf, type Tree, textOf } from './yaml/tree.js';

const require = createRequire(import.meta.url);

/** The suite schema, compiled by the build. The path goes through `dist` so that it also works from `src`. */
const conforms: ValidateFunction = require('../../dist/suite/schema.cjs');

function plain(node: Tree): unknown {
  if (node.kind === 'map')
    return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, plain(value)]));
  return node.kind === 'list' ? node.items.map(plain) : (textOf(node) ?? null);
}

function errorsIn(root: Tree): ErrorObject[] {
  const validate: ValidateFunction = require('../../dist/suite/schema-errors.cjs');
  return validate(plain(root)) ? [] : (validate.errors ?? []);
}

/** Validates a suite against its JSON Schema. Misspelled keys are reported, and corrected in `root`. */
export function checkShape(root: Tree, faults: Faults): void {
  if (conforms(plain(root))) return;
  explainShape(root, errorsIn, faults);
  if (faults.count === 0) faults.add(root.at, 'the suite does not follow schemas/suite.schema.json');
}
