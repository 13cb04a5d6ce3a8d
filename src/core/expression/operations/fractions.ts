// `/` gives a double, which holds only 53 bits. So a quotient of integers also remembers its exact value as a
// fraction, and that is used wherever a wide quotient is rounded, compared or needed as an integer.

import type { Code } from '../compiler/code.js';
import { ANY } from '../compiler/range.js';
import {
  computed,
  constant,
  emit,
  emitBig,
  type Fraction,
  folded,
  inherit,
  type Kind,
  type Term,
} from '../compiler/term.js';
import type { Span } from '../fault.js';
import { absolute, add, multiply, remainder, subtract } from './integers.js';

const ONE = constant(1n);
const LARGEST_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
/** From here on a double has no bits left for a fractional part. */
const ALL_WHOLE = 1n << 52n;
/** Each operation can double the size of a fraction, so one that is deeper than this is left as a double. */
const MAX_DEPTH = 32;

const abs = (x: bigint): bigint => (x < 0n ? -x : x);

function fractionOf(term: Term): Fraction | undefined {
  return term.kind === 'int' ? [term, ONE] : term.fraction;
}

function combine(operator: string, [a, b]: Fraction, [c, d]: Fraction, at: Span): Fraction {
  const times = (x: Term, y: Term): Term => (x === ONE ? y : y === ONE ? x : multiply(x, y, at));
  if (operator === '*') return [times(a, c), times(b, d)];
  if (operator === '/') return [times(a, d), times(b, c)];
  const apply = operator === '+' ? add : operator === '-' ? subtract : remainder;
  return [apply(times(a, d), times(c, b), at), times(b, d)];
}

/** Arithmetic on integers alone is exact in a kernel too, and may give an index, so it gets no rounding errors. */
export function unperturbed(term: Term): Term {
  return { ...term, rounds: false, emit: (code) => code.perturbedBy(undefined, () => term.emit(code)) };
}

/** Gives the double `result` of `a operator b` its exact value, where both operands have one. */
export function withFraction(result: Term, operator: string, a: Term, b: Term, at: Span): Term {
  const [left, right] = [fractionOf(a), fractionOf(b)];
  if (result.kind !== 'float' || !left || !right) return result;
  const fraction = combine(operator, left, right, at);
  if (fraction.some(({ fault, depth = 0 }) => fault || depth > MAX_DEPTH)) return result;
  const [above, below] = fraction.map((part) => part.constant as bigint | undefined);
  // A constant may leave the expression, as a `let` value or an argument, so it cannot wait for its use.
  const whole = above !== undefined && below ? above / below : 0n;
  if (abs(whole) > LARGEST_SAFE && abs(whole) < 1n << 64n && BigInt(Number(whole)) !== whole)
    return constant(whole);
  const exact = { ...unperturbed(result), fraction };
  // A remainder of a wide quotient is small, but its double has inherited the error.
  return !isWide(exact) && (isWide(a) || isWide(b)) ? { ...roundedOnce(fraction, result), fraction } : exact;
}

/** The same for `abs(a)`. */
export function withAbsoluteFraction(result: Term, { fraction }: Term): Term {
  return fraction
    ? { ...unperturbed(result), fraction: [absolute(fraction[0]), absolute(fraction[1])] }
    : result;
}

/** Whether a term is a quotient that its double may not do justice to. */
export function isWide({ fraction }: Term): boolean {
  return fraction?.some(({ big }) => big) ?? false;
}

function derive(
  kind: Kind,
  fraction: Fraction,
  exact: (above: bigint, below: bigint) => bigint | boolean,
): Term {
  const code = (into: Code): string => `${into.refer(exact)}(${fraction.map((part) => emitBig(into, part))})`;
  return folded(fraction, exact, () => computed(kind, inherit(fraction), code, ANY));
}

/** Whether an integer or a quotient is whole, and its value if so. From 2⁵² on, it is what `div` gives. */
export function wholePart(term: Term): { holds: Term; value: Term } | undefined {
  if (term.kind === 'int') return { holds: constant(true), value: term };
  return (
    term.fraction && {
      holds: derive('bool', term.fraction, (x, y) => y !== 0n && (x % y === 0n || abs(x / y) >= ALL_WHOLE)),
      value: derive('int', term.fraction, (x, y) => (y === 0n ? 0n : x / y)),
    }
  );
}

/** `rough` stands where the denominator is zero. */
function roundedOnce([above, below]: Fraction, rough: Term): Term {
  const exact = (x: bigint, y: bigint, otherwise: number): number =>
    y === 0n
      ? otherwise
      : abs(x) <= LARGEST_SAFE
        ? Number(x) / Number(y)
        : Number(x / y) + Number(x % y) / Number(y);
  const operands = [above, below, rough];
  return folded(operands, exact as (...values: (bigint | number)[]) => number, () =>
    computed(
      'float',
      inherit(operands),
      (code) =>
        `${code.refer(exact)}(${emitBig(code, above)}, ${emitBig(code, below)}, ${emit(code, rough)})`,
    ),
  );
}

/** A wide quotient as a double that was rounded only at the end, so that no difference in it has cancelled. */
export function refined(term: Term): Term {
  return term.fraction && isWide(term) ? roundedOnce(term.fraction, term) : term;
}

/** Rounds a quotient exactly as `round` does a double. `holds` says whether its denominator is not zero. */
export function roundedExactly(
  fraction: Fraction,
  round: (x: number) => number,
): { holds: Term; value: Term } {
  const exact = (x: bigint, y: bigint): bigint => {
    if (y === 0n) return 0n;
    // Rounding asks only on which side of a half the rest lies, so a rest of 1/4, 1/2 or 3/4 stands in for it.
    const twice = 2n * abs(x % y);
    const rest = twice === 0n ? 0 : 0.5 + Math.sign(Number(twice - abs(y))) / 4;
    return x / y + BigInt(round(x < 0n === y < 0n ? rest : -rest));
  };
  return { holds: derive('bool', fraction, (_, y) => y !== 0n), value: derive('int', fraction, exact) };
}
