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
  /** Where it begins and ends in the table's text. */
  start: number;
  end: number;
  /** Whether an empty row parts it from the row above. */
  afterGap: boolean;
}

/** A line that begins with `#`, other than a spreadsheet's `#N/A` or `#DIV/0!`. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?]).*/;
/** The delimiter is looked for in this many lines, of this many last characters. */
const [SAMPLE, TAIL] = [20, 2 ** 20];
/** The data must begin within this many rows, not counting comments and empty ones. */
const MOST_ROWS = 1000;

export const TITLE_CURE = 'begin a title with `#`';

/** Loaded late, since few runs need it. */
function library(): typeof Papa {
  return createRequire(import.meta.url)('papaparse');
}

/** The delimiter of most of the last rows. Each is judged alone, so that one faulty row cannot mislead. */
function delimiterOf(text: string): string {
  const guess = (line: string, ...delimitersToGuess: string[]): string | undefined => {
    const { errors, meta } = library().parse(line, { delimitersToGuess, newline: '\n' });
    return errors.some(({ type }) => type === 'Delimiter') ? undefined : meta.delimiter;
  };
  const tail = text
    .slice(-TAIL)
    .replace(/^#.*/gm, '')
    .replace(/\b(nan|inf|infinity)\b/gi, '0');
  const lines = tail
    .split('\n')
    .filter((line) => /[\p{L}\d]/u.test(line))
    .slice(-SAMPLE);
  const header = lines.slice(0, -1).findLastIndex((line) => !/\d/.test(line));
  const found = lines
    .slice(header + 1)
    // Only a sign beside a number shows the delimiter, not one in quotes or between words.
    .map((line) => line.replace(/"[^"]*"?/g, '0').replace(/(?<=\p{L})[;,] ?(?=\p{L})/gu, ''))
    .filter((line) => /\d/.test(line) && (line.includes(',') || !isNumber(line.trim())))
    // Beside semicolons or tabs, commas stand before decimals.
    .map((line) => guess(line, ';', '\t') ?? guess(line, ',') ?? ' ');
  return found.findLast((sign) => 2 * found.filter((other) => other === sign).length >= found.length) ?? ' ';
}

export function equallyLong(a: Pick<Row, 'cells' | 'length'>, b: Row): boolean {
  return a.length === b.length || a.cells.length === b.cells.length;
}

/** Whether a comment may as well be a row: one that begins with a name such as `#f00`, or with a spreadsheet's `#NV` or `####` for a number. */
export function mayBeRow(comment: Row, model: Row): boolean {
  const first = isNumber(model.cells[0] ?? '') ? /^#(#+|\p{Lu}+)$/u : /^#\S/;
  return first.test(comment.cells[0] ?? '') && equallyLong(comment, model);
}

export class Rows {
  /** The first rows that are not empty, and the comments among them. */
  readonly top: Row[] = [];
  readonly comments: Row[] = [];
  readonly delimiter: string;
  /** Whether any run of spaces and tabs parts the cells. */
  readonly spaced: boolean;
  readonly #text: string;
  readonly #refuse: Refuse;

  constructor(file: Buffer, refuse: Refuse) {
    const saved = new TextDecoder().decode(file);
    if (saved.includes('\0')) refuse('holds NUL bytes, as UTF-16 or binary data does: save it as UTF-8 text');
    const text = saved
      .replace(/\r\r\n|\r\n?/g, '\n')
      .replace(/^sep=.$|^ +|^\t+(?=# )/gm, '')
      // A quote in a comment must not open a cell.
      .replace(new RegExp(COMMENT, 'gm'), (comment) => comment.replaceAll('"', ''));
    this.delimiter = delimiterOf(text);
    this.spaced = this.delimiter === ' ';
    this.#text = this.spaced ? text.replace(/^[ \t]+/gm, '').replaceAll('\t', '  ') : text;
    this.#refuse = refuse;
    this.each(0, (row) => {
      const rows = row.comment ? this.comments : this.top;
      if (row.length > 0 && rows.length < MOST_ROWS) rows.push(row);
      return this.top.length < MOST_ROWS;
    });
  }

  /** Counts from the top, so it is for messages only. */
  lineOf({ start }: Pick<Row, 'start'>): string {
    let line = 1;
    for (let at = 0; at < start; at++) if (this.#text[at] === '\n') line++;
    return `line ${line}`;
  }

  /** Calls `take` with each row from the place `from` on, until it returns false. */
  each(from: number, take: (row: Row) => boolean): void {
    const { delimiter, spaced } = this;
    let [start, afterGap] = [from, false];
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      if (errors.length > 0)
        this.#refuse(
          `has a quote in ${this.lineOf({ start })} that does not enclose a whole cell: mend it, or ${TITLE_CURE}`,
        );
      const cells = (spaced ? data.filter(Boolean) : data).map((cell) => cell.trim());
      const end = from + meta.cursor;
      const text = this.#text.slice(start, end).trimEnd();
      const length = cells.findLastIndex(Boolean) + 1;
      const comment = text[0] === '#' && COMMENT.test(text);
      if (!take({ cells, length, comment, text, start, end, afterGap })) parser.abort();
      [start, afterGap] = [end, comment ? afterGap : length === 0];
    };
    // The fast mode would first make a string of every line.
    library().parse<string[]>(this.#text.slice(from), { delimiter, newline: '\n', fastMode: false, step });
  }
}
