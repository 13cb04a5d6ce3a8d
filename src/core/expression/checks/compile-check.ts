// A check, compiled against the buffers of one case.

import { fail } from '../../protocol/diagnostic.js';
import type { Check } from '../../protocol/expression.js';
import { fullName } from '../../protocol/struct.js';
import { compile, contextFor } from '../compiler/compile.js';
import { type Context, conditionOf, type Watcher } from '../compiler/context.js';
import { Lets } from '../compiler/lets.js';
import { constant, type Term, unknown, variable } from '../compiler/term.js';
import { isComponents, pairwise } from '../operations/logic.js';
import { likelyTrips } from '../operations/loops.js';
import { anyPoison } from '../poison.js';
import type { Scope } from '../scope.js';
import { parse } from '../syntax/parse.js';
import { namesIn } from '../syntax/tree.js';
import { hoisted } from './invariants.js';
import { counting, type Dimension, dimension, extentOf } from './points.js';
import type { Recall } from './recall.js';

/** The most operations in a check. One core needs nearly an hour for these, or hours if reads miss the cache. */
export const MAX_COST = 1e12;

export interface CompiledCheck {
  dimensions: Dimension[];
  condition: Term;
  /** How many points there are to sample from; an estimate where bounds depend on other indices. */
  points: number;
  reads: Context['reads'];
  /** Whether a point reads poison in one of these buffers. It costs no more than the indices of those reads. */
  meetsPoison(buffers?: string[]): Term;
}

/** How many values `i` takes: the component count of the buffers that it indexes, which must agree. */
function rangeOfI({ condition }: Check, scope: Scope): Term {
  const context = contextFor(scope.child().define('i', variable('int')));
  conditionOf(parse(condition), context);
  const [first, ...others] = context.reads.filter(({ byI }) => byI).map(({ buffer }) => buffer);
  const hint = 'give `i` its range, as in `for: { i: n }`';
  if (!first) fail(condition.at, 'no buffer is indexed by plain `i`, so `i` has no range', hint);
  const open = [first, ...others].find(({ count }) => count.constant === undefined);
  if (open) return unknown('int', open.count.needs);
  const other = others.find(({ count }) => count.constant !== first.count.constant);
  if (!other) return first.count;
  const counts = `\`${fullName(first)}\` has ${first.count.constant} components and \`${fullName(other)}\` has ${other.count.constant}`;
  return fail(condition.at, `buffers indexed by plain \`i\` have equal counts, but ${counts}`, hint);
}

/**
 * `place` gives the term for each index. The scope must offer `contents`, which is called only once the
 * result is emitted.
 */
function build(
  check: Check,
  context: Context,
  place: (dimension: Dimension, at: (position: Term) => Term) => Term,
  recall?: Recall,
): CompiledCheck {
  const node = parse(check.condition);
  const scope = context.scope.child({ checking: true });
  const inner = { ...context, scope, lets: new Lets(scope, true) };
  const dimensions: Dimension[] = [];
  const enter = (name: string, extent: ReturnType<typeof counting>): Term => {
    const entered = dimension(name, extent);
    dimensions.push(entered);
    return place(entered, extent.valueAt);
  };
  const finish = (condition: Term): CompiledCheck => {
    const points = dimensions.reduce((total, { length }) => total * likelyTrips(length), 1);
    const { reads } = context;
    const meetsPoison = (buffers?: string[]): Term =>
      inner.lets.around(anyPoison(reads.filter(({ buffer }) => buffers?.includes(buffer.name) ?? true)));
    return { dimensions, condition: inner.lets.around(condition), points, reads, meetsPoison };
  };

  for (const loop of check.loops) scope.define(loop.name, enter(loop.name, extentOf(loop, inner)));
  if (!scope.lookup('i') && namesIn(node).includes('i'))
    scope.define('i', enter('i', counting(rangeOfI(check, scope))));
  const asserting: Context = {
    ...inner,
    reuse: (term, call, { args }) => {
      const kept = hoisted(term, call, dimensions, check.sample);
      // Values are recalled by their text, which in a function's body is that of every call.
      return recall && !args ? recall.around(kept, call) : kept;
    },
  };
  if (dimensions.length === 0 && node.type === 'binary' && node.operator === '==') {
    const [left, right] = [node.left, node.right].map((side) => compile(side, contextFor(scope)));
    if (left && right && isComponents(left) && isComponents(right)) {
      const [count, equalAt] = pairwise(left, right, node, inner);
      return finish(equalAt(enter('i', counting(count))));
    }
  }
  return finish(conditionOf(node, asserting));
}

export function compileCheck(check: Check, scope: Scope, watcher?: Watcher, recall?: Recall): CompiledCheck {
  return build(check, { ...contextFor(scope), watcher }, ({ value }) => value, recall);
}

/** Finds the errors in a check that can be seen without any buffer's contents. */
export function inspectCheck(
  check: Check,
  scope: Scope,
  { dimensions, condition, points }: CompiledCheck,
): void {
  const { at } = check.condition;
  if (points === 0) fail(at, 'this check has no points', 'a range of its `for` is empty');
  if (Math.min(points, check.sample ?? Infinity) * condition.cost > MAX_COST) {
    fail(
      at,
      `this check would take hours: it has ${points} points of about ${Math.round(condition.cost)} operations`,
      'check a seeded part of them, with `sample: 4096`',
    );
  }
  // Try the first and last value of each index: an out-of-bounds read nearly always shows there.
  for (let corner = 0; corner < 2 ** dimensions.length; corner++) {
    let place = 0;
    let reached = true;
    const probe = build(check, { ...contextFor(scope), probing: true }, ({ length, value }, valueAt) => {
      const last = (corner >> place++) & 1;
      if (length.fault && reached) throw length.fault;
      if (typeof length.constant === 'bigint' && length.constant > 0n)
        return valueAt(constant(last ? length.constant - 1n : 0n));
      reached = false;
      return value;
    });
    if (probe.condition.fault && reached) throw probe.condition.fault;
  }
}
