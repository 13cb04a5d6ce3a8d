// Says where and why a suite departs from its JSON Schema. ajv's own findings know no places, and one
// misspelled key gives it several.

import { readFileSync } from 'node:fs';
import { nearest, suggest } from '../expression/fault.js';
import type { Location } from '../protocol/diagnostic.js';
import type { Faults } from './faults.js';
import { type MapNode, type Tree, textOf } from './yaml/tree.js';

interface Schema {
  $ref?: string;
  description?: string;
  type?: string | string[];
  /** A choice's values, for editors, beside any text: the choice is checked once `$name` is replaced. */
  anyOf?: Schema[];
  if?: Schema;
  then?: Schema;
  else?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  required?: string[];
  minProperties?: number;
  maxProperties?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
}

const SUITE: Schema & { definitions: Record<string, Schema> } = JSON.parse(
  readFileSync(new URL('../../schemas/suite.schema.json', import.meta.url), 'utf8'),
);

/** Where a value's key stands, and how messages name it. */
interface Place {
  key: Location;
  label: string;
}

const TYPES = { map: 'object', list: 'array', scalar: 'string', null: 'null', broken: 'null' };
const SHAPES: Record<string, string> = { object: 'a map', array: 'a list', string: 'a single value' };

const TIGHT_COLON = /^\w+:\S/;
const SPACE_HINT = 'put a space after the colon';

/** A step that has none of these keys is held to the schema of a launch. */
const OTHER_STEPS = ['copy', 'fill', 'allocate', 'for'];
/** A key this near to a known one is read as that, so that nothing is reported as missing for want of it. */
const SURE_SLIPS = 2;

function typesOf({ type, anyOf = [] }: Schema): string[] {
  return [type ?? anyOf.flatMap(typesOf)].flat();
}

function meets(node: Tree, condition: Schema): boolean {
  const has = (name: string): boolean => node.kind === 'map' && node.entries.has(name);
  return typesOf(condition).includes(TYPES[node.kind]) && (condition.required ?? []).every(has);
}

function unknownKeyHint(name: string, known: string[]): string {
  if (name.includes('?')) return 'there is no `?:`; write `if(c, a, b)`';
  if (TIGHT_COLON.test(name)) return SPACE_HINT;
  return suggest(name, known) ?? `the keys here are ${known.join(', ')}`;
}

/** Nothing for a key that is not allowed. */
function schemaOfKey(
  name: string,
  { properties = {}, patternProperties = {}, additionalProperties = {} }: Schema,
): Schema | undefined {
  if (Object.hasOwn(properties, name)) return properties[name];
  const pattern = Object.keys(patternProperties).find((each) => new RegExp(each).test(name));
  return pattern ? patternProperties[pattern] : additionalProperties || undefined;
}

/** Reports misspelled keys and puts them right. Says whether there was one. */
function respell({ entries }: MapNode, schema: Schema, { label }: Place, faults: Faults): boolean {
  const before = faults.count;
  for (const entry of [...entries.values()].filter(({ name }) => !schemaOfKey(name, schema))) {
    const absent = Object.keys(schema.properties ?? {}).filter((name) => !entries.has(name));
    const known = absent.includes('kernel') ? [...absent, ...OTHER_STEPS] : absent;
    const name = !entry.name.includes(':') && nearest(entry.name, known, SURE_SLIPS);
    if (!name) continue;
    faults.add(entry.key, `unknown key \`${entry.name}\` in ${label}`, suggest(entry.name, [name]));
    entries.delete(entry.name);
    entries.set(name, { ...entry, name });
  }
  return faults.count > before;
}

function checkKeys({ entries }: MapNode, schema: Schema, { key, label }: Place, faults: Faults): void {
  const known = Object.keys(schema.properties ?? {});
  const strays: string[] = [];
  for (const { name, key: at, value } of entries.values()) {
    const inner = schemaOfKey(name, schema);
    if (inner) check(value, inner, { key: at, label: `\`${name}\`` }, faults);
    else faults.add(at, `unknown key \`${name}\` in ${label}`, unknownKeyHint(name, known));
    if (!inner) strays.push(name);
  }
  for (const name of schema.required ?? []) {
    if (!entries.has(name) && !strays.some((other) => suggest(other, [name]) || other.includes('?')))
      faults.add(key, `${label} has no \`${name}\``, schema.properties?.[name]?.description);
  }
}

/** `whole` is the schema that the node was first held to, where this one is a branch of it. */
function check(node: Tree, schema: Schema, place: Place, faults: Faults, whole: Schema = schema): void {
  if (node.kind === 'broken') return;
  const { label } = place;
  const types = typesOf(schema);
  if (types.length > 0 && !types.includes(TYPES[node.kind])) {
    const shapes = types.flatMap((type) => SHAPES[type] ?? []).join(' or ');
    const hint = TIGHT_COLON.test(textOf(node) ?? '') ? SPACE_HINT : schema.description;
    faults.add(node.at, `${label} is ${SHAPES[TYPES[node.kind]] ?? 'empty'}, but must be ${shapes}`, hint);
    return;
  }
  const checkSize = (size: number, least = 0, most = Infinity): void => {
    const [bound, limit] = size < least ? ['least', least] : ['most', most];
    if (size < least || size > most)
      faults.add(
        node.at,
        `${label} takes at ${bound} ${limit} ${limit === 1 ? 'entry' : 'entries'}`,
        schema.description,
      );
  };
  if (node.kind === 'map') {
    if (respell(node, schema, place, faults)) {
      check(node, whole, place, faults);
      return;
    }
    checkSize(node.entries.size, schema.minProperties, schema.maxProperties);
    if (schema.properties || schema.additionalProperties) checkKeys(node, schema, place, faults);
  } else if (node.kind === 'list') {
    checkSize(node.items.length, schema.minItems, schema.maxItems);
    for (const item of schema.items ? node.items : [])
      check(item, schema.items as Schema, { key: item.at, label: `an item of ${label}` }, faults);
  }
  const branch = schema.if && (meets(node, schema.if) ? schema.then : schema.else);
  const next = schema.$ref ? SUITE.definitions[schema.$ref.replace('#/definitions/', '')] : branch;
  if (next) check(node, next, place, faults, whole);
}

/** Misspelled keys are put right in `root`, once reported. */
export function explainShape(root: Tree, faults: Faults): void {
  check(root, SUITE, { key: root.at, label: 'a suite' }, faults);
}
