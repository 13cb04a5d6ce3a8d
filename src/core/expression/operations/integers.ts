// Exact integer arithmetic. Each operation has one definition on BigInt, which folds constants and is the
// general path at run time, and faster forms for when the operands' ranges make them exact too.

import type { IntegerScalar } from '../../protocol/element.js';
import type { Code } from '../compiler/code.js';
import { linearProduct, linearSum } from '../compiler/linear.js';
import {
  ANY,
  INT32,
  magnitude,
  product,
  type Range,
  SAFE,
  spanning,
  UINT32,
  union,
  within,
} from '../compiler/range.js';
import { computed, emit, emitBig, emitLow, folded, inherit, type Term } from '../compiler/term.js';
import { faultAt, type Span, textOf } from '../fault.js';

/** Far beyond any use in a suite, and small enough that no single operation takes long. */
const MAX_BITS = 16384;
const TOO_LARGE = 1n << BigInt(MAX_BITS);

interface Forms {
  exact(a: bigint, b: bigint): bigint;
  range: Range;
  /** The code on doubles, used where the operands and the result all fit a double exactly. */
  small?: ((a: string, b: string) => string) | false;
  /** The code that gives the result's low 32 bits from those of the operands. */
  low?: ((a: string, b: string) => string) | false;
  /** The inline code on BigInt. */
  big?: ((a: string, b: string) => string) | false;
}

function operation(operands: Term[], { exact, range, small, low, big }: Forms): Term {
  return folded(operands, exact, () => {
    const each = (code: Code, how: typeof emit): [string, string] =>
      operands.map((operand) => how(code, operand)) as [string, string];
    const term = computed(
      'int',
      inherit(operands),
      (code) => {
        if (small && !term.big && operands.every((operand) => !operand.big))
          return small(...each(code, emit));
        if (low && within(range, INT32)) return emitLow(code, term);
        if (low && within(range, UINT32)) return `${emitLow(code, term)} >>> 0`;
        const result = big ? big(...each(code, emitBig)) : `${code.refer(exact)}(${each(code, emitBig)})`;
        return term.big ? result : `Number(${result})`;
      },
      range,
    );
    if (low) term.low = (code) => low(...each(code, emitLow));
    return term;
  });
}

function tooLarge(at: Span): never {
  throw faultAt(
    at,
    `\`${textOf(at)}\` has more than ${MAX_BITS} bits`,
    'a cast such as `ulong(x)` wraps a value',
  );
}

function bounded(at: Span, value: bigint): bigint {
  return value >= TOO_LARGE || value <= -TOO_LARGE ? tooLarge(at) : value;
}

export function add(a: Term, b: Term): Term {
  const plain = (x: string, y: string): string => `${x} + ${y}`;
  const range = spanning(a.range.low + b.range.low, a.range.high + b.range.high);
  const sum = operation([a, b], {
    exact: (x, y) => x + y,
    range,
    small: plain,
    big: plain,
    low: (x, y) => `(${x} + ${y}) | 0`,
  });
  return linearSum(sum, a, b, 1);
}

export function subtract(a: Term, b: Term): Term {
  const plain = (x: string, y: string): string => `${x} - ${y}`;
  const range = spanning(a.range.low - b.range.high, a.range.high - b.range.low);
  const difference = operation([a, b], {
    exact: (x, y) => x - y,
    range,
    small: plain,
    big: plain,
    low: (x, y) => `(${x} - ${y}) | 0`,
  });
  return linearSum(difference, a, b, -1);
}

export function multiply(a: Term, b: Term, at: Span): Term {
  const plain = (x: string, y: string): string => `${x} * ${y}`;
  const range = product(a.range, b.range);
  const term = operation([a, b], {
    exact: (x, y) => bounded(at, x * y),
    range,
    small: plain,
    big: Number.isFinite(magnitude(range)) && plain,
    low: (x, y) => `Math.imul(${x}, ${y})`,
  });
  return linearProduct(term, a, b);
}

