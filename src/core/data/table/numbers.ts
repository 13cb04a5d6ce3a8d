// The cells of a table as numbers.

import type { Scalar } from '../../protocol/expression.js';
import type { Refuse } from '../decoded.js';

const NUMBER = /^[-+−]?(\d+([.,]\d*)?|[.,]\d+)(e[-+−]?\d+)?$/i;
const NOT_FINITE = /^([-+−]?)(?:(nan)|inf|infinity)$/i;
/** How spreadsheets, R and people mark a value that is missing. */
const MISSING = /^(|--?|[–—?.]|#?n\/?a|n\.[ad]\.|null|none|missing|#[A-Z/0]+[!?])$/i;
const THOUSANDS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
/** A double would drop the last digits of such a whole number. */
const LONG = /^([-+]?\d{16,})(\.0*)?$/;

export function isNumber(cell: string): boolean {
  return NUMBER.test(cell) || NOT_FINITE.test(cell);
}

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** A cell with a digit ahead of any letter is a value, if a faulty one such as `<0.1` or `3 kg`, and no word. */
export function isValue(cell: string): boolean {
  return /^\P{L}*\p{Nd}/u.test(cell) || NOT_FINITE.test(cell);
}

/** Why a cell that is no number cannot be read. `where` is its place. */
export function faultOf(cell: string, where: string): string {
  if (isMissing(cell))
    return `has ${cell ? `\`${cell}\`` : 'an empty cell'} in ${where}: write a number there, or \`nan\``;
  const cure = isValue(cell)
    ? 'write plain numbers, without units or thousands separators'
    : 'write one there, or choose the `columns` that hold numbers';
  return `has \`${cell.slice(0, 40)}\` in ${where}, which is not a number: ${cure}`;
}

/** Reads cells, and holds a file to one decimal sign. */
export class Numbers {
  /** Where each sign was first seen, and where it was first seen that it cannot be between thousands. */
  readonly #seen: Partial<Record<'point' | 'decimalPoint' | 'comma' | 'decimalComma', string>> = {};

  /** Gives nothing for a cell that is no number. */
  read(cell: string, where: () => string): Scalar | undefined {
    if (!NUMBER.test(cell)) {
      const [special, sign, nan] = NOT_FINITE.exec(cell) ?? [];
      if (!special) return undefined;
      return nan ? Number.NaN : sign === '' || sign === '+' ? Infinity : -Infinity;
    }
    const seen = this.#seen;
    if (!seen.decimalPoint && cell.includes('.'))
      seen[THOUSANDS.test(cell) ? 'point' : 'decimalPoint'] ??= `\`${cell}\` in ${where()}`;
    if (!seen.decimalComma && cell.includes(','))
      seen[THOUSANDS.test(cell) ? 'comma' : 'decimalComma'] ??= `\`${cell}\` in ${where()}`;
    const plain = Number(cell);
    if (Math.abs(plain) <= Number.MAX_SAFE_INTEGER) return plain;
    const text = cell.replaceAll('−', '-').replace(',', '.');
    const whole = LONG.exec(text)?.[1];
    if (!Number.isFinite(Number(text))) return undefined;
    return whole ? BigInt(whole) : Number(text);
  }

  /** Where `semicolons` part the cells, the custom is a point between thousands. */
  finish(semicolons: boolean, refuse: Refuse): void {
    const { point, decimalPoint, comma, decimalComma } = this.#seen;
    const cure = 'save it with decimal points and no thousands separators';
    if ((point ?? decimalPoint) && (comma ?? decimalComma))
      refuse(`has both ${decimalPoint ?? point} and ${decimalComma ?? comma}: ${cure}`);
    if (comma && !decimalComma)
      refuse(`has ${comma}, whose comma may stand before decimals or thousands: ${cure}`);
    if (semicolons && point && !decimalPoint)
      refuse(
        `has ${point}, whose point may stand before decimals or thousands: ${cure}, and commas between its cells`,
      );
  }
}
