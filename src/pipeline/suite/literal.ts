// The values of parameters, in a suite or after `--set`.

import { parseNumber } from '../../core/expression/syntax/number.js';
import type { Value } from '../../core/protocol/expression.js';

export function literal(text: string): Value {
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return /^t/i.test(text);
  return parseNumber(text) ?? text;
}

/** A path whose file has a short ending, as in `data/cat.png`. */
const PATH = /^[\p{L}\d_./-]+\.\p{L}[\p{L}\d]{1,2}$/u;

/** Why an unquoted word is probably a mistake; undefined if it is acceptable. */
export function wordFault(word: string): [message: string, hint: string] | undefined {
  if (PATH.test(word)) return undefined;
  if (/^-?\d[\d.]*,\s?\d/.test(word)) {
    return [
      `\`${word}\` has a comma in it`,
      'write a decimal point, not a decimal comma, and no thousands separators; a list stands in `[ ]`',
    ];
  }
  if (/^-?\d[\d_ .']*(f|[kmgt]i?b?)?$/i.test(word))
    return [`\`${word}\` is not a number`, 'write plain digits; the suffixes are k, M, G, Ki, Mi and Gi'];
  if (!/^-\p{L}/u.test(word) && /[\p{L}\d]/u.test(word) && /[*/+%()<>=&|^,$]| - |^\d+-\d+$/.test(word)) {
    return [
      `a parameter's value is a literal, and \`${word}\` looks like an expression`,
      'compute it under `let`, or quote it to mean a word',
    ];
  }
  return undefined;
}

/** Equal for values that differ only in spelling, such as 1Ki, 1024 and 1024.0. */
export function valueKey(value: Value): string {
  return typeof value === 'number' && Number.isInteger(value) ? String(BigInt(value)) : String(value);
}

/** The place of the first row that repeats an earlier one, or -1. */
export function firstRepeat(rows: Value[][]): number {
  const seen = new Set<string>();
  return rows.findIndex((row) => seen.size === seen.add(JSON.stringify(row.map(valueKey))).size);
}
