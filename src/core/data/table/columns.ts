// Which cells of a table's rows are read. A header names columns only if it has one heading for each.

import { suggest } from '../../expression/fault.js';
import { listNames } from '../../protocol/wording.js';
import type { Refuse } from '../decoded.js';
import { type Head, headingsIn, isName } from './head.js';
import type { Rows } from './rows.js';

/** The places of the wanted cells in a row. */
export function placesOf(
  table: Rows,
  { header, model }: Head,
  columns: string[] | undefined,
  refuse: Refuse,
): number[] {
  const headings = (header && headingsIn(header, model, table)) ?? [];
  const length = Math.max(model.length, headings.findLastIndex(Boolean) + 1);
  if (!columns) {
    if (header && headings[0] === '' && model.cells[0] !== '')
      refuse(
        `has no heading in ${table.lineOf(header)} for its first column, as for row numbers: choose \`columns: [${length > 3 ? `2, …, ${length}` : length > 2 ? '2, 3' : 2}]\`, or save it without`,
      );
    return Array.from({ length }, (_, place) => place);
  }
  const counted = columns.find((column) => !isName(column) && !headings.includes(column));
  return columns.map((column) => {
    const place = headings.indexOf(column);
    if (place !== headings.lastIndexOf(column))
      refuse(`has two columns \`${column}\`: choose one by its number`);
    if (header && counted && place >= 0 && !isName(column) && place !== Number(column) - 1)
      refuse(
        `has the heading \`${column}\` in ${table.lineOf(header)}, but no heading \`${counted}\`: choose all these \`columns\` by their headings`,
      );
    if (place >= 0) return place;
    if (!isName(column))
      return Number(column) <= model.cells.length
        ? Number(column) - 1
        : refuse(`has no column ${column}: ${table.lineOf(model)} ends with column ${model.length}`);
    const known = header
      ? `${table.lineOf(header)} has ${listNames(headings.filter(Boolean))}`
      : `no line has one heading for each of the ${model.length} cells in ${table.lineOf(model)}, so count columns from 1`;
    return refuse(`has no column \`${column}\`: ${suggest(column, headings) ?? known}`);
  });
}
