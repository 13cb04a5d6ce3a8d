import { type Context, conditionOf, integerOf, numberOf } from '../compiler/context.js';
import { constant, type Term } from '../compiler/term.js';
import type { Span } from '../fault.js';
import type { Node } from '../syntax/parse.js';
import { floatOperation } from './floats.js';
import { withFraction } from './fractions.js';
import * as integers from './integers.js';
import { and, compare, not, or } from './logic.js';

type Arithmetic = (a: Term, b: Term, at: Span) => Term;

function onDoubles(operator: string, exact: (a: number, b: number) => number): Arithmetic {
  const inline = (x: string, y: string): string => `${x} ${operator} ${y}`;
  return (a, b, at) => withFraction(floatOperation([a, b], exact, inline), operator, a, b, at);
}

/** Exact on two integers, and on doubles otherwise. */
function mixed(
  operator: string,
  onIntegers: Arithmetic,
  onFloats: (a: number, b: number) => number,
): Arithmetic {
  return (a, b, at) =>
    a.kind === 'int' && b.kind === 'int' ? onIntegers(a, b, at) : onDoubles(operator, onFloats)(a, b, at);
}

export const add = mixed('+', integers.add, (a, b) => a + b);
export const multiply = mixed('*', integers.multiply, (a, b) => a * b);

/** An integer to a power that may be negative is a float. */
export function power(a: Term, b: Term, at: Span): Term {
  if (a.kind === 'int' && b.kind === 'int' && b.range.low >= 0) return integers.power(a, b, at);
  return b.constant === 2n
    ? floatOperation(
        [a],
        (x) => x * x,
        (x) => `${x} * ${x}`,
      )
    : floatOperation([a, b], Math.pow);
}

const ON_NUMBERS = new Map<string, Arithmetic>([
  ['+', add],
  ['-', mixed('-', integers.subtract, (a, b) => a - b)],
  ['*', multiply],
  ['%', mixed('%', integers.remainder, (a, b) => a % b)],
  ['/', onDoubles('/', (a, b) => a / b)],
  ['**', power],
]);

const ON_INTEGERS = new Map<string, Arithmetic>([
  ['<<', integers.shiftLeft],
  ['>>', integers.shiftRight],
  ['&', (a, b) => integers.bitwise('&', a, b)],
  ['|', (a, b) => integers.bitwise('|', a, b)],
]);

const ON_CONDITIONS = new Map<string, Arithmetic>([
  ['&&', and],
  ['||', or],
]);

const FAMILIES = [
  [ON_NUMBERS, numberOf],
  [ON_INTEGERS, integerOf],
  [ON_CONDITIONS, conditionOf],
] as const;

export function binary(node: Node & { type: 'binary' }, context: Context): Term {
  for (const [family, operandOf] of FAMILIES) {
    const apply = family.get(node.operator);
    if (apply) return apply(operandOf(node.left, context), operandOf(node.right, context), node);
  }
  return compare(
    node.operator,
    context.compile(node.left, context),
    context.compile(node.right, context),
    node,
    context,
  );
}

export function unary(node: Node & { type: 'unary' }, context: Context): Term {
  const { operator, operand } = node;
  if (operator === '!') return not(conditionOf(operand, context));
  if (operator === '~') return integers.subtract(constant(-1n), integerOf(operand, context));
  const a = numberOf(operand, context);
  if (a.kind === 'int') return integers.subtract(constant(0n), a);
  const negated = floatOperation(
    [a],
    (x) => -x,
    (x) => `-${x}`,
  );
  return withFraction(negated, '-', constant(0n), a, node);
}
