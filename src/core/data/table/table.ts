// Tables of numbers, as spreadsheets, R, pandas and `numpy.savetxt` write them.

import { convert } from '../../expression/evaluate.js';
import { SCALARS, type ScalarName } from '../../protocol/element.js';
import type { TableOptions } from '../../protocol/fills.js';
import type { Decoded, Refuse } from '../decoded.js';
import { placesOf } from './columns.js';
import { headingsIn, headOf } from './head.js';
import { faultOf, Numbers } from './numbers.js';
import { equallyLong, type Row, Rows, TITLE_CURE } from './rows.js';

/** A table is decoded whole, which takes some seconds at this size. */
export const MAX_TABLE_BYTES = 2 ** 26;

/** Spreadsheets and pandas write such a cell without quotes. */
const COLOUR = /^#([\da-f]{6}|[\da-f]{8})$/i;
const TOTAL = /^(grand )?(totals?|sum|summe|gesamt):?$/i;
const DECIMAL_CURE = 'if its commas stand before decimals, save it with points';

/** Whether the last value of the first column is the sum of those above it, but for rounding. */
function endsInSum({ values, across }: Decoded): boolean {
  let sum = 0;
  for (let at = 0; at < values.length - across; at += across) sum += Number(values[at]);
  return values.length > across && Math.abs(Number(values.at(-across)) - sum) <= Math.abs(sum) / 100;
}

export function decodeTable(file: Buffer, scalar: ScalarName, given: TableOptions, refuse: Refuse): Decoded {
  const options = { ...given, columns: given.columns?.map((column) => column.normalize()) };
  const table = new Rows(file, refuse);
  const head = headOf(table, options, refuse);
  const places = placesOf(table, head, options, refuse);
  const [header, [first]] = [head.above.at(-1), head.data];
  const numbers = new Numbers();
  const wide = SCALARS[scalar].kind === 'int' && SCALARS[scalar].bytes === 8;
  const Values = wide ? (scalar === 'long' ? BigInt64Array : BigUint64Array) : Float64Array;
  const repeats = 1 + places.length - new Set(places).size;
  // A cell takes at least two bytes of the file. The system gives memory only to the part that is written.
  const values = new Values(Math.ceil((file.length + 1) / 2) * repeats);
  let [count, last] = [0, first];

  const requireLength = (row: Row): void => {
    if (equallyLong(row, first) && (options.columns || row.length <= places.length)) return;
    const decimals =
      table.delimiter === ',' && row.length + first.length === 3 && /^[-+\d,]+$/.test(row.text + first.text);
    refuse(
      `has ${row.length} cells in ${table.lineOf(row)}, but ${first.length} in ${table.lineOf(first)}: give every row the same cells, with \`nan\` for a missing value${decimals ? `; or, ${DECIMAL_CURE}` : ''}`,
    );
  };
  const read = (row: Row, place: number): void => {
    const cell = row.cells[place] ?? '';
    const where = (): string => `${table.lineOf(row)}, column ${place + 1}`;
    const number = numbers.read(cell, where);
    if (number === undefined) {
      const mayBeHead = row.start === first.start && !headingsIn(header, first, table);
      refuse(
        `${faultOf(cell, where())}${mayBeHead ? `; or add \`header: true\` for a header, or ${TITLE_CURE}` : ''}`,
      );
    }
    // Alone in a line, `1,5` may as well be two cells.
    if (row.text === cell && cell.includes(','))
      refuse(`has \`${cell}\` in ${where()}, and lines without a comma: ${DECIMAL_CURE}`);
    const value = convert(number, scalar);
    if (typeof value === 'string') refuse(`has, in ${where()}, ${value}`);
    values[count++] = wide ? value : Number(value);
  };
  table.each(header ? header.start + header.text.length : 0, (row) => {
    if (row.comment) {
      if (!places.includes(0) && equallyLong(row, first) && COLOUR.test(row.cells[0] as string))
        refuse(
          `has a comment or a row in ${table.lineOf(row)}: put \`${row.cells[0]}\` in quotes, or a space after a comment's \`#\``,
        );
      return true;
    }
    // In a single column, only quotes tell an empty cell from an empty row.
    if (row.length > 0) requireLength(row);
    else if (row.text !== '""' || first.length > 1) return true;
    for (const place of places) read(row, place);
    last = row;
    return true;
  });
  numbers.finish(table.delimiter === ';', refuse);
  const decoded = { values: values.subarray(0, count), across: places.length, rows: count / places.length };
  if (last.cells.some((cell) => TOTAL.test(cell)) && endsInSum(decoded))
    refuse(`has a row of totals in ${table.lineOf(last)}: delete it, or begin it with \`#\``);
  return decoded;
}
