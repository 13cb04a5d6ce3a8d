// Tables of numbers, as spreadsheets and `numpy.savetxt` write them.

import { createRequire } from 'node:module';
import type { parse as Parse } from 'csv-parse/sync';
import { convert } from '../expression/evaluate.js';
import { suggest } from '../expression/fault.js';
import { SCALARS, type ScalarName } from '../protocol/element.js';
import type { Scalar } from '../protocol/expression.js';
import type { Decoding } from '../protocol/fills.js';

import { listNames } from '../protocol/wording.js';
import type { Decoded } from './decoded.js';
import type { Refuse } from './numpy.js';

/** A table is decoded whole, which takes some seconds at this size. */
export const MAX_TABLE_BYTES = 2 ** 26;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?)(?:(nan)|inf|infinity)$/i;
/** What begins so is data, if faulty, and never a heading. */
const LOOKS_NUMERIC = /^([-+−]?[.,]?\d|[-+]?(nan|inf|infinity)$)/i;
/** A line that begins with `#`, other than a spreadsheet's `#N/A` or `#DIV/0!`. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?])/;
const THOUSANDS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/** Judged by the first lines of numbers, since a title or a heading may hold any sign. */
function delimitersOf(text: string): string[] {
  const lines = text
    .slice(0, 2 ** 16)
    .split('\n')
    .filter((line) => /\d/.test(line) && !COMMENT.test(line));
  const plain = lines.slice(-20).map((line) => line.replace(/"[^"]*"/g, ''));
  const found = [';', '\t', ','].find(
    (sign) => plain.filter((line) => line.includes(sign)).length > plain.length / 2,
  );
  return found ? [found] : [' ', '\t'];
}

/** Calls `take` with each row that is not empty. */
function eachRow(text: string, take: (cells: string[], line: number) => void, refuse: Refuse): void {
  const delimiter = delimitersOf(text);
  // Loaded late, since few runs need it.
  const { parse, CsvError }: { parse: typeof Parse; CsvError: typeof Error } = createRequire(import.meta.url)(
    'csv-parse/sync',
  );
  const onRecord = (record: string[], { lines }: { lines: number }): null => {
    const cells = record.map((cell) => cell.trim()).filter((cell) => cell !== '' || delimiter.length === 1);
    while (cells.at(-1) === '') cells.pop();
    if (cells.length > 0) take(cells, lines);
    return null;
  };
  try {
    parse(text, { delimiter, relax_column_count: true, relax_quotes: true, on_record: onRecord });
  } catch (error) {
    if (error instanceof CsvError) refuse(`is not a table: ${error.message}`);
    throw error;
  }
}

/** Reads cells, and holds a file to one decimal sign. */
class Numbers {
  readonly #refuse: Refuse;
  /** Where a point, a comma, and a comma that cannot be between thousands were first seen. */
  readonly #seen: Partial<Record<'point' | 'comma' | 'decimalComma', string>> = {};

  constructor(refuse: Refuse) {
    this.#refuse = refuse;
  }

  read(cell: string, where: () => string): Scalar {
    const text = cell.replace('−', '-').replace(',', '.');
    const [special, sign, nan] = NOT_FINITE.exec(text) ?? [];
    if (special) return nan ? Number.NaN : Number(`${sign}Infinity`);
    if (!NUMBER.test(text)) {
      const cure = LOOKS_NUMERIC.test(cell)
        ? 'write plain numbers, without units or thousands separators'
        : 'choose the `columns` that hold numbers';
      this.#refuse(
        cell
          ? `has \`${cell.slice(0, 40)}\` ${where()}, which is not a number: ${cure}`
          : `has an empty cell ${where()}: write a number there, or \`nan\``,
      );
    }
    if (cell.includes('.')) this.#seen.point ??= `\`${cell}\` ${where()}`;
    if (cell.includes(','))
      this.#seen[THOUSANDS.test(cell) ? 'comma' : 'decimalComma'] ??= `\`${cell}\` ${where()}`;
    return /^[-+]?\d{16,}$/.test(text) ? BigInt(text) : Number(text);
  }

  finish(): void {
    const { point, comma, decimalComma } = this.#seen;
    const cure = 'save it with decimal points and no thousands separators';
    if (point && (comma ?? decimalComma))
      this.#refuse(`has both ${point} and ${decimalComma ?? comma}: ${cure}`);
    if (comma && !decimalComma)
      this.#refuse(`has ${comma}, whose comma may stand before decimals or thousands: ${cure}`);
  }
}

/** The places of the wanted columns in a row. */
function choose(columns: string[], headings: string[], refuse: Refuse): number[] {
  return columns.map((column) => {
    if (headings.includes(column)) return headings.indexOf(column);
    if (/^[1-9]\d*$/.test(column)) return Number(column) - 1;
    const known =
      headings.length > 0 ? `it has ${listNames(headings)}` : 'it has no header, so count columns from 1';
    return refuse(`has no column \`${column}\`: ${suggest(column, headings) ?? known}`);
  });
}

/** Rows of words ahead of the numbers are a title, and the last of them is the header. */
export function decodeTable(
  file: Buffer,
  scalar: ScalarName,
  { columns, header }: Omit<Extract<Decoding, { format: 'table' }>, 'format'>,
  refuse: Refuse,
): Decoded {
  const text = new TextDecoder().decode(file).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) refuse('holds NUL bytes, as UTF-16 or binary data does: save it as UTF-8 text');
  const numbers = new Numbers(refuse);
  const info = SCALARS[scalar];
  const wide = info.kind === 'int' && info.bytes === 8;
  const values: Scalar[] = [];
  let headings: string[] | undefined;
  let first: { line: number; length: number; places: number[] } | undefined;
  const take = (cells: string[], line: number): void => {
    const comment = COMMENT.test(cells[0] ?? '');
    if (!first && (comment || (header && !headings) || !cells.some((cell) => LOOKS_NUMERIC.test(cell))))
      headings = comment ? [cells[0]?.replace(/^#\s*/, '') ?? '', ...cells.slice(1)].filter(Boolean) : cells;
    else if (!comment) {
      if (!first && !columns && headings?.[0] === '' && cells[0] !== '')
        refuse(
          'has a first column without a heading, as for row numbers: choose the `columns`, or save it without',
        );
      first ??= {
        line,
        length: cells.length,
        places: columns ? choose(columns, headings ?? [], refuse) : [...cells.keys()],
      };
      if (!columns && cells.length !== first.length)
        refuse(`has ${cells.length} cells in line ${line}, but ${first.length} in line ${first.line}`);
      for (const place of first.places) {
        const where = (): string => `in line ${line}, column ${place + 1}`;
        const value = convert(numbers.read(cells[place] ?? '', where), scalar);
        if (typeof value === 'string') refuse(`has, ${where()}, ${value}`);
        values.push(wide ? value : Number(value));
      }
    }
  };
  eachRow(text, take, refuse);
  numbers.finish();
  if (!first) return refuse('has no row of numbers');
  const across = first.places.length;
  const Wide = scalar === 'long' ? BigInt64Array : BigUint64Array;
  return {
    values: wide ? Wide.from(values as bigint[]) : Float64Array.from(values as number[]),
    across,
    rows: values.length / across,
  };
}
