// Holds a suite to its JSON Schema, and puts ajv's findings into words.

import { readFileSync } from 'node:fs';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { nearest, suggest } from '../expression/fault.js';
import type { Location } from '../protocol/diagnostic.js';
import type { Faults } from './faults.js';
import { type Tree, textOf } from './tree.js';

let validator: ValidateFunction | undefined;

function plain(node: Tree): unknown {
  if (node.kind === 'scalar') return node.text;
  if (node.kind === 'list') return node.items.map(plain);
  return node.kind === 'map'
    ? Object.fromEntries([...node.entries].map(([name, { value }]) => [name, plain(value)]))
    : null;
}

interface Found {
  node: Tree;
  /** Where its key stands, and how messages name it. */
  key: Location;
  label: string;
}

function find(root: Tree, pointer: string): Found {
  let found: Found = { node: root, key: root.at, label: 'a suite' };
  for (const part of pointer.split('/').slice(1)) {
    const { node, label } = found;
    const entry =
      node.kind === 'map' ? node.entries.get(part.replaceAll('~1', '/').replaceAll('~0', '~')) : undefined;
    const item = node.kind === 'list' ? node.items[Number(part)] : undefined;
    if (entry) found = { node: entry.value, key: entry.key, label: `\`${entry.name}\`` };
    else if (item) found = { node: item, key: item.at, label: `an item of ${label}` };
  }
  return found;
}

const SHAPES: Record<string, string> = { object: 'a map', array: 'a list', string: 'a single value' };
const KINDS: Record<string, string> = {
  map: 'a map',
  list: 'a list',
  scalar: 'a single value',
  null: 'empty',
};

const TIGHT_COLON = /^\w+:\S/;
const SPACE_HINT = 'put a space after the colon';

function unknownKeyHint(name: string, known: string[]): string {
  if (name.includes('?')) return 'there is no `?:`; write `if(c, a, b)`';
  if (TIGHT_COLON.test(name)) return SPACE_HINT;
  return suggest(name, known) ?? `the keys here are ${known.join(', ')}`;
}

function report(
  { keyword, params, parentSchema }: ErrorObject,
  { node, key, label }: Found,
  faults: Faults,
): void {
  const known = Object.keys(parentSchema?.properties ?? {});
  const entries = node.kind === 'map' ? node.entries : undefined;
  if (keyword === 'additionalProperties') {
    const name: string = params.additionalProperty;
    faults.add(
      entries?.get(name)?.key ?? key,
      `unknown key \`${name}\` in ${label}`,
      unknownKeyHint(name, known),
    );
  } else if (keyword === 'required') {
    const name: string = params.missingProperty;
    const misspelled = [...(entries?.keys() ?? [])].some(
      (other) => !known.includes(other) && (suggest(other, [name]) || other.includes('?')),
    );
    if (!misspelled)
      faults.add(key, `${label} has no \`${name}\``, parentSchema?.properties?.[name]?.description);
  } else if (keyword === 'type') {
    const shapes = [params.type].flat().flatMap((type: string) => SHAPES[type] ?? []);
    faults.add(
      node.at,
      `${label} is ${KINDS[node.kind]}, but must be ${shapes.join(' or ')}`,
      TIGHT_COLON.test(textOf(node) ?? '') ? SPACE_HINT : parentSchema?.description,
    );
  } else {
    const bound = `${keyword.startsWith('min') ? 'at least' : 'at most'} ${params.limit}`;
    faults.add(
      node.at,
      `${label} takes ${bound} ${params.limit === 1 ? 'entry' : 'entries'}`,
      parentSchema?.description,
    );
  }
}

/** A step that has none of these keys is held to the schema of a launch. */
const OTHER_STEPS = ['copy', 'fill', 'allocate', 'for'];
/** A key this near to a known one is read as that, so that nothing is reported as missing for want of it. */
const SURE_SLIPS = 2;

/** Reports a misspelled key and puts it right. Says whether the finding was one. */
function respell(
  { keyword, params, parentSchema }: ErrorObject,
  { node, label }: Found,
  faults: Faults,
): boolean {
  if (keyword !== 'additionalProperties' || node.kind !== 'map') return false;
  const entry = node.entries.get(params.additionalProperty);
  const absent = Object.keys(parentSchema?.properties ?? {}).filter((name) => !node.entries.has(name));
  const known = absent.includes('kernel') ? [...absent, ...OTHER_STEPS] : absent;
  const name = entry && !entry.name.includes(':') && nearest(entry.name, known, SURE_SLIPS);
  if (!name) return false;
  faults.add(entry.key, `unknown key \`${entry.name}\` in ${label}`, suggest(entry.name, [name]));
  node.entries.delete(entry.name);
  node.entries.set(name, { ...entry, name });
  return true;
}

/** These only wrap other findings. A choice's `enum` is for editors: it is checked once `$name` is replaced. */
const WRAPPERS = new Set(['if', 'anyOf', 'enum']);

/** Misspelled keys are put right in `root`, once reported. */
export function checkShape(root: Tree, faults: Faults): void {
  validator ??= new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    validateSchema: false,
    meta: false,
    ownProperties: true,
    code: { optimize: false },
  }).compile(JSON.parse(readFileSync(new URL('../../schemas/suite.schema.json', import.meta.url), 'utf8')));
  validator(plain(root));
  const findings = (validator.errors ?? [])
    .filter(({ keyword, params }) => !WRAPPERS.has(keyword) && params.type !== 'null')
    .map((error) => ({ error, found: find(root, error.instancePath) }))
    .filter(({ found }) => found.node.kind !== 'broken');
  if (findings.filter(({ error, found }) => respell(error, found, faults)).length > 0)
    checkShape(root, faults);
  else for (const { error, found } of findings) report(error, found, faults);
}
