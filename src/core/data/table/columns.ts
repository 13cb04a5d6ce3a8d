// Which cells of a table's rows are read. A header names columns only if it has one heading for each.

import { suggest } from '../../expression/fault.js';
import type { TableOptions } from '../../protocol/fills.js';
import { listNames } from '../../protocol/wording.js';
import type { Refuse } from '../decoded.js';
import { type Head, headingsIn, isName } from './head.js';
import { isValue } from './numbers.js';
import { equallyLong, type Row, type Rows, TITLE_CURE } from './rows.js';

/** A line that is one number, if its commas or spaces stand before decimals or thousands. */
const ONE_NUMBER = /^[-+−]?(\d+|\d{1,3}([, ]\d{3})+)([.,]\d+)?(e[-+]?\d+)?$/i;

function misfit(table: Rows, header: Row, first: Row): string {
  const count = header.length - Number(header.cells[0] === '#');
  return `has ${count} headings in ${table.lineOf(header)}, but ${first.length} cells in ${table.lineOf(first)}`;
}

/** With `header: true`, a title that passed for the header would leave the real one among the data. */
function requireSureHeader(
  table: Rows,
  header: Row,
  { data }: Head,
  columns: string[],
  refuse: Refuse,
): void {
  const [first, ...rest] = data;
  const headings = headingsIn(header, first, table);
  if (!headings)
    refuse(
      `${misfit(table, header, first)}: with \`header: true\`, give each column one heading, and ${TITLE_CURE}`,
    );
  if (columns.some((column) => headings.includes(column))) return;
  if (2 * headings.filter(isValue).length >= header.length) return;
  // Without a delimiter, words may be a title: a sentence, or a line that stands apart or above the only whole numbers.
  const isWhole = ({ text }: Row): boolean => !/[.,]\d/.test(text);
  const mayBeTitle =
    (first.length === 1 && /\s/.test(header.text)) ||
    table.between(header, first).split('\n').length > 2 ||
    (isWhole(first) && rest.length > 0 && !rest.some(isWhole));
  if (mayBeTitle && (table.spaced || first.length === 1))
    refuse(
      `may have its header in ${table.lineOf(header)} or in ${table.lineOf(first)}: ${TITLE_CURE}, or leave out \`header: true\` for a header of words`,
    );
}

/** Refuses a header which shows that not every cell is a value: one of row numbers, or half a decimal number. */
function requireAllValues(table: Rows, { above, comments, data }: Head, refuse: Refuse): void {
  const [header, [first]] = [above.at(-1), data];
  if (!header) return;
  const headings = headingsIn(header, first, table);
  const others = Array.from({ length: first.length - 1 }, (_, place) => place + 2);
  const choice = `choose \`columns: [${others.length > 8 ? `2, …, ${first.length}` : others.join(', ')}]\``;
  if (headings?.[0] === '' && first.cells[0] !== '')
    refuse(
      `has no heading in ${table.lineOf(header)} for its first column, as for row numbers: ${choice}, or save it without`,
    );
  // A comment below it may be the real header.
  const below = comments.filter(({ start }) => start > header.start);
  if (below.some((comment) => headingsIn(comment, first, table))) return;
  // With `header: true`, the first such number has been taken for the header.
  const lone = ONE_NUMBER.test(header.text) ? above.at(-2) : header;
  if (lone?.length === 1 && !equallyLong(lone, first) && data.every(({ text }) => ONE_NUMBER.test(text)))
    refuse(
      `has one heading over ${first.length} columns in ${table.lineOf(lone)}: if its ${table.spaced ? 'spaces' : 'commas'} stand before decimals or thousands, save it with plain numbers and points, or else ${TITLE_CURE}`,
    );
  if (headings || header.length === 1) return;
  const countsFrom = (base: number): boolean => data.every(({ cells }, at) => cells[0] === String(base + at));
  if (header.length === first.length - 1 && (countsFrom(0) || countsFrom(1)))
    refuse(
      `${misfit(table, header, first)}: if the first column numbers the rows, ${choice}, or else ${TITLE_CURE}`,
    );
  if (!table.spaced && below.length === 0)
    refuse(`${misfit(table, header, first)}: give each column a heading, or ${TITLE_CURE}`);
}

/** The headings among which to look for these names. `numpy.savetxt` writes them as a comment. */
function headingsFor(
  names: string[],
  table: Rows,
  { above, comments, data: [first] }: Head,
  refuse: Refuse,
): string[] {
  const hasNames = ({ text }: Row): boolean => names.every((name) => text.normalize().includes(name));
  const rows = [...above.slice(-1), ...(names.length > 0 ? comments.filter(hasNames).reverse() : [])];
  const fitting = rows
    .map((row) => headingsIn(row, first, table))
    .filter((headings) => headings !== undefined);
  const header = rows.find(hasNames) ?? rows[0];
  if (header && names.length > 0 && fitting.length === 0)
    refuse(
      `${misfit(table, header, first)}, so a heading names no column: choose the \`columns\` by number, counting a row's cells from 1`,
    );
  return fitting.find((headings) => names.every((name) => headings.includes(name))) ?? fitting[0] ?? [];
}

/** The places of the wanted cells in a row. */
export function placesOf(
  table: Rows,
  head: Head,
  { columns, header }: TableOptions,
  refuse: Refuse,
): number[] {
  const [above, [first]] = [head.above.at(-1), head.data];
  if (header && above) requireSureHeader(table, above, head, columns ?? [], refuse);
  const headings = headingsFor(columns?.filter(isName) ?? [], table, head, refuse);
  const length = Math.max(first.length, headings.findLastIndex(Boolean) + 1);
  if (!columns) {
    requireAllValues(table, head, refuse);
    return Array.from({ length }, (_, place) => place);
  }
  return columns.map((column) => {
    const place = headings.indexOf(column);
    if (place !== headings.lastIndexOf(column))
      refuse(`has two columns \`${column}\`: choose one by its number`);
    if (place >= 0) return place;
    if (!isName(column))
      return Number(column) <= first.cells.length
        ? Number(column) - 1
        : refuse(`has no column ${column}: ${table.lineOf(first)} ends with column ${first.length}`);
    const known =
      headings.length > 0
        ? `it has ${listNames(headings.filter(Boolean))}`
        : 'it has no header, so count columns from 1';
    return refuse(`has no column \`${column}\`: ${suggest(column, headings) ?? known}`);
  });
}
