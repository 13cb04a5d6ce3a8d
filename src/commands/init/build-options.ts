// A compiler's options, taken apart so that a suite can sweep the macros among them.

import { literal } from '../../pipeline/suite/literal.js';

export interface BuildOptions {
  macros: Map<string, string>;
  /** The folders of `-I`. */
  folders: string[];
  /** The other options, as they were. */
  rest: string;
}

/** Drivers differ in what they make of quotes, so a macro that has any stays an option. */
const PLAIN_MACRO = /^([A-Za-z_]\w*)(?:=([^"'\\]*))?$/;

/** Where the program `pastes` tokens, a macro that a parameter would put in brackets stays an option too. */
export function parseBuildOptions(options: string, pastes = false): BuildOptions {
  const words = options.match(/(?:-[DIU]\s+)?(?:"[^"]*"|\S)+/g) ?? [];
  const valueIn = (word: string): string => word.slice(2).trim();
  const removed = new Set(words.filter((word) => word.startsWith('-U')).map(valueIn));
  const [macros, folders, rest] = [new Map<string, string>(), [] as string[], [] as string[]];
  for (const word of words) {
    const [, name, value = '1'] = (word.startsWith('-D') && PLAIN_MACRO.exec(valueIn(word))) || [];
    if (name && !removed.has(name) && !(pastes && needsBrackets(value))) macros.set(name, value);
    else if (word.startsWith('-I')) folders.push(valueIn(word).replaceAll('"', ''));
    else rest.push(word);
  }
  return { macros, folders, rest: rest.join(' ') };
}

/** The digits and the suffix of a number that a parameter gives back with its type and its value. */
function plainNumber(text: string): [digits: string, suffix: string] | undefined {
  const [, digits, suffix = ''] =
    /^(0|-?[1-9]\d*)([ul]*)$/i.exec(text) ??
    /^(\d+\.\d+(?:e[+-]?\d\d?)?|\d+e[+-]?\d\d?)([fh]?)$/i.exec(text) ??
    [];
  return digits ? [digits, suffix] : undefined;
}

/** Any other spelling of a number, such as 0x10 or 010, would reach the kernel changed. In brackets it is a word. */
function needsBrackets(text: string): boolean {
  return !plainNumber(text) && typeof literal(text) !== 'string';
}

/** The value of the parameter that stands for a macro's text, and what follows it in the macro. */
export function parameterFor(text: string): { value: string; suffix: string } {
  const [value = needsBrackets(text) ? `(${text})` : text, suffix = ''] = plainNumber(text) ?? [];
  return { value, suffix };
}
