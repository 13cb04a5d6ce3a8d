// A table's text as rows of cells. Papa Parse finds the delimiter, and splits the rows.

import { createRequire } from 'node:module';
import type * as Papa from 'papaparse';
import type { Refuse } from '../decoded.js';
import { isNumber } from './numbers.js';

export interface Row {
  cells: string[];
  /** The number of cells without the empty ones at the end, with which spreadsheets pad a row. */
  length: number;
  comment: boolean;
  text: string;
  /** Where it begins in the table's text. */
  start: number;
}

/** A line that begins with `#`, other than a spreadsheet's `#N/A` or `#DIV/0!`. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?]).*/;
/** The delimiter is looked for in this many lines. */
const SAMPLE = 20;

export const TITLE_CURE = 'begin a title with `#`';

/** Loaded late, since few runs need it. */
function library(): typeof Papa {
  return createRequire(import.meta.url)('papaparse');
}

/** The last lines of numbers, back to the header at most. */
function lastLines(text: string): string[] {
  const lines: string[] = [];
  for (let end = text.length; end > 0 && lines.length < SAMPLE; ) {
    const start = text.lastIndexOf('\n', end - 1) + 1;
    const line = text.slice(start, end);
    end = start - 1;
    if (COMMENT.test(line)) continue;
    if (/\d|\b(nan|inf)/i.test(line)) lines.unshift(line);
    else if (lines.length > 0 && /\p{L}/u.test(line)) break;
  }
  return lines;
}

function delimiterOf(text: string): string {
  // Only a sign beside a number shows the delimiter, not one in quotes or between words.
  const lines = lastLines(text)
    .map((line) =>
      line.replace(/"[^"]*"?|\b(nan|inf|infinity)\b/gi, '0').replace(/(?<=\p{L})[;,] ?(?=\p{L})/gu, ''),
    )
    .filter((line) => line.includes(',') || !isNumber(line.trim()));
  // The third quarter of them is clear of both a title and a last line that was cut short.
  const sample = lines.slice(lines.length / 2, Math.ceil(lines.length * 0.75)).join('\n');
  const guess = (...delimitersToGuess: string[]): string | undefined => {
    const { errors, meta } = library().parse(sample, { delimitersToGuess, newline: '\n' });
    return errors.some(({ type }) => type === 'Delimiter') ? undefined : meta.delimiter;
  };
  // Beside semicolons or tabs, commas stand before decimals.
  return guess(';', '\t') ?? guess(',') ?? ' ';
}

export function equallyLong(a: Pick<Row, 'cells' | 'length'>, b: Row): boolean {
  return a.length === b.length || a.cells.length === b.cells.length;
}

export class Rows {
  readonly delimiter: string;
  /** Whether any run of spaces and tabs parts the cells. */
  readonly spaced: boolean;
  readonly #text: string;
  readonly #refuse: Refuse;

  constructor(file: Buffer, refuse: Refuse) {
    const saved = new TextDecoder().decode(file);
    if (saved.includes('\0')) refuse('holds NUL bytes, as UTF-16 or binary data does: save it as UTF-8 text');
    const text = saved
      .replace(/\r\n?/g, '\n')
      .replace(/^ +|^\t+(?=# )/gm, '')
      // A quote in a comment must not open a cell.
      .replace(new RegExp(COMMENT, 'gm'), (comment) => comment.replaceAll('"', ''));
    this.delimiter = delimiterOf(text);
    this.spaced = this.delimiter === ' ';
    this.#text = this.spaced ? text.replace(/^[ \t]+/gm, '').replaceAll('\t', '  ') : text;
    this.#refuse = refuse;
  }

  /** Counts from the top, so it is for messages only. */
  lineOf({ start }: Pick<Row, 'start'>): string {
    let line = 1;
    for (let at = 0; at < start; at++) if (this.#text[at] === '\n') line++;
    return `line ${line}`;
  }

  between(upper: Row, lower: Row): string {
    return this.#text.slice(upper.start + upper.text.length, lower.start);
  }

  /** Calls `take` with each row from the place `from` on, until it returns false. */
  each(from: number, take: (row: Row) => boolean): void {
    const { delimiter, spaced } = this;
    let start = from;
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      if (errors.length > 0)
        this.#refuse(
          `has a quote in ${this.lineOf({ start })} that does not enclose a whole cell: mend it, or ${TITLE_CURE}`,
        );
      const cells = (spaced ? data.filter(Boolean) : data).map((cell) => cell.trim());
      const text = this.#text.slice(start, from + meta.cursor).trimEnd();
      const length = cells.findLastIndex(Boolean) + 1;
      if (!take({ cells, length, comment: text[0] === '#' && COMMENT.test(text), text, start }))
        parser.abort();
      start = from + meta.cursor;
    };
    // The fast mode would first make a string of every line.
    library().parse<string[]>(this.#text.slice(from), { delimiter, newline: '\n', fastMode: false, step });
  }
}
