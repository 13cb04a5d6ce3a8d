// Holds a suite to its JSON Schema, and puts ajv's findings into words.

import { readFileSync } from 'node:fs';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { suggest } from '../expression/fault.js';
import type { Location } from '../protocol/diagnostic.js';
import type { Faults } from './faults.js';
import type { Tree } from './tree.js';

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

function unknownKeyHint(name: string, known: string[]): string {
  if (name.includes('?')) return 'there is no `?:`; write `if(c, a, b)`';
  if (/^\w+:/.test(name)) return 'put a space after the colon';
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
      (other) => !known.includes(other) && suggest(other, [name]),
    );
    if (!misspelled)
      faults.add(key, `${label} has no \`${name}\``, parentSchema?.properties?.[name]?.description);
  } else if (keyword === 'type') {
    const shapes = [params.type].flat().flatMap((type: string) => SHAPES[type] ?? []);
    faults.add(
      node.at,
      `${label} is ${KINDS[node.kind]}, but must be ${shapes.join(' or ')}`,
      parentSchema?.description,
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

/** These only wrap other findings. A choice's `enum` is for editors: it is checked once `$name` is replaced. */
const WRAPPERS = new Set(['if', 'anyOf', 'enum']);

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
  for (const error of validator.errors ?? []) {
    const found = find(root, error.instancePath);
    if (!WRAPPERS.has(error.keyword) && error.params.type !== 'null' && found.node.kind !== 'broken')
      report(error, found, faults);
  }
}
