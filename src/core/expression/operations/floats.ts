// Arithmetic on doubles, and conversions from doubles to integers.

import type { Code, Steps } from '../compiler/code.js';
import { computed, emit, emitBig, emitOperand, folded, inherit, type Term } from '../compiler/term.js';
import { faultAt, type Span, show, textOf } from '../fault.js';
import { isWide, refined, wholePart } from './fractions.js';
import { FLOAT_FUNCTIONS } from './mathematics.js';

function stepsOf(exact: unknown): Steps | undefined {
  const { rint, step, fmod } = FLOAT_FUNCTIONS;
  if (exact === round || exact === rint) return 'at halves';
  return [Math.floor, Math.ceil, Math.trunc, step, fmod].some((each) => each === exact)
    ? 'anywhere'
    : undefined;
}

/** `inline` gives the code; without it, generated code calls `exact`. */
export function floatOperation(
  operands: Term[],
  exact: (...values: number[]) => number | boolean,
  inline?: (...values: string[]) => string,
  kind: 'float' | 'bool' = 'float',
): Term {
  const code = (into: Code): string => {
    const values = operands.map((operand) => emitOperand(into, operand, stepsOf(exact)));
    return inline ? inline(...values) : `${into.refer(exact)}(${values})`;
  };
  return folded(
    operands,
    (...values) => exact(...values.map(Number)),
    () => computed(kind, { ...inherit(operands), rounds: true }, code),
  );
}

export function toFloat(a: Term): Term {
  return a.kind === 'float'
    ? a
    : floatOperation(
        [a],
        (x) => x,
        (x) => x,
      );
}

/** Halves round away from zero, as in OpenCL C. */
export function round(x: number): number {
  return x < 0 ? -Math.round(-x) : Math.round(x);
}

/** Splits a double into two halves whose products are exact (Dekker). */
const SPLITTER = 2 ** 27 + 1;

/** a * b + c, keeping the part of the product that a double would round away. */
export function fma(a: number, b: number, c: number): number {
  const product = a * b;
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const [aLow, bLow] = [a - aHigh, b - bHigh];
  const productError = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  const sum = product + c;
  const part = sum - product;
  const error = product - (sum - part) + (c - part) + productError;
  return Number.isFinite(error) ? sum + error : sum;
}

/**
 * Converts a number to an integer; a float must be whole. In a check, a NaN fails the point instead of being
 * an error, since it comes from the kernel and not from the suite.
 */
export function toInteger(a: Term, at: Span, checking: boolean): Term {
  if (a.kind === 'int') return a;
  const whole = isWide(a) && wholePart(a);
  if (!whole) return wholeDouble(a, at, checking);
  if (whole.holds.constant) return whole.value;
  const rough = wholeDouble(refined(a), at, checking);
  if (whole.holds.constant === false) return rough;
  return computed('int', inherit([whole.value, rough]), (code) => {
    const value = code.declare(emit(code, whole.value));
    code.block(`if (!${emit(code, whole.holds)})`, () => code.line(`${value} = ${emitBig(code, rough)};`));
    return value;
  });
}

function wholeDouble(a: Term, at: Span, checking: boolean): Term {
  const exact = (x: number): bigint => {
    if (Number.isInteger(x)) return BigInt(x);
    throw faultAt(
      at,
      `\`${textOf(at)}\` is ${show(x)}, but a whole number is needed here`,
      '`div(a, b)` and `floor(x)` give whole numbers',
    );
  };
  const code = (into: Code): string => {
    const value = into.declare(emit(into, a));
    if (checking) into.line(`if (${value} !== ${value}) { nan = true; ${value} = 0; }`);
    into.line(`if (!Number.isInteger(${value})) ${into.refer(exact)}(${value});`);
    return value;
  };
  // Every whole double is an exact integer, however large.
  return folded([a], exact, () => ({ ...computed('int', inherit([a]), code), big: false }));
}
