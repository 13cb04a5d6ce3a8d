// Where a table's data begin. The first line with a cell for each column is the header, or else the first row.
// What stands above it is a title, and every line below it is data.

import type { TableOptions } from '../../protocol/fills.js';
import type { Refuse } from '../decoded.js';
import { isMissing, isNumber, isValue } from './numbers.js';
import { equallyLong, mayBeRow, type Row, type Rows, TITLE_CURE } from './rows.js';

/** A number with commas or spaces between its thousands. */
const GROUPED = /^[-+−]?\d{1,3}([, ]\d{3})+([.,]\d+)?$/;

export interface Head {
  header?: Row;
  /** A row of data, whose length all must have. */
  model: Row;
  /** Where the data begin in the table's text. */
  from: number;
}

/** A column is chosen by its heading, or by its number. */
export function isName(column: string): boolean {
  return !/^[1-9]\d*$/.test(column);
}

/** The headings in `row`, if it has exactly one for each cell of `data`. */
export function headingsIn(row: Row, data: Row, { spaced }: Rows): string[] | undefined {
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

/** The line that has all these headings. It may be a comment, as `numpy.savetxt` writes it. */
function headByNames(names: string[], table: Rows): Head | undefined {
  for (const header of [...table.top, ...table.comments.toReversed()]) {
    const model = table.top.find(({ start }) => start > header.start);
    const isNamed = (name: string): boolean =>
      model !== undefined &&
      !model.cells.includes(name) &&
      !!headingsIn(header, model, table)?.includes(name);
    if (model && names.every(isNamed)) return { header, model, from: header.end };
  }
  return undefined;
}

function headByShape(table: Rows, { columns, header }: TableOptions, refuse: Refuse): Head {
  const { top, comments } = table;
  const wanted = ({ cells, length }: Row): string[] =>
    columns?.some(isName) === false
      ? columns.map((column) => cells[Number(column) - 1] ?? '')
      : cells.slice(0, length);
  const isWords = (row: Row): boolean => !row.cells.some(isValue) && !wanted(row).every(isMissing);
  const model =
    top.find((row) => wanted(row).every(isNumber)) ??
    top.findLast(({ cells }) => cells.some(isNumber)) ??
    top.at(-1) ??
    refuse('has no row of numbers');
  const isFull = (row: Row): boolean =>
    row === model || (headingsIn(row, model, table)?.findLastIndex(Boolean) ?? -1) + 1 >= model.length;
  // Words between an empty line and the data are the header, however many cells the title above them has.
  const above = top[top.indexOf(model) - 1];
  const first = above?.afterGap && isWords(above) && isFull(above) ? above : (top.find(isFull) as Row);
  const remarks = isWords(first) ? [] : comments.filter(({ start }) => start < first.start);
  if (!header && !isWords(first))
    return {
      model,
      from: (remarks.find((row) => mayBeRow(row, model) && row.cells.some(isNumber)) ?? first).start,
    };
  // `header: true` says that the header holds numbers, so a phrase above numbers may be a title.
  const isPhrase = first === top[0] && table.spaced && (/^\S+( \S+)+$/.test(first.text) || model.afterGap);
  const [upper, lower] = isWords(first)
    ? [isPhrase && first === above && first, model]
    : [remarks.findLast((row) => headingsIn(row, model, table)), first];
  if (header && upper && !columns?.some(isName))
    refuse(
      `may have its header in ${table.lineOf(upper)} or in ${table.lineOf(lower)}: leave out \`header: true\` for the first, or delete the first for the second`,
    );
  return { header: first, model, from: first.end };
}

/** Refuses a title that may be a faulty row, or a header with too few or too many headings. */
function requireTitle(table: Rows, head: Head, { columns, header }: TableOptions, refuse: Refuse): void {
  const { model, from } = head;
  const title = table.top.filter(({ start }) => start < (head.header?.start ?? from));
  const stray = title.find(
    (row) =>
      (!head.header || equallyLong(row, model)) &&
      row.cells.slice(0, 1).some((cell) => isNumber(cell) || /^\P{L}*\d\P{L}*$/u.test(cell)),
  );
  if (stray)
    refuse(
      `has a number in ${table.lineOf(stray)}, above the table: make it a row like ${table.lineOf(model)}, or ${TITLE_CURE}`,
    );
  const last = title.at(-1);
  // Under a header of words, or with the columns counted and no header to leave out, a title does no harm.
  if (!last || (head.header ? !header || !head.header.cells.some(isValue) : columns)) return;
  const data = table.top.filter(({ start }) => start >= from);
  const numbered =
    last.cells.length === model.length - 1 && data.every(({ cells }) => /^[-+−]?\d+$/.test(cells[0] ?? ''));
  const grouped = !equallyLong(last, model) && data.every(({ text }) => GROUPED.test(text));
  if (!numbered && !grouped && (last.length === 1 || (table.spaced && !header))) return;
  const cures = [
    `give each column one heading, or ${TITLE_CURE}`,
    numbered &&
      `if the first column numbers the rows, choose the other \`columns\` by number${header ? ', without `header: true`' : ''}`,
    (grouped || (numbered && last.length === 1)) &&
      'if commas or spaces stand before decimals or thousands, save it with plain numbers and points',
  ];
  refuse(
    `has ${last.length} heading${last.length > 1 ? 's' : ''} in ${table.lineOf(last)}, but ${model.length} cells in ${table.lineOf(model)}: ${cures.filter(Boolean).join('; ')}`,
  );
}

export function headOf(table: Rows, options: TableOptions, refuse: Refuse): Head {
  const names = options.columns?.filter((column) => !isNumber(column)) ?? [];
  const head = (names.length > 0 && headByNames(names, table)) || headByShape(table, options, refuse);
  requireTitle(table, head, options, refuse);
  return head;
}
