// Checks what a caller gives the library. JavaScript callers have no compiler to do it, and a value of the wrong
// type can give a wrong answer without any error.

import { inspect } from 'node:util';
import { Ajv, type SchemaObject } from 'ajv';
import { suggest } from '../core/expression/fault.js';
import { InputError } from '../core/protocol/errors.js';

/** What a value must be, in words, and the test of it. */
export type Rule = [wanted: string, accepts: (value: unknown) => boolean];

/** JSON's types have no function or bigint, and take a Map or a Promise for an object. `class` tells them apart. */
const ajv = new Ajv({ meta: false, validateSchema: false, strict: false }).addKeyword({
  keyword: 'class',
  validate: (names: string[], value: unknown) =>
    names.includes(Object.prototype.toString.call(value).slice(8, -1)),
});

function rule(wanted: string, schema: SchemaObject): Rule {
  return [wanted, (value) => ajv.validate(schema, value)];
}

function oneOrMany(items: SchemaObject): SchemaObject {
  return { anyOf: [items, { type: 'array', items }] };
}

export function wholeFrom(minimum: number): Rule {
  return rule(`a whole number from ${minimum}`, {
    type: 'integer',
    minimum,
    maximum: Number.MAX_SAFE_INTEGER,
  });
}

export function oneOf(words: string[]): Rule {
  return rule(words.join(' or '), { enum: words });
}

function holding(name: string, schema: SchemaObject): SchemaObject {
  return { class: ['Object'], required: [name], maxProperties: 1, properties: { [name]: schema } };
}

const SECONDS = { type: 'number', exclusiveMinimum: 0 };
const OBJECT = rule('an object', { class: ['Object'] });
const TEXT = { type: 'string' };
const RESULTS = {
  type: 'object',
  required: ['cases', 'devices'],
  properties: { cases: { type: 'array' }, devices: { type: 'array' } },
};
/** The bound is there to refuse NaN. */
const VALUE = {
  anyOf: [{ type: 'number', maximum: Infinity }, { class: ['BigInt', 'String', 'Boolean'] }],
};

export const RULES = {
  flag: rule('true or false', { type: 'boolean' }),
  text: rule('a string', TEXT),
  object: OBJECT,
  seconds: rule('a number above 0', SECONDS),
  budget: rule('{ cases: 200 } or { seconds: 90 }', {
    anyOf: [holding('cases', { type: 'integer', minimum: 1 }), holding('seconds', SECONDS)],
  }),
  base: rule("a suite's path, or a revision such as { against: 'HEAD' }", {
    anyOf: [TEXT, holding('against', TEXT)],
  }),
  suite: rule('the text of a suite, or an object', { class: ['String', 'Object'] }),
  texts: rule('a string or a list of strings', oneOrMany(TEXT)),
  results: rule('what `run` or `readResults` gives', RESULTS),
  manyResults: rule('what `run` or `readResults` gives, or a list of those', oneOrMany(RESULTS)),
  settings: rule('an object of names and their values, such as { n: [1024, 4096] }', {
    class: ['Object'],
    additionalProperties: oneOrMany(VALUE),
  }),
  share: rule('a number from 0, such as 0.05 for 5%', { type: 'number', minimum: 0 }),
  saving: rule('a number from 0 and below 1, such as 0.03 for 3%', {
    type: 'number',
    minimum: 0,
    exclusiveMaximum: 1,
  }),
  pairs: rule("a list of pairs of devices, such as [['H100', 'H200']]", {
    type: 'array',
    items: { type: 'array', items: TEXT, minItems: 2, maxItems: 2 },
  }),
  signal: rule('an AbortSignal', {
    type: 'object',
    required: ['addEventListener'],
    properties: { addEventListener: { class: ['Function'] } },
  }),
  callback: rule('a function', { class: ['Function', 'AsyncFunction'] }),
} satisfies Record<string, Rule>;

export function check(name: string, value: unknown, [wanted, accepts]: Rule): void {
  if (accepts(value)) return;
  const shown = inspect(value, { depth: 1, maxArrayLength: 4, maxStringLength: 60, breakLength: Infinity });
  throw new InputError(`\`${name}\` is ${shown.slice(0, 200)}, but must be ${wanted}`);
}

/** Returns the options that are set. */
export function checkOptions<T extends object>(options: T, rules: Record<keyof T & string, Rule>): T {
  check('options', options, OBJECT);
  const names = Object.keys(rules) as (keyof T & string)[];
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(rules, key));
  if (unknown !== undefined)
    throw new InputError(
      `there is no option \`${unknown}\`\n  hint: ${suggest(unknown, names) ?? `there are ${names.join(', ')}`}`,
    );
  const given = names.filter((name) => (options[name] ?? undefined) !== undefined);
  for (const name of given) check(name, options[name], rules[name]);
  return Object.fromEntries(given.map((name) => [name, options[name]])) as T;
}

export function listOf<T>(given: T | readonly T[] | undefined): T[] {
  return given === undefined ? [] : ([given].flat() as T[]);
}
