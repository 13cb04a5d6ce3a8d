// Comparisons, and the operations that evaluate only some of their operands.

import type { Value } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import { type Context, isNumber, KIND_NAMES, mismatch } from '../compiler/context.js';
import { union } from '../compiler/range.js';
import {
  choicesOf,
  computed,
  constant,
  emit,
  emitAs,
  emitOperand,
  folded,
  inherit,
  NEEDS,
  type Term,
} from '../compiler/term.js';
import { faultAt, type Span, textOf } from '../fault.js';
import type { Operand } from '../scope.js';
import type { Binary } from '../syntax/tree.js';
import { type Components, component, lengthOf } from './components.js';
import { toFloat } from './floats.js';
import { isWide, refined, wholePart } from './fractions.js';
import { quantify } from './loops.js';

// JavaScript compares a BigInt with a double exactly, so these serve for any two numbers.
const COMPARISONS = new Map<string, (a: Value, b: Value) => boolean>([
  ['==', (a, b) => a <= b && a >= b],
  ['!=', (a, b) => !(a <= b && a >= b)],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

/** In a check, a NaN among these operands fails the point. */
export function failingOnNaN(term: Term, operands: Term[], { watcher }: Context): Term {
  const suspects = operands.filter(
    (each) => each.kind === 'float' && (each.constant === undefined || Number.isNaN(each.constant)),
  );
  if (!watcher || suspects.length === 0) return term;
  return computed(term.kind, term, (code) => {
    for (const value of suspects.map((each) => emit(code, each)))
      code.line(`if (${value} !== ${value}) nan = true;`);
    return emit(code, term);
  });
}

function compareTerms(operator: string, left: Term, right: Term, node: Binary, context: Context): Term {
  const watcher = isNumber(left) ? context.watcher : undefined;
  const code = (into: Code): string => {
    if (watcher && operator === '==') return watcher.equal(into, left, right, node);
    const [a, b] = [left, right].map((side) =>
      side.kind === 'float' && !side.fraction ? emitOperand(into, side, 'anywhere') : emit(into, side),
    ) as [string, string];
    if (watcher && (left.needs | right.needs) & NEEDS.contents) watcher.note(into, a, b, node);
    return `${a} ${operator} ${b}`;
  };
  const exact = COMPARISONS.get(operator) as (a: Value, b: Value) => boolean;
  const term = folded([left, right], exact, () => computed('bool', inherit([left, right]), code));
  // In a check, `==` needs no separate NaN test: the watcher makes one when the two sides differ.
  return operator === '==' && term.constant === undefined ? term : failingOnNaN(term, [left, right], context);
}

export function isComponents(operand: Operand): operand is Components {
  return operand.kind === 'buffer' || operand.kind === 'list';
}

/** The `==` of two buffers or lists, as a count and the comparison at an index. */
export function pairwise(
  left: Components,
  right: Components,
  at: Binary,
  context: Context,
): [Term, (index: Term) => Term] {
  const [a, b] = [lengthOf(left), lengthOf(right)];
  if (a.constant !== undefined && b.constant !== undefined && a.constant !== b.constant) {
    throw faultAt(at, `\`${textOf(at)}\` compares ${a.constant} components with ${b.constant}`);
  }
  return [
    a,
    (index) =>
      compareTerms(
        '==',
        component(left, index, at, context),
        component(right, index, at, context),
        at,
        context,
      ),
  ];
}

export function compare(operator: string, left: Operand, right: Operand, at: Binary, context: Context): Term {
  const equality = operator === '==' || operator === '!=';
  if (equality && isComponents(left) && isComponents(right)) {
    const same = quantify('all', ...pairwise(left, right, at, context), context);
    return operator === '==' ? same : not(same);
  }
  if (isComponents(left)) mismatch(at.left, left, KIND_NAMES.int);
  if (isComponents(right)) mismatch(at.right, right, KIND_NAMES.int);
  if (!isNumber(left) && !(equality && left.kind === right.kind))
    mismatch(at.left, left, KIND_NAMES[equality ? right.kind : 'int']);
  if (isNumber(left) && !isNumber(right)) mismatch(at.right, right, KIND_NAMES.int);
  const [a, b] = isWide(left) || isWide(right) ? [wholePart(left), wholePart(right)] : [];
  if (!a || !b) return compareTerms(operator, left, right, at, context);
  return branch(
    and(a.holds, b.holds),
    compareTerms(operator, a.value, b.value, at, context),
    compareTerms(operator, refined(left), refined(right), at, context),
  );
}

export function not(a: Term): Term {
  return folded(
    [a],
    (x) => !x,
    () => computed('bool', inherit([a]), (code) => `!${emit(code, a)}`),
  );
}

/** `if`: only the branch that is taken is evaluated. */
export function choose(condition: Term, yes: Operand, no: Operand, at: Span, { scope }: Context): Operand {
  if (KIND_NAMES[yes.kind] !== KIND_NAMES[no.kind]) {
    throw faultAt(
      at,
      `one branch of \`if\` is ${KIND_NAMES[yes.kind]}, and the other ${KIND_NAMES[no.kind]}`,
    );
  }
  if (!isComponents(yes) && !isComponents(no)) return branch(condition, yes, no);
  if (condition.constant !== undefined) return condition.constant ? yes : no;
  const settledLater = !scope.environment.allCases && condition.needs & (NEEDS.case | NEEDS.device);
  if (settledLater && yes.kind === 'buffer') {
    // It is not known yet which buffer is chosen, so its size is unknown too.
    const size = computed('int', inherit([condition]), condition.emit);
    return { ...yes, count: size, bytes: size, undecided: true };
  }
  if (settledLater) return yes;
  throw faultAt(
    at,
    `this choice between buffers or lists changes from ${scope.environment.allCases ? 'case to case' : 'point to point'}`,
    'choose between components: `if(c, a[i], b[i])`',
  );
}

export function branch(condition: Term, yes: Term, no: Term): Term {
  const kind = yes.kind === no.kind ? yes.kind : 'float';
  if (condition.constant !== undefined) {
    const taken = condition.constant ? yes : no;
    return kind === 'float' ? toFloat(taken) : taken;
  }
  const traits = { ...inherit([condition, yes, no]), fault: condition.fault };
  const term: Term = computed(
    kind,
    traits,
    (code) => {
      const result = code.declare(term.big ? '0n' : '0');
      code.block(`if (${emit(code, condition)})`, () => code.line(`${result} = ${emitAs(code, yes, term)};`));
      code.block('else', () => code.line(`${result} = ${emitAs(code, no, term)};`));
      return result;
    },
    union(yes.range, no.range),
  );
  const [first, second] = [choicesOf(yes), choicesOf(no)];
  if (first && second) term.choices = [...new Set([...first, ...second])];
  return term;
}

export const and = (a: Term, b: Term): Term => branch(a, b, constant(false));
export const or = (a: Term, b: Term): Term => branch(a, constant(true), b);
