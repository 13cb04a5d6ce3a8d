// Every function that an expression can call.

import { f16round } from '@petamoriken/float16';
import { parseType, SCALARS, sizeOf, TYPE_NAMES } from '../../protocol/element.js';
import type { Code } from '../compiler/code.js';
import {
  bufferOf,
  type Context,
  conditionOf,
  integerOf,
  KIND_NAMES,
  mismatch,
  numberOf,
} from '../compiler/context.js';
import { computed, constant, emit, folded, inherit, NEEDS, type Term, unknown } from '../compiler/term.js';
import { faultAt, type Span, suggest, textOf } from '../fault.js';
import type { Measure, Operand } from '../scope.js';
import { isDefined, nameFault } from '../syntax/names.js';
import type { Node } from '../syntax/parse.js';
import { namesIn } from '../syntax/tree.js';
import { type Components, component, lengthOf } from './components.js';
import { derive } from './derived.js';
import { hasExtension } from './device.js';
import { floatOperation, fma, round, toFloat, toInteger } from './floats.js';
import { isWide, roundedExactly, unperturbed, withAbsoluteFraction } from './fractions.js';
import * as integers from './integers.js';
import { branch, choose, failingOnNaN, isComponents } from './logic.js';
import { fold, quantify, sum, unlessEmpty } from './loops.js';
import { FLOAT_FUNCTIONS } from './mathematics.js';
import { add, multiply, power } from './operators.js';
import { bfloat16round, e4m3, e5m2 } from './small-floats.js';

/** One overload of a function. The number of its parameters after `call` is the number of arguments it takes. */
type Form = (call: Call, ...args: Node[]) => Operand;

interface Call extends Context {
  at: Span;
}

function onFloat(exact: (...values: number[]) => number): Form {
  const form: Form = (call, ...args) =>
    floatOperation(
      args.map((x) => numberOf(x, call)),
      exact,
    );
  return Object.defineProperty(form, 'length', { value: 1 + exact.length });
}

function testing(exact: (x: number) => boolean): Form {
  return (call, x) => floatOperation([numberOf(x, call)], exact, undefined, 'bool');
}

function rounded(a: Term, exact: (x: number) => number, call: Call): Term {
  if (a.kind === 'int') return a;
  const whole = floatOperation([a], exact);
  const rough = toInteger(a.fraction ? unperturbed(whole) : whole, call.at, call.watcher !== undefined);
  if (!a.fraction || !isWide(a)) return rough;
  const { holds, value } = roundedExactly(a.fraction, exact);
  return branch(holds, value, rough);
}

function onIntegers(apply: (a: Term, b: Term, at: Span) => Term): Form {
  return (call, a, b) => apply(integerOf(a, call), integerOf(b, call), call.at);
}

function extreme(which: 'min' | 'max', a: Term, b: Term, call: Call): Term {
  if (a.kind === 'int' && b.kind === 'int') return integers.extreme(which, a, b);
  return failingOnNaN(floatOperation([a, b], Math[which]), [a, b], call);
}

function componentsOf(node: Node, call: Call): Components {
  const operand = call.compile(node, call);
  return isComponents(operand) ? operand : mismatch(node, operand, KIND_NAMES.buffer);
}

function extremes(which: 'min' | 'max'): Form[] {
  const overBuffer: Form = (call, node) => {
    const all = componentsOf(node, call);
    const at = (index: Term): Term => component(all, index, node, call);
    return fold(
      lengthOf(all),
      at(constant(0n)),
      (index, best) => extreme(which, best, at(index), call),
      call,
    );
  };
  return [overBuffer, (call, a, b) => extreme(which, numberOf(a, call), numberOf(b, call), call)];
}

/** The context inside a loop that gives this name a value. */
function binding(node: Node, value: Term, context: Context): Context {
  if (node.type !== 'name') throw faultAt(node, `\`${textOf(node)}\` stands where the loop needs a name`);
  const fault = nameFault(node.name, context.scope);
  if (fault) throw faultAt(node, fault, 'choose another name');
  return { ...context, scope: context.scope.child().define(node.name, value), looping: true };
}

/** `max(k, n, e)` is a loop where `k` is a new name that `e` uses, and else the largest of three. */
function isRange([k, , e, more]: Node[], { scope }: Context): boolean {
  return k?.type === 'name' && !!e && !more && !isDefined(k.name, scope) && namesIn(e).includes(k.name);
}

function extremeOver(which: 'min' | 'max', [k, n, e]: [Node, Node, Node], call: Call): Term {
  const count = integerOf(n, call);
  const at = (index: Term): Term => numberOf(e, binding(k, index, call));
  const empty = faultAt(call.at, `\`${textOf(call.at)}\` is over no values`, 'guard it with `if`');
  const [first, one] = [at(constant(0n)), constant(1n)];
  const next = (index: Term, best: Term): Term => extreme(which, best, at(integers.add(index, one)), call);
  return unlessEmpty(count, fold(integers.subtract(count, one), first, next, call), empty);
}

