// Writing a suite's YAML by hand, which keeps its comments and its short forms.

import { parseType } from '../protocol/element.js';

/** The parameters for a work-group's size, by the number of dimensions. */
export const GROUP_NAMES = [['group'], ['gx', 'gy'], ['gx', 'gy', 'gz']];

const YAML_WORD = /^(true|false|null)$/i;

/** Any text as a YAML scalar that may stand anywhere, in brackets too. */
export function quoted(text: string): string {
  const plain = /^-?\w[\w./+*-]*( [\w./+*-]+)*$/.test(text) && !YAML_WORD.test(text);
  // YAML has line breaks and control characters that JSON leaves as they are.
  const escaped = (odd: string): string => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return plain ? text : JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, escaped);
}

/** The same for a field in which `$` would bring in a value. */
export function verbatim(text: string): string {
  return quoted(text.replaceAll('$', '$$$$'));
}

export function listed(items: (string | number)[]): string {
  return items.length === 1 ? String(items[0]) : `[${items.join(', ')}]`;
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A key with these lines under it; nothing if there are none. */
export function section(head: string, lines: string[]): string[] {
  return lines.length > 0 ? [head, ...indented(lines)] : [];
}

/** Gives each name once, with a `_` added where it is taken, or where expressions or YAML reserve it. */
export function namer(taken: Iterable<string> = []): (wanted: string) => string {
  const used = new Set(['i', 'time', 'device', ...taken]);
  return function claim(wanted: string): string {
    const name = wanted.replace(/^\d|\W/g, '_');
    if (used.has(name) || YAML_WORD.test(name) || parseType(name)) return claim(`${name}_`);
    used.add(name);
    return name;
  };
}