function divisor(at: Span, value: bigint): bigint {
  if (value === 0n) throw faultAt(at, `\`${textOf(at)}\` divides by zero`);
  return value;
}

const excludesZero = ({ low, high }: Range): boolean => low > 0 || high < 0;

/** Divides on doubles, but passes a zero divisor to the BigInt path, which reports the error. */
function unlessZero(b: Term, form: (a: string, b: string) => string): Forms['small'] {
  return excludesZero(b.range) && form;
}

export function remainder(a: Term, b: Term, at: Span): Term {
  const most = Math.max(0, spanning(magnitude(b.range) - 1).high);
  const range = spanning(
    Math.max(Math.min(a.range.low, 0), -most),
    Math.min(Math.max(a.range.high, 0), most),
  );
  const by = b.constant as bigint | undefined;
  const mask = by !== undefined && by > 0n && by <= 1n << 32n && (by & (by - 1n)) === 0n && a.range.low >= 0;
  return operation([a, b], {
    exact: (x, y) => x % divisor(at, y),
    range,
    small: !mask && unlessZero(b, (x, y) => `${x} % ${y}`),
    low: mask && ((x) => `${x} & ${by - 1n}`),
  });
}

/** Rounds toward zero, or up. Below 2^53 a double's quotient never rounds across a whole number. */
export function quotient(a: Term, b: Term, at: Span, rounding: 'trunc' | 'ceil'): Term {
  const least = Math.max(1, b.range.low, -b.range.high);
  const most = spanning(Math.ceil(magnitude(a.range) / least)).high;
  const range = { low: a.range.low >= 0 && b.range.low >= 0 ? 0 : -most, high: most };
  const exact = (x: bigint, y: bigint): bigint => {
    const up = rounding === 'ceil' && x % divisor(at, y) !== 0n && x < 0n === y < 0n;
    return x / divisor(at, y) + (up ? 1n : 0n);
  };
  const safe = within(a.range, SAFE) && within(b.range, SAFE);
  return operation([a, b], {
    exact,
    range,
    small: safe && unlessZero(b, (x, y) => `Math.${rounding}(${x} / ${y})`),
  });
}

/** For an exponent that is not negative. */
export function power(a: Term, b: Term, at: Span): Term {
  const base = Math.max(1, magnitude(a.range));
  const most = spanning(Math.ceil(base ** b.range.high * (1 + 2 ** -40))).high;
  const exact = (x: bigint, y: bigint): bigint => {
    const bits = (x < 0n ? -x : x).toString(2).length - 1;
    return bits * Number(y) > MAX_BITS ? tooLarge(at) : bounded(at, x ** y);
  };
  const range = { low: a.range.low >= 0 ? 0 : -most, high: most };
  return operation([a, b], { exact, range, small: b.constant === 2n && ((x) => `${x} * ${x}`) });
}

function shiftCount(at: Span, count: bigint): bigint {
  if (count < 0n) throw faultAt(at, `\`${textOf(at)}\` shifts by ${count}, which is negative`);
  return count;
}

const SHORT_SHIFT: Range = { low: 0, high: 31 };

function powersOfTwo({ low, high }: Range): Range {
  return { low: 2 ** Math.max(0, low), high: 2 ** Math.max(0, high) };
}

export function shiftLeft(a: Term, b: Term, at: Span): Term {
  const short = within(b.range, SHORT_SHIFT);
  return operation([a, b], {
    exact: (x, y) => (shiftCount(at, y) > MAX_BITS && x !== 0n ? tooLarge(at) : bounded(at, x << y)),
    range: product(a.range, powersOfTwo(b.range)),
    small: short && ((x, y) => `${x} * ((1 << ${y}) >>> 0)`),
    low: short && ((x, y) => `${x} << ${y}`),
  });
}

