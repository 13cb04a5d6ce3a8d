// Turns ajv's errors about a suite into messages with a place in the file, a cause and a hint.

import type { ErrorObject } from 'ajv';
import { nearest, suggest } from '../../core/expression/fault.js';
import type { Location } from '../../core/protocol/diagnostic.js';
import type { Faults } from './faults.js';
import { STEP_KEYS } from './steps/index.js';
import { entriesOf, type Tree, textOf } from './yaml/tree.js';

/** What messages quote from the part of the schema that an error comes from. */
interface Schema {
  description?: string;
  type?: string | string[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
}

/** An error of ajv's, with the node of the suite that it is about. */
interface PlacedError {
  keyword: string;
  params: ErrorObject['params'];
  schema: Schema;
  node: Tree;
  /** Where the node's key stands. */
  key: Location;
  /** How messages name the node. */
  label: string;
}

const NODE_SHAPES = { map: 'a map', list: 'a list', scalar: 'a single value', null: 'empty', broken: '' };
const TYPE_SHAPES: Record<string, string> = { object: 'a map', array: 'a list', string: 'a single value' };

const TIGHT_COLON = /^\w+:\S/;
const SPACE_HINT = 'put a space after the colon';

/** A key within this many typos of a known one is taken to mean that one. */
const MOST_TYPOS = 2;

/** Follows the error's JSON pointer into the tree. */
function place(root: Tree, { instancePath, keyword, params, parentSchema }: ErrorObject): PlacedError {
  let [node, key, label] = [root, root.at, 'a suite'];
  for (const segment of instancePath.split('/').slice(1)) {
    const name = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    const entry = node.kind === 'map' ? node.entries.get(name) : undefined;
    const item = node.kind === 'list' ? node.items[Number(name)] : undefined;
    if (entry) [node, key, label] = [entry.value, entry.key, `\`${name}\``];
    else if (item) [node, key, label] = [item, item.at, `an item of ${label}`];
  }
  return { keyword, params, schema: parentSchema as Schema, node, key, label };
}

/** Reports an unknown key that is a misspelling, and corrects it in the tree. Says whether it was one. */
function correctKey({ keyword, params, schema, node, label }: PlacedError, faults: Faults): boolean {
  if (keyword !== 'additionalProperties' || node.kind !== 'map') return false;
  const entry = node.entries.get(params.additionalProperty);
  if (!entry || entry.name.includes(':')) return false;
  const absent = Object.keys(schema.properties ?? {}).filter((name) => !node.entries.has(name));
  // A step of no known kind is validated as a launch, so there the key may have been meant to name its kind.
  const name = nearest(
    entry.name,
    absent.includes('kernel') ? [...absent, ...STEP_KEYS] : absent,
    MOST_TYPOS,
  );
  if (!name || name === entry.name) return false;
  faults.add(entry.key, `unknown key \`${entry.name}\` in ${label}`, suggest(entry.name, [name]));
  node.entries.delete(entry.name);
  node.entries.set(name, { ...entry, name });
  return true;
}

function wrongType({ schema, node, label }: PlacedError, faults: Faults): void {
  const types = (schema.anyOf ?? [schema]).flatMap(({ type }) => type ?? []);
  const shapes = types.flatMap((type) => TYPE_SHAPES[type] ?? []).join(' or ');
  const hint = TIGHT_COLON.test(textOf(node) ?? '') ? SPACE_HINT : schema.description;
  faults.add(node.at, `${label} is ${NODE_SHAPES[node.kind]}, but must be ${shapes}`, hint);
}

function wrongSize({ keyword, params: { limit }, schema, node, label }: PlacedError, faults: Faults): void {
  const bound = keyword.startsWith('min') ? 'least' : 'most';
  const entries = limit === 1 ? 'entry' : 'entries';
  faults.add(node.at, `${label} takes at ${bound} ${limit} ${entries}`, schema.description);
}

function unknownKeyHint(name: string, known: string[]): string {
  if (name.includes('?')) return 'there is no `?:`; write `if(c, a, b)`';
  if (TIGHT_COLON.test(name)) return SPACE_HINT;
  if (name === 'while' && known.includes('until')) return 'write `until`, with the opposite condition';
  return suggest(name, known) ?? `the keys here are ${known.join(', ')}`;
}

function unknownKey({ params, schema, node, key, label }: PlacedError, faults: Faults): void {
  const name: string = params.additionalProperty;
  const at = (node.kind === 'map' && node.entries.get(name)?.key) || key;
  const hint = unknownKeyHint(name, Object.keys(schema.properties ?? {}));
  faults.add(at, `unknown key \`${name}\` in ${label}`, hint);
}

function missingKey({ params, schema, node, key, label }: PlacedError, faults: Faults): void {
  const { properties = {}, additionalProperties } = schema;
  const missing: string = params.missingProperty;
  // An unknown key that was probably meant as this one has a message of its own, which is enough.
  const standsIn = (name: string): boolean =>
    !Object.hasOwn(properties, name) && (name.includes('?') || suggest(name, [missing]) !== undefined);
  if (additionalProperties === false && entriesOf(node).some(({ name }) => standsIn(name))) return;
  faults.add(key, `${label} has no \`${missing}\``, properties[missing]?.description);
}

/** By ajv's keyword. `if` is absent because its error only repeats those of the branch that it chose. */
const EXPLAINERS: Record<string, (error: PlacedError, faults: Faults) => void> = {
  type: wrongType,
  // The schema uses `anyOf` only to offer editors a list of words beside any single value.
  anyOf: wrongType,
  minItems: wrongSize,
  maxItems: wrongSize,
  minProperties: wrongSize,
  maxProperties: wrongSize,
  additionalProperties: unknownKey,
  required: missingKey,
};

/**
 * Adds a fault for each error that `validate` finds in `root`. Misspelled keys are reported first and
 * corrected in `root`, which is then validated again, so that one typo gives one message.
 */
export function explainShape(root: Tree, validate: (root: Tree) => ErrorObject[], faults: Faults): void {
  let errors: PlacedError[];
  do {
    errors = validate(root)
      .filter(({ schemaPath }) => !schemaPath.includes('/anyOf/'))
      .map((error) => place(root, error));
  } while (errors.filter((error) => correctKey(error, faults)).length > 0);
  for (const error of errors) {
    // A `broken` node has been reported by the YAML reader.
    if (error.node.kind !== 'broken') EXPLAINERS[error.keyword]?.(error, faults);
  }
}
