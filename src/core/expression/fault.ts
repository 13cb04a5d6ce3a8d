import { closest, distance } from 'fastest-levenshtein';
import { type Location, SuiteError } from '../protocol/diagnostic.js';
import type { Expression, Value } from '../protocol/expression.js';

/** A part of an expression, by offsets into its text. */
export interface Span {
  source: Expression;
  start: number;
  end: number;
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end).trim();
}

/**
 * The place of a span in the file. Where the file spells the expression differently, as with escapes, it is
 * the place of the whole expression.
 */
function locate({ source: { text, at }, start, end }: Span): Location {
  if (!at.excerpt.startsWith(text, at.column - 1)) return at;
  return { ...at, column: at.column + start, length: text.slice(start, end).trimEnd().length };
}

export function faultAt(span: Span, message: string, hint?: string): SuiteError {
  return new SuiteError([{ at: locate(span), message, hint }]);
}

/** An error without a message. It is thrown on the use of a name whose faulty definition is already reported. */
export function alreadyReported(): SuiteError {
  return new SuiteError([]);
}

/** A value as messages show it. */
export function show(value: Value): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value !== 'number') return String(value);
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  // Two decimals, unless that would hide that the value is not whole.
  const short = Number(value.toFixed(2));
  return String(Math.abs(value) < 1 || Number.isInteger(short) ? value : short);
}

/** The closest known name within the given number of typos. A short name is allowed fewer. */
export function nearest(name: string, known: readonly string[], slips: number): string | undefined {
  if (known.length === 0) return undefined;
  const best = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const allowed = Math.min(slips, Math.ceil(name.length / 2), name.length - 1);
  return distance(name.toLowerCase(), best.toLowerCase()) <= allowed ? best : undefined;
}

/** "did you mean …?", if one of the known names is near. */
export function suggest(name: string, known: readonly string[]): string | undefined {
  const best = nearest(name, known, 3);
  return best && `did you mean \`${best}\`?`;
}
