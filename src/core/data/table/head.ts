// Where a table's data begin. The header is the last row of words ahead of the first row of numbers, and what
// stands above it is a title. Every row below it is data.

import type { TableOptions } from '../../protocol/fills.js';
import type { Refuse } from '../decoded.js';
import { isMissing, isNumber, isValue } from './numbers.js';
import { equallyLong, type Row, type Rows, TITLE_CURE } from './rows.js';

/** The data must begin within this many rows, not counting comments and empty ones. */
const MOST_ROWS = 1000;

export interface Head {
  /** The title and the header, and the comments among them. */
  above: Row[];
  comments: Row[];
  /** The first rows of data. */
  data: [Row, ...Row[]];
}

/** A column is chosen by its heading, or by its number. */
export function isName(column: string): boolean {
  return !/^[1-9]\d*$/.test(column);
}

/** The headings in `row`, if it has exactly one for each cell of `data`. */
export function headingsIn(
  row: Row | undefined,
  data: Row | undefined,
  { spaced }: Rows,
): string[] | undefined {
  if (!row || !data) return undefined;
  const bare = (text: string): string => (row.comment ? text.replace(/^#+\s*/, '') : text);
  const cells = row.cells.map((cell, at) => (at === 0 ? bare(cell) : cell).replace(/^"(.*)"$/, '$1'));
  // Between spaces a comment's `#` is no heading, and aligned headings may have single spaces in them.
  const readings = spaced ? [cells.filter(Boolean), bare(row.text).split(/ {2,}/)] : [cells];
  if (row.comment) readings.push(cells.filter(Boolean));
  // R quotes the headings and the rows' names but not the numbers, and gives the names no heading.
  if (row.text[0] === '"' && data.text[0] === '"' && data.text.split('"').length <= 2 * data.length)
    readings.push(['', ...cells]);
  return readings
    .find((cells) => equallyLong({ cells, length: cells.findLastIndex(Boolean) + 1 }, data))
    ?.map((heading) => heading.normalize());
}

/** Where columns are chosen, some hold text, so a row with a gap under a full one is data that lack a value. */
function isWords({ cells }: Row, above: Row | undefined, { columns }: TableOptions): boolean {
  const gap = cells.length === above?.cells.length && cells.some(isMissing) && !above.cells.some(isMissing);
  return !cells.some(isValue) && !cells.every(isMissing) && !(columns && gap);
}

/** Whether a line such as `Results of run 7` has a word, and too few values to be a faulty row like `numbers`. */
function isProse({ cells, length, text }: Row, numbers: Row): boolean {
  const values = cells.filter(isValue).length;
  return (
    length !== numbers.length &&
    values < numbers.length &&
    /\p{L}{3}/u.test(text) &&
    !cells.slice(0, length).some(isMissing)
  );
}

/** The index of the first row of data. */
function dataIn(rows: Row[], table: Rows, options: TableOptions): number {
  const { columns, header } = options;
  const words = rows.map((row, at) => isWords(row, rows[at - 1], options));
  const headings = (at: number): string[] | undefined => headingsIn(rows[at], rows[at + 1], table);
  if (header) {
    const several = rows.slice(-2).some(({ length }) => length > 1);
    const isTitle = ({ length }: Row, at: number): boolean =>
      words[at + 1] || (length === 1 && several && headings(at)?.[0] !== '');
    return rows.findIndex((row, at) => !isTitle(row, at)) + 1;
  }
  const names = columns?.filter(isName) ?? [];
  const hasNames = (at: number): boolean => names.every((name) => words[at] && headings(at)?.includes(name));
  const named = rows.findIndex((_, at) => hasNames(at) && !hasNames(at + 1));
  if (named >= 0) return named + 1;
  const allNumbers = ({ cells, length }: Row): boolean => cells.slice(0, length).every(isNumber);
  const first = rows.findIndex((row) =>
    columns && names.length === 0
      ? columns.every((column) => isNumber(row.cells[Number(column) - 1] ?? ''))
      : allNumbers(row),
  );
  const numbers = rows[first];
  if (!numbers) return words.indexOf(false);
  if (allNumbers(numbers)) for (let at = 0; isProse(rows[at] as Row, numbers); at++) words[at] = true;
  return words.lastIndexOf(true, first) + 1;
}

export function headOf(table: Rows, options: TableOptions, refuse: Refuse): Head {
  const [rows, comments]: [Row[], Row[]] = [[], []];
  table.each(0, (row) => {
    if (!row.comment && row.length > 0) rows.push(row);
    if (row.comment && comments.length < MOST_ROWS) comments.push(row);
    return rows.length < MOST_ROWS;
  });
  const start = dataIn(rows, table, options);
  const first = rows[start] ?? refuse('has no row of numbers');
  const above = rows.slice(0, start);
  const stray = above
    .slice(0, -1)
    .find(
      ({ cells, length }) =>
        length === first.length && cells.every((cell) => isValue(cell) || isMissing(cell)),
    );
  if (stray && !options.header)
    refuse(
      `has values in ${table.lineOf(stray)}, above the words in ${table.lineOf(above.at(-1) as Row)}: write numbers in every row, or ${TITLE_CURE}`,
    );
  return {
    above,
    comments: comments.filter(({ start }) => start < first.start),
    data: [first, ...rows.slice(start + 1)],
  };
}