function quantifier(which: 'all' | 'any'): Form {
  return (call, k, n, e) =>
    quantify(which, integerOf(n, call), (index) => conditionOf(e, binding(k, index, call)), call);
}

function wordOf(node: Node, call: Call): Term {
  const operand = call.compile(node, call);
  return operand.kind === 'word' ? operand : mismatch(node, operand, 'a quoted word');
}

/** From a `char` to the largest struct. */
const TYPE_SIZES = { low: 1, high: 2 ** 16 };

const sizeof: Form = (call, node) => {
  const operand = call.compile(node, call);
  if (operand.kind === 'buffer') return operand.bytes;
  if (operand.kind !== 'word') return mismatch(node, operand, 'a buffer or a type');
  const { structs, allCases } = call.scope.environment;
  const isStruct = (name: unknown): boolean => structs?.names.includes(String(name)) ?? false;
  if (!allCases && isStruct(operand.constant) && !structs?.get(String(operand.constant)))
    return unknown('int', NEEDS.case);
  const exact = (name: string): bigint => {
    const type = parseType(name) ?? (isStruct(name) ? structs?.get(name) : undefined);
    if (type) return BigInt(sizeOf(type));
    if (isStruct(name))
      throw faultAt(
        node,
        `\`where\` cannot use the size of \`${name}\`, which varies`,
        'move the condition to `requires`',
      );
    throw faultAt(node, `'${name}' is not a type`, suggest(name, TYPE_NAMES));
  };
  const size = (code: Code): string => `Number(${code.refer(exact)}(${emit(code, operand)}))`;
  return folded([operand], exact, () => computed('int', inherit([operand]), size, TYPE_SIZES));
};

const NAMED_CHECK = { owner: 'check', hint: 'give the check a `name`' };

/** What the argument of each names, and the hint for a name that nothing has. */
const MEASURES: Record<Measure, { owner: string; hint: string }> = {
  elapsed: { owner: 'step of `run`', hint: "`elapsed` takes a step's `name`, 'host', 'enqueue' or 'wait'" },
  turns: { owner: 'loop of `run` with `until`', hint: "`turns` takes the loop's `name`, or else its index" },
  max_error: NAMED_CHECK,
  error_norm: NAMED_CHECK,
};

function measured(measure: Measure): Form {
  const { owner, hint } = MEASURES[measure];
  return (call, node) => {
    const lookup = call.scope.environment.measured?.[measure];
    if (!lookup) throw faultAt(call.at, `\`${measure}\` is known only in \`metrics\``);
    const name = wordOf(node, call);
    if (name.constant === undefined && !name.needs)
      throw faultAt(node, `the name of a ${owner} cannot change within a loop`);
    const value = name.constant === undefined ? unknown('float', name.needs) : lookup(String(name.constant));
    if (value) return value;
    throw faultAt(node, `no ${owner} is named '${name.constant}'`, hint);
  };
}

function side(dimension: number): Form {
  return (call, node) => {
    const { count, shape } = bufferOf(node, call);
    return count.constant === undefined ? count : constant(BigInt(shape?.[dimension] ?? 1));
  };
}

const casts = Object.entries(SCALARS).flatMap(([name, scalar]): [string, Form][] =>
  scalar.kind === 'int'
    ? [[name, (call, x) => integers.wrap(rounded(numberOf(x, call), Math.trunc, call), scalar)]]
    : [],
);

