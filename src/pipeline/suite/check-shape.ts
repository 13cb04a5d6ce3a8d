import type { ErrorObject } from 'ajv';
import { explainShape } from './explain-shape.js';
import type { Faults } from './faults.js';
import { validatorOf } from './schema.js';
import { entriesOf, type Tree, textOf } from './yaml/tree.js';

function plain(node: Tree): unknown {
  if (node.kind === 'map')
    return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, plain(value)]));
  return node.kind === 'list' ? node.items.map(plain) : (textOf(node) ?? null);
}

function errorsIn(root: Tree): ErrorObject[] {
  const validate = validatorOf('verbose');
  return validate(plain(root)) ? [] : (validate.errors ?? []);
}

/** Validates a suite against its JSON Schema. Misspelled keys are reported, and corrected in `root`. */
export function checkShape(root: Tree, faults: Faults): void {
  if (validatorOf('quick')(plain(root))) return;
  explainShape(root, errorsIn, faults);
  if (faults.count === 0) faults.add(root.at, 'the suite does not follow schemas/suite.schema.json');
}
