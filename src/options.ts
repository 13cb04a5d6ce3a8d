// Checks what a caller gives the library. JavaScript callers have no compiler to do it, and a value of the wrong
// type can give a wrong answer without any error.

import { inspect } from 'node:util';
import { Ajv, type SchemaObject } from 'ajv';
import { distance } from 'fastest-levenshtein';
import { InputError } from './core/protocol/errors.js';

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

const OBJECT = rule('an object', { class: ['Object'] });
const TEXT = { type: 'string' };
const RESULTS = {
  type: 'object',
  required: ['cases', 'devices'],
  properties: { cases: { type: 'array' }, devices: { type: 'array' } },
};
/** The bound is there to refuse NaN. */
const SETTING = {
  anyOf: [{ type: 'number', maximum: Infinity }, { class: ['BigInt', 'String', 'Boolean'] }],
};

export const RULES = {
  flag: rule('true or false', { type: 'boolean' }),
  text: rule('a string', TEXT),
  texts: rule('a string or a list of strings', oneOrMany(TEXT)),
  results: rule('what `run` or `readResults` gives', RESULTS),
  manyResults: rule('what `run` or `readResults` gives, or a list of those', oneOrMany(RESULTS)),
  settings: rule('an object of names and their values, such as { n: [1024, 4096] }', {
    class: ['Object'],
    additionalProperties: oneOrMany(SETTING),
  }),
  share: rule('a number from 0, such as 0.05 for 5%', { type: 'number', minimum: 0 }),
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

/**
 * Returns the options that are set. A caller may pass one object to several functions, so an unknown key is
 * refused only where it looks like a typo of a known one.
 */
export function checkOptions<T extends object>(options: T, rules: Record<keyof T & string, Rule>): T {
  check('options', options, OBJECT);
  const given: Partial<T> = {};
  for (const name of Object.keys(rules) as (keyof T & string)[]) {
    if ((options[name] ?? undefined) !== undefined) {
      check(name, options[name], rules[name]);
      given[name] = options[name];
      continue;
    }
    const typo = Object.keys(options).find(
      (key) => !(key in rules) && distance(key.toLowerCase(), name.toLowerCase()) <= 1,
    );
    if (typo) throw new InputError(`there is no option \`${typo}\`\n  hint: did you mean \`${name}\`?`);
  }
  return given as T;
}
