// Tables of numbers, as spreadsheets, R, pandas and `numpy.savetxt` write them.

import { convert } from '../../expression/evaluate.js';
import { SCALARS, type ScalarName } from '../../protocol/element.js';
import type { TableOptions } from '../../protocol/fills.js';
import type { Decoded, Refuse } from '../decoded.js';
import { placesOf } from './columns.js';
import { headOf } from './head.js';
import { faultOf, Numbers } from './numbers.js';
import { equallyLong, mayBeRow, type Row, Rows, TITLE_CURE } from './rows.js';

/** A table is decoded whole, which takes some seconds at this size. */
export const MAX_TABLE_BYTES = 2 ** 26;

const TOTAL = /^(grand )?(totals?|sum|summe|gesamt):?$/i;
const DECIMAL_CURE = 'if its commas stand before decimals, save it with points';

export function decodeTable(file: Buffer, scalar: ScalarName, given: TableOptions, refuse: Refuse): Decoded {
  const options = { ...given, columns: given.columns?.map((column) => column.normalize()) };
  const table = new Rows(file, refuse);
  const head = headOf(table, options, refuse);
  const places = placesOf(table, head, options.columns, refuse);
  const { header, model } = head;
  const numbers = new Numbers();
  const wide = SCALARS[scalar].kind === 'int' && SCALARS[scalar].bytes === 8;
  const Values = wide ? (scalar === 'long' ? BigInt64Array : BigUint64Array) : Float64Array;
  const repeats = 1 + places.length - new Set(places).size;
  // A cell takes at least two bytes of the file. The system gives memory only to the part that is written.
  const values = new Values(Math.ceil((file.length + 1) / 2) * repeats);
  let [count, last] = [0, model];
  /** A row of empty cells. Spreadsheets save such rows below the data, but pandas writes one for missing values. */
  let empty: Row | undefined;
  const headCure = header
    ? `; or, if a title or units stand around the header, begin their lines with \`#\``
    : `; or add \`header: true\` for a header, or ${TITLE_CURE}`;

  const requireLength = (row: Row): void => {
    if (equallyLong(row, model) && (options.columns || row.length <= places.length)) return;
    const decimals = table.delimiter === ',' && row.length + model.length === 3;
    refuse(
      `has ${row.length} cells in ${table.lineOf(row)}, but ${model.length} in ${table.lineOf(model)}: give every row the same cells, with \`nan\` for a missing value${decimals ? `; or, ${DECIMAL_CURE}` : ''}`,
    );
  };
  const read = (row: Row, place: number): void => {
    const cell = row.cells[place] ?? '';
    const where = (): string => `${table.lineOf(row)}, column ${place + 1}`;
    const number = numbers.read(cell, where);
    if (number === undefined) refuse(faultOf(cell, where()) + (count < places.length ? headCure : ''));
    // Alone in a line, `1,5` may as well be two cells.
    if (row.text === cell && cell.includes(','))
      refuse(`has \`${cell}\` in ${where()}, and lines without a comma: ${DECIMAL_CURE}`);
    const value = convert(number, scalar);
    if (typeof value === 'string') refuse(`has, in ${where()}, ${value}`);
    values[count++] = wide ? value : Number(value);
  };
  table.each(head.from, (row) => {
    if (row.comment) {
      if (mayBeRow(row, model))
        refuse(
          `has a comment or a row in ${table.lineOf(row)}: put a space after a comment's \`#\`, or else write a number or quoted text for \`${row.cells[0]?.slice(0, 40)}\``,
        );
    } else if (row.length > 0 || (row.text === '""' && model.length === 1)) {
      // In a single column, only quotes tell an empty cell from an empty line.
      if (empty)
        refuse(`has only empty cells in ${table.lineOf(empty)}: write \`nan\` in each, or delete the row`);
      if (row.length > 0) requireLength(row);
      for (const place of places) read(row, place);
      last = row;
    } else if (row.cells.length > 1) empty ??= row;
    return true;
  });
  if (count === 0) refuse('has no row of numbers');
  numbers.finish(table.delimiter === ';', refuse);
  if (last.cells.some((cell) => TOTAL.test(cell)))
    refuse(`has a row of totals in ${table.lineOf(last)}: delete it, or rename it if it is data`);
  return { values: values.subarray(0, count), across: places.length, rows: count / places.length };
}
