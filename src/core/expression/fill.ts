// An expression in `i`, compiled to a loop that writes a page.

import { fail } from '../protocol/diagnostic.js';
import { type FloatName, isFloat, SCALARS, type ScalarName } from '../protocol/element.js';
import type { Expression } from '../protocol/expression.js';
import { MAX_COST } from './checks/compile-check.js';
import { Code } from './compiler/code.js';
import { compile, contextFor } from './compiler/compile.js';
import { numberOf } from './compiler/context.js';
import { spanning, within } from './compiler/range.js';
import { ROUNDING } from './compiler/rounding.js';
import { constant, emit, emitAs, emitFloat, type Term } from './compiler/term.js';
import { toScalar } from './evaluate.js';
import { toInteger } from './operations/floats.js';
import { isWide } from './operations/fractions.js';
import { indexBelow } from './operations/loops.js';
import type { Page, Scope } from './scope.js';
import { parse } from './syntax/parse.js';

/** Writes the components from `start` on into `page`, to its end. */
export type PageWriter = (page: Page, start: number) => void;

/** Without running a fill, finds the buffers that it reads and any error at its first or last index. */
export function inspectFill(
  expression: Expression,
  scope: Scope,
  scalar: ScalarName,
  count: number,
): string[] {
  const node = parse(expression);
  for (const index of [0, count - 1]) {
    const term = numberOf(node, {
      ...contextFor(scope.child().define('i', constant(BigInt(index)))),
      probing: true,
    });
    if (term.fault) throw term.fault;
    if (term.constant !== undefined)
      toScalar(term.constant as bigint | number, scalar, expression, `at i=${index}, `);
  }
  const context = contextFor(scope.child().define('i', indexBelow(constant(BigInt(count)))));
  if (numberOf(node, context).cost * count > MAX_COST) {
    fail(
      expression.at,
      'this fill would take hours',
      'compute it on the device, with a kernel under `setup`',
    );
  }
  return context.reads.map(({ buffer }) => buffer.name);
}

export function compileFill(
  expression: Expression,
  scope: Scope,
  scalar: ScalarName,
  count: number,
): PageWriter {
  const index = indexBelow(constant(BigInt(count)));
  const node = parse(expression);
  const number = compile(node, contextFor(scope.child().define('i', index))) as Term;
  const term = !isFloat(scalar) && isWide(number) ? toInteger(number, node, false) : number;
  const info = SCALARS[scalar];
  const code = new Code();
  const refuse = code.refer((value: bigint | number, at: number) =>
    toScalar(value, scalar, expression, `at i=${at}, `),
  );
  const write = (name: string): void => {
    index.name = name;
    const offset = code.declare(`${name} - start`);
    const value = isFloat(scalar) ? code.declare(emitFloat(code, term)) : emit(code, term);
    // `refuse` decides whether a value fits. The inline tests below only skip that call where it surely does.
    const doubt = `${refuse}(${value}, ${index.name})`;
    if (info.kind === 'float') {
      code.line(`if (Math.abs(${value}) > ${info.max}) ${doubt};`);
      code.line(
        `page[${offset}] = ${info.bytes === 2 ? `${code.refer(ROUNDING[scalar as FloatName])}(${value})` : value}; // ${scalar}`,
      );
      return;
    }
    const big = info.bytes === 8;
    if (term.kind === 'float') code.line(`if (!Number.isInteger(${value})) ${doubt};`);
    if (big || !within(term.range, spanning(info.min, info.max))) {
      code.line(
        `if (${value} < ${info.min}${big ? 'n' : ''} || ${value} > ${info.max}${big ? 'n' : ''}) ${doubt};`,
      );
    }
    code.line(
      `page[${offset}] = ${big ? `BigInt(${value})` : emitAs(code, term, { kind: 'int', big })}; // ${scalar}`,
    );
  };
  code.longLoop(code.declare('start + page.length'), index, write, 'start');
  return code.finish('page, start');
}