export function shiftRight(a: Term, b: Term, at: Span): Term {
  const { low, high } = powersOfTwo(b.range);
  const ends = [a.range.low / low, a.range.low / high, a.range.high / low, a.range.high / high];
  const short = within(b.range, SHORT_SHIFT);
  const native = within(a.range, UINT32) ? '>>>' : within(a.range, INT32) && '>>';
  return operation([a, b], {
    exact: (x, y) => x >> shiftCount(at, y),
    // A negative number never shifts to zero, however small the quotient.
    range: spanning(...ends.map(Math.floor), ...(a.range.low < 0 ? [-1] : [])),
    small: short && !native && ((x, y) => `Math.floor(${x} / ((1 << ${y}) >>> 0))`),
    low: short && native && ((x, y) => `(${x} ${native} ${y}) | 0`),
    big: b.range.low >= 0 && ((x, y) => `${x} >> ${y}`),
  });
}

function bitsOf(a: Range, b: Range): Range {
  const { low, high } = union(a, b);
  const most = Math.max(high, -low - 1);
  if (!(most < 2 ** 1000)) return low >= 0 ? { low: 0, high: Infinity } : ANY;
  const size = 2 ** (most > 0 ? BigInt(most).toString(2).length : 0);
  return spanning(low >= 0 ? 0 : -size, size - 1);
}

const BITWISE = {
  '&': (x: bigint, y: bigint): bigint => x & y,
  '|': (x: bigint, y: bigint): bigint => x | y,
  '^': (x: bigint, y: bigint): bigint => x ^ y,
};

export function bitwise(operator: keyof typeof BITWISE, a: Term, b: Term): Term {
  const masks = operator === '&' ? [a.range, b.range].filter(({ low }) => low >= 0) : [];
  const range =
    masks.length > 0
      ? { low: 0, high: Math.min(...masks.map(({ high }) => high)) }
      : bitsOf(a.range, b.range);
  const plain = (x: string, y: string): string => `${x} ${operator} ${y}`;
  return operation([a, b], { exact: BITWISE[operator], range, low: plain, big: plain });
}

export function extreme(which: 'min' | 'max', a: Term, b: Term): Term {
  return operation([a, b], {
    exact: (x, y) => (x < y === (which === 'min') ? x : y),
    range: { low: Math[which](a.range.low, b.range.low), high: Math[which](a.range.high, b.range.high) },
    small: (x, y) => `Math.${which}(${x}, ${y})`,
  });
}

export function absolute(a: Term): Term {
  const range = { low: 0, high: magnitude(a.range) };
  return operation([a], { exact: (x) => (x < 0n ? -x : x), range, small: (x) => `Math.abs(${x})` });
}

export function popcount(a: Term, at: Span): Term {
  const exact = (x: bigint): bigint => {
    if (x < 0n)
      throw faultAt(
        at,
        `\`${textOf(at)}\` is given ${x}, which has no end of ones`,
        'cast it first, as in `popcount(uint(x))`',
      );
    return BigInt(x.toString(2).replaceAll('0', '').length);
  };
  const range = {
    low: 0,
    high: Number.isFinite(a.range.high) ? Math.ceil(Math.log2(Math.max(1, a.range.high))) + 1 : Infinity,
  };
  return operation([a], { exact, range });
}

/** A cast: the only operation that wraps. */
export function wrap(a: Term, { bytes, signed, min, max }: IntegerScalar): Term {
  if (bytes < 8 && within(a.range, spanning(min, max))) return a;
  const [bits, method] = [8 * bytes, signed ? 'asIntN' : 'asUintN'] as const;
  const spare = 32 - bits;
  return operation([a], {
    exact: (x) => BigInt[method](bits, x),
    range: spanning(min, max),
    low: (x) => (spare <= 0 ? x : `(${x} << ${spare}) ${signed ? '>>' : '>>>'} ${spare}`),
    big: (x) => `BigInt.${method}(${bits}, ${x})`,
  });
}
