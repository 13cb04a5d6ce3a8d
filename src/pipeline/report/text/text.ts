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

/** `a, b and c`, or past `most` words `a, b and 5 more`. */
export function listed(words: string[], most = Infinity): string {
  const shown =
    words.length > most ? [...words.slice(0, most - 1), `${words.length - most + 1} more`] : words;
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(' and ');
}

function sharedStart(texts: string[][]): number {
  const [first = []] = texts;
  const differs = first.findIndex((letter, at) => texts.some((text) => text[at] !== letter));
  return differs < 0 ? first.length : differs;
}

/** Labels of at most `length` characters. What they all begin or end with is cut before what tells them apart. */
export function distinguish(labels: string[], length: number): string[] {
  const texts = labels.map((label) => [...oneLine(label)]);
  const excess = Math.max(...texts.map((text) => text.length)) - length;
  if (excess <= 0) return texts.map((text) => text.join(''));
  const alike = new Set(labels).size < 2;
  const head = alike ? 0 : Math.min(sharedStart(texts), excess + 1);
  const rests = head > 1 ? texts.map((text) => ['…', ...text.slice(head)]) : texts;
  const tailCut = rests.map((text) => shorten(text.join(''), length));
  if (new Set(tailCut).size === new Set(labels).size) return tailCut;
  const half = Math.floor(length / 2);
  return rests.map((text) =>
    (text.length > length ? [...text.slice(0, length - half - 1), '…', ...text.slice(-half)] : text).join(''),
  );
}

/** A message in parts. Every second part is code, which stood between backticks. */
export function splitCode(message: unknown): string[] {
  return String(message ?? '').split(/`([^`\n]+)`/);
}
