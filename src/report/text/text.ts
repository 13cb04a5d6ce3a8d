import { stripVTControlCharacters } from 'node:util';

/** Control characters except tab and newline, overrides of the writing direction, and what XML forbids. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu;

/** Text without characters that could control a terminal or make an XML file invalid. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '');
}

/** A message as its lines, without the colours that a compiler may have put in. */
export function linesOf(message: string): string[] {
  return printable(stripVTControlCharacters(message)).trimEnd().split('\n');
}

export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n]+/g, ' ');
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${printable(text.slice(0, length - 1))}…`;
}