const FORMS: Record<string, Form | Form[]> = {
  ...Object.fromEntries(casts),
  half: onFloat(f16round),
  bfloat16: onFloat(bfloat16round),
  e4m3: (call, x) => floatOperation([integerOf(x, call)], e4m3),
  e5m2: (call, x) => floatOperation([integerOf(x, call)], e5m2),
  float: onFloat(Math.fround),
  double: (call, x) => floatOperation([numberOf(x, call)], Number, (value) => value),
  if: (call, condition, yes, no) =>
    choose(conditionOf(condition, call), call.compile(yes, call), call.compile(no, call), call.at, call),
  min: extremes('min'),
  max: extremes('max'),
  clamp: (call, x, low, high) =>
    extreme('min', extreme('max', numberOf(x, call), numberOf(low, call), call), numberOf(high, call), call),
  abs: (call, x) => {
    const a = numberOf(x, call);
    return a.kind === 'int' ? integers.absolute(a) : withAbsoluteFraction(floatOperation([a], Math.abs), a);
  },
  floor: (call, x) => rounded(numberOf(x, call), Math.floor, call),
  ceil: (call, x) => rounded(numberOf(x, call), Math.ceil, call),
  round: (call, x) => rounded(numberOf(x, call), round, call),
  trunc: (call, x) => rounded(numberOf(x, call), Math.trunc, call),
  ...Object.fromEntries(Object.entries(FLOAT_FUNCTIONS).map(([name, exact]) => [name, onFloat(exact)])),
  fmin: (call, a, b) => toFloat(extreme('min', numberOf(a, call), numberOf(b, call), call)),
  fmax: (call, a, b) => toFloat(extreme('max', numberOf(a, call), numberOf(b, call), call)),
  pow: (call, a, b) => power(numberOf(a, call), numberOf(b, call), call.at),
  fma: (call, x, y, z) => {
    const [a, b, c] = [numberOf(x, call), numberOf(y, call), numberOf(z, call)];
    const exact = [a, b, c].every(({ kind }) => kind === 'int');
    return exact ? add(multiply(a, b, call.at), c, call.at) : floatOperation([a, b, c], fma);
  },
  isnan: testing(Number.isNaN),
  isfinite: testing(Number.isFinite),
  isinf: testing((x) => Math.abs(x) === Infinity),
  popcount: (call, x) => integers.popcount(integerOf(x, call), call.at),
  xor: onIntegers((a, b) => integers.bitwise('^', a, b)),
  div: onIntegers((a, b, at) => integers.quotient(a, b, at, 'trunc')),
  ceil_div: onIntegers((a, b, at) => integers.quotient(a, b, at, 'ceil')),
  round_up: onIntegers((a, b, at) => integers.multiply(integers.quotient(a, b, at, 'ceil'), b, at)),
  sizeof,
  count: (call, x) => lengthOf(componentsOf(x, call)),
  old: (call, x) => {
    if (!call.scope.environment.checking) throw faultAt(call.at, '`old` is known only in checks');
    return { ...bufferOf(x, call), old: true };
  },
  sort: (call, x) => derive(bufferOf(x, call), 'sort', x),
  cumsum: (call, x) => derive(bufferOf(x, call), 'cumsum', x),
  sum: [
    (call, x) => {
      const all = componentsOf(x, call);
      return sum(lengthOf(all), (index) => component(all, index, x, call), call);
    },
    (call, k, n, e) => sum(integerOf(n, call), (index) => numberOf(e, binding(k, index, call)), call),
  ],
  all: quantifier('all'),
  any: quantifier('any'),
  fold: (call, k, n, x, start, next) =>
    fold(
      integerOf(n, call),
      numberOf(start, call),
      (index, value) => numberOf(next, binding(x, value, binding(k, index, call))),
      call,
    ),
  has: (call, name) => hasExtension(wordOf(name, call), call),
  width: side(0),
  height: side(1),
  depth: side(2),
  ...Object.fromEntries(Object.keys(MEASURES).map((name) => [name, measured(name as Measure)])),
};

const MAX_ARGUMENTS = 64;

const FUNCTIONS = new Map(Object.entries(FORMS).map(([name, forms]) => [name, [forms].flat()]));

function unknownFunctionHint(name: string, { args }: Context): string | undefined {
  const exact = name.replace(/^(native|half|fast)_/, '');
  if (FUNCTIONS.has(exact)) return `expect the exact value, \`${exact}\`, and give the check a \`tolerance\``;
  const hints = [suggest(name, [...FUNCTIONS.keys()]), args && 'a function may call only those before it'];
  return hints.filter(Boolean).join(' Also, ') || undefined;
}

export function call(node: Node & { type: 'call' }, context: Context): Operand {
  const forms = FUNCTIONS.get(node.name);
  if (!forms)
    throw faultAt(node, `there is no function \`${node.name}\``, unknownFunctionHint(node.name, context));
  const [first, second, ...more] = node.args;
  if (node.args.length > MAX_ARGUMENTS)
    throw faultAt(node, `a function takes at most ${MAX_ARGUMENTS} arguments`);
  if ((node.name === 'min' || node.name === 'max') && first && second && more[0]) {
    if (isRange(node.args, context))
      return extremeOver(node.name, [first, second, more[0]], { ...context, at: node });
    const pair: Node = { ...node, args: [first, second] };
    return context.compile({ ...node, args: [pair, ...more] }, context);
  }
  const form = forms.find(({ length }) => length - 1 === node.args.length);
  if (form) return form({ ...context, at: node }, ...node.args);
  const counts = forms.map(({ length }) => length - 1).join(' or ');
  throw faultAt(
    node,
    `\`${node.name}\` takes ${counts} argument${counts === '1' ? '' : 's'}, but is given ${node.args.length}`,
  );
}
