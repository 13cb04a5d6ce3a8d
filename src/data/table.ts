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
const LOOKS_NUMERIC = /^([-+−(]?[.,]?\p{Nd}|[-+]?(nan|inf|infinity)$)/iu;
/** How spreadsheets, R and people mark a value that is missing. */
const MISSING = /^(|[-–?]|#?n\/?a|null|none|#[A-Z/0]+[!?])$/i;
/** A line that begins with `#`, other than a spreadsheet's `#N/A` or `#DIV/0!`. */
const COMMENT = /^#(?!N\/A|[A-Z/0]+[!?])/;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

const DECIMAL_CURE = 'if its commas stand before decimals, save it with points';

/** Judged by the first lines of numbers, since a title or a heading may hold any sign. */
function delimitersOf(text: string): string[] {
  const lines = text
    .slice(0, 2 ** 16)
    .split('\n')
    .filter((line) => /\d|nan|inf/i.test(line) && !COMMENT.test(line));
  const plain = lines.slice(-20).map((line) => line.replace(/"[^"]*"/g, ''));
  const found = [';', '\t', ','].find(
    (sign) => plain.filter((line) => line.includes(sign)).length > plain.length / 2,
  );
  if (found) return [found];
  // Even a few lines such as `1,2` must not pass for one column with decimal commas.
  return plain.some((line) => /^[^ \t]*\d,[^ \t]*$/.test(line)) ? [','] : [' ', '\t'];
}

/** Calls `take` with each row that is not empty. */
function eachRow(
  text: string,
  delimiter: string[],
  take: (cells: string[], line: number) => void,
  refuse: Refuse,
): void {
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
  /** Where each sign was first seen, and where it was first seen that it cannot be between thousands. */
  readonly #seen: Partial<Record<'point' | 'decimalPoint' | 'comma' | 'decimalComma', string>> = {};

  constructor(refuse: Refuse) {
    this.#refuse = refuse;
  }

  read(cell: string, where: () => string): Scalar {
    const text = cell.replace('−', '-').replace(',', '.');
    const [special, sign, nan] = NOT_FINITE.exec(text) ?? [];
    if (special) return nan ? Number.NaN : Number(`${sign}Infinity`);
    if (MISSING.test(cell))
      this.#refuse(
        `has ${cell ? `\`${cell}\`` : 'an empty cell'} ${where()}: write a number there, or \`nan\``,
      );
    if (!NUMBER.test(text)) {
      const cure = LOOKS_NUMERIC.test(cell)
        ? 'write plain numbers, without units or thousands separators'
        : 'choose the `columns` that hold numbers';
      this.#refuse(`has \`${cell.slice(0, 40)}\` ${where()}, which is not a number: ${cure}`);
    }
    if (cell.includes('.'))
      this.#seen[THOUSANDS.test(cell) ? 'point' : 'decimalPoint'] ??= `\`${cell}\` ${where()}`;
    if (cell.includes(','))
      this.#seen[THOUSANDS.test(cell) ? 'comma' : 'decimalComma'] ??= `\`${cell}\` ${where()}`;
    return /^[-+]?\d{16,}$/.test(text) ? BigInt(text) : Number(text);
  }

  /** Where `semicolons` part the cells, the custom is a point between thousands. */
  finish(semicolons: boolean): void {
    const { point, decimalPoint, comma, decimalComma } = this.#seen;
    const cure = 'save it with decimal points and no thousands separators';
    if ((point ?? decimalPoint) && (comma ?? decimalComma))
      this.#refuse(`has both ${decimalPoint ?? point} and ${decimalComma ?? comma}: ${cure}`);
    if (comma && !decimalComma)
      this.#refuse(`has ${comma}, whose comma may stand before decimals or thousands: ${cure}`);
    if (semicolons && point && !decimalPoint)
      this.#refuse(
        `has ${point}, whose point may stand before decimals or thousands: ${cure}, and commas between its cells`,
      );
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

function isData(cells: string[]): boolean {
  return cells.some((cell) => LOOKS_NUMERIC.test(cell)) || cells.every((cell) => MISSING.test(cell));
}

/** pandas and R write a column of row numbers, under an empty heading or none. It would pass for data. */
function requireHeadingsFit(headings: string[], cells: string[], line: number, refuse: Refuse): void {
  if (headings[0] === '' && cells[0] !== '')
    refuse(
      'has a first column without a heading, as for row numbers: choose the `columns`, or save it without',
    );
  if (headings.length > 1 && headings.length !== cells.length)
    refuse(
      `has ${headings.length} headings, but ${cells.length} cells in line ${line}: choose the \`columns\``,
    );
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
  const delimiter = delimitersOf(text);
  /** Whether the headings are surely such. A comment, or words between spaces, may be only a title. */
  let sure = false;
  let headings: string[] | undefined;
  /** The line of the last title or header. */
  let headerEnd = 0;
  let first: { line: number; length: number; places: number[] } | undefined;
  const mayBeDecimals = (): boolean =>
    delimiter[0] === ',' && (first?.length ?? 0) <= 2 && !text.includes('.');
  const take = (cells: string[], line: number): void => {
    const comment = COMMENT.test(cells[0] ?? '');
    if (!first && (comment || (header && !headings) || !isData(cells))) {
      headings = comment ? [cells[0]?.replace(/^#\s*/, '') ?? '', ...cells.slice(1)].filter(Boolean) : cells;
      sure = !comment && delimiter.length === 1;
      headerEnd = line;
    } else if (!comment) {
      if (!first && !columns && headings && sure) requireHeadingsFit(headings, cells, line, refuse);
      first ??= {
        line,
        length: cells.length,
        places: columns ? choose(columns, headings ?? [], refuse) : [...cells.keys()],
      };
      if (!columns && cells.length !== first.length)
        refuse(
          `has ${cells.length} cells in line ${line}, but ${first.length} in line ${first.line}${mayBeDecimals() ? `: ${DECIMAL_CURE}` : ''}`,
        );
      for (const place of first.places) {
        const where = (): string => `in line ${line}, column ${place + 1}`;
        const value = convert(numbers.read(cells[place] ?? '', where), scalar);
        if (typeof value === 'string') refuse(`has, ${where()}, ${value}`);
        values.push(wide ? value : Number(value));
      }
    }
  };
  eachRow(text, delimiter, take, refuse);
  numbers.finish(delimiter[0] === ';');
  if (!first) return refuse('has no row of numbers');
  // In a single column, only quotes tell an empty cell from an empty row.
  const gap = first.length === 1 ? text.split('\n').indexOf('""', headerEnd) : -1;
  if (gap >= 0) numbers.read('', () => `in line ${gap + 1}`);
  const across = first.places.length;
  if (!columns && sure && headings?.length === 1 && across === 2 && mayBeDecimals())
    refuse(`has one heading over two columns: ${DECIMAL_CURE}, or else choose \`columns: [1, 2]\``);
  const Wide = scalar === 'long' ? BigInt64Array : BigUint64Array;
  return {
    values: wide ? Wide.from(values as bigint[]) : Float64Array.from(values as number[]),
    across,
    rows: values.length / across,
  };
}
