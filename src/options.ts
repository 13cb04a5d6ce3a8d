// Checks what a caller gives the library. JavaScript callers have no compiler to do it, and a value of the wrong
// type can give a wrong answer without any error.

import { inspect } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { InputError } from './protocol/errors.js';

/** What a value must be, in words, and the test of it. */
export type Rule = [wanted: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string';
const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';
const isResults = (value: unknown): boolean =>
  isRecord(value) && Array.isArray(value.cases) && Array.isArray(value.devices);
const isSetting = (value: unknown): boolean =>
  ['number', 'bigint', 'string', 'boolean'].includes(typeof value) && !Number.isNaN(value);

function oneOrMany(accepts: Rule[1]): Rule[1] {
  return (value) => [value].flat().every(accepts);
}

export function wholeFrom(least: number): Rule {
  return [`a whole number from ${least}`, (value) => Number.isSafeInteger(value) && Number(value) >= least];
}

export const RULES = {
  flag: ['true or false', (value) => typeof value === 'boolean'],
  text: ['a string', isText],
  texts: ['a string or a list of strings', oneOrMany(isText)],
  results: ['what `run` or `readResults` gives', isResults],
  manyResults: ['what `run` or `readResults` gives, or a list of those', oneOrMany(isResults)],
  settings: [
    'an object of names and their values, such as { n: [1024, 4096] }',
    (value) => isRecord(value) && Object.values(value).every(oneOrMany(isSetting)),
  ],
  share: ['a number from 0, such as 0.05 for 5%', (value) => typeof value === 'number' && value >= 0],
  pairs: [
    "a list of pairs of devices, such as [['H100', 'H200']]",
    (value) =>
      Array.isArray(value) &&
      value.every((pair) => Array.isArray(pair) && pair.length === 2 && pair.every(isText)),
  ],
  signal: ['an AbortSignal', (value) => typeof (value as AbortSignal).addEventListener === 'function'],
  callback: ['a function', (value) => typeof value === 'function'],
} satisfies Record<string, Rule>;

export function check(name: string, value: unknown, [wanted, accepts]: Rule): void {
  if (accepts(value)) return;
  const shown = inspect(value, { depth: 1, maxArrayLength: 4, maxStringLength: 60, breakLength: Infinity });
  throw new InputError(`\`${name}\` is ${shown.slice(0, 200)}, but must be ${wanted}`);
}

/**
 * Returns the options that are set. A caller may pass one object to several functions, so an unknown key is
 * refused only where it looks like a slip for a known one.
 */
export function checkOptions<T extends object>(options: T, rules: Record<keyof T & string, Rule>): T {
  check('options', options, ['an object', isRecord]);
  const given: Partial<T> = {};
  for (const name of Object.keys(rules) as (keyof T & string)[]) {
    if ((options[name] ?? undefined) !== undefined) {
      check(name, options[name], rules[name]);
      given[name] = options[name];
      continue;
    }
    const slip = Object.keys(options).find(
      (key) => !(key in rules) && distance(key.toLowerCase(), name.toLowerCase()) <= 1,
    );
    if (slip) throw new InputError(`there is no option \`${slip}\`\n  hint: did you mean \`${name}\`?`);
  }
  return given as T;
}
