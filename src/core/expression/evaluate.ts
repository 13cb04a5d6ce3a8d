// Expressions that give one value: sizes, conditions, `let` values and arguments.

import { fail } from '../protocol/diagnostic.js';
import { SCALARS, type ScalarName } from '../protocol/element.js';
import type { Expression, Value } from '../protocol/expression.js';
import { Code } from './compiler/code.js';
import { compile, contextFor } from './compiler/compile.js';
import { isNumber, KIND_NAMES, mismatch } from './compiler/context.js';
import { ROUNDING } from './compiler/rounding.js';
import { emit, type Term } from './compiler/term.js';
import { show } from './fault.js';
import { isComponents } from './operations/logic.js';
import type { Operand, Scope } from './scope.js';
import { parse } from './syntax/parse.js';

const WANTED = {
  number: { name: KIND_NAMES.int, accepts: isNumber },
  condition: { name: KIND_NAMES.bool, accepts: ({ kind }: Operand) => kind === 'bool' },
  value: {
    name: 'a number, a word, or true or false',
    accepts: (operand: Operand) => !isComponents(operand),
  },
  buffer: { name: KIND_NAMES.buffer, accepts: ({ kind }: Operand) => kind === 'buffer' },
  argument: {
    name: 'a buffer or a number',
    accepts: (operand: Operand) => operand.kind === 'buffer' || isNumber(operand),
  },
};

export type Wanted = keyof typeof WANTED;

/** Compiles an expression, and checks that it gives the wanted kind of value. */
export function operandOf(expression: Expression, scope: Scope, wanted: Wanted): Operand {
  const node = parse(expression);
  const operand = compile(node, contextFor(scope));
  return WANTED[wanted].accepts(operand) ? operand : mismatch(node, operand, WANTED[wanted].name);
}

export function termOf(expression: Expression, scope: Scope, wanted: 'number' | 'condition' | 'value'): Term {
  return operandOf(expression, scope, wanted) as Term;
}

/** Planning evaluates an expression for every case, so its loops must be short. */
const MAX_PLANNING_COST = 1e6;

function tooCostly({ at, text }: Expression, limit: number): never {
  return fail(
    at,
    `\`${text}\` takes more than ${limit} operations to work out`,
    'only fills and checks may loop that long',
  );
}

export function refuseCostly(term: Term, expression: Expression): void {
  if (term.cost > MAX_PLANNING_COST) tooCostly(expression, MAX_PLANNING_COST);
}

/** Code that fails once its loops have run `limit` iterations in all. Some counts are known only at run time. */
export function limitedCode(expression: Expression, limit: number): Code {
  const code = new Code();
  let spent = 0;
  code.spend = (iterations) => {
    spent += Math.max(0, iterations);
    if (spent > limit) tooCostly(expression, limit);
  };
  return code;
}

/** The value of a term, or undefined if it depends on something that is not known yet. */
export function resultOf(term: Term, expression: Expression): Value | undefined {
  if (term.constant !== undefined) return term.constant;
  if (term.fault) throw term.fault;
  if (term.needs) return undefined;
  refuseCostly(term, expression);
  const code = limitedCode(expression, MAX_PLANNING_COST);
  code.line(`return ${emit(code, term)};`);
  const value = code.finish<() => Value>('')();
  return term.kind === 'int' ? BigInt(value) : value;
}

export function evaluate(
  expression: Expression,
  scope: Scope,
  wanted: 'number' | 'condition' | 'value',
): Value | undefined {
  return resultOf(termOf(expression, scope, wanted), expression);
}

/** A condition on the contents of buffers, to be asked again and again. */
export function compileCondition(expression: Expression, scope: Scope): () => boolean {
  const code = new Code();
  code.line(`return ${emit(code, termOf(expression, scope, 'condition'))};`);
  return code.finish('');
}

/** `what` names the place, such as "a global size". */
export function toWhole(value: Value, expression: Expression, what: string, hint?: string): bigint {
  if (typeof value === 'bigint') return value;
  if (Number.isInteger(value)) return BigInt(value);
  return fail(expression.at, `\`${expression.text}\` is ${show(value)}, but ${what} is a whole number`, hint);
}

/** Converts a number to this scalar type, or gives the reason why it does not fit. */
export function convert(value: bigint | number, scalar: ScalarName): bigint | number | string {
  const info = SCALARS[scalar];
  if (info.kind === 'int') {
    if (typeof value === 'number' && !Number.isInteger(value))
      return `${show(value)}, but \`${scalar}\` holds whole numbers`;
    return value < info.min || value > info.max
      ? `${show(value)}, outside the range of \`${scalar}\`, ${info.min} to ${info.max}`
      : BigInt(value);
  }
  const rounded = ROUNDING[scalar as keyof typeof ROUNDING](Number(value));
  const overflows = Math.abs(rounded) === Infinity && value !== rounded;
  return overflows ? `${show(value)}, outside the range of \`${scalar}\`, up to ${info.max}` : rounded;
}

/** As `convert`, with the fault reported at the expression that gave the value. */
export function toScalar(
  value: bigint | number,
  scalar: ScalarName,
  expression: Expression,
  where = '',
): bigint | number {
  const result = convert(value, scalar);
  if (typeof result !== 'string') return result;
  const hint =
    Number.isInteger(Number(value)) && SCALARS[scalar].kind === 'int'
      ? `only a cast wraps: \`${scalar}(…)\``
      : undefined;
  return fail(expression.at, `${where}\`${expression.text}\` is ${result}`, hint);
}
