// sum, all, any and fold: the expressions that loop over an index of their own.

import type { SuiteError } from '../../protocol/diagnostic.js';
import type { Code } from '../compiler/code.js';
import type { Context } from '../compiler/context.js';
import { ANY, product, type Range, union, within } from '../compiler/range.js';
import {
  computed,
  constant,
  emit,
  emitAs,
  emitBig,
  emitFloat,
  emitLow,
  inherit,
  NEEDS,
  type Term,
  type Traits,
  type Variable,
  variable,
} from '../compiler/term.js';

export function indexBelow(count: Term): Variable {
  const high = Math.max(0, Math.min(count.range.high - 1, Number.MAX_SAFE_INTEGER));
  const index = variable('int', { low: 0, high }, { needs: count.needs, cost: 0 });
  index.linear = { offset: 0, factors: [[index, 1]] };
  return index;
}

/** An estimate of a loop's iterations. A count that is read from a buffer is unknown, and is taken as 1. */
export function likelyTrips({ constant: known, needs, range }: Term): number {
  if (known !== undefined) return Math.max(0, Number(known));
  return needs === 0 && Number.isFinite(range.high) ? Math.max(1, range.high / 2) : 1;
}

/** From this many iterations on, it is cheaper to look pages up before a loop than inside it. */
const LONG_LOOP = 16;

export function emitLoop(code: Code, count: Term, index: Variable, body: () => void): void {
  const trips = code.declare(emitFloat(code, count));
  if (code.spend) code.line(`${code.refer(code.spend)}(${trips});`);
  const iteration = (name: string): void => {
    index.name = name;
    body();
  };
  if (likelyTrips(count) < LONG_LOOP) code.loop(trips, iteration);
  else code.longLoop(trips, index, iteration);
}

/** An error in the body counts as an error of the loop only if the loop is certain to reach it. */
function loopTraits(count: Term, body: Term, ends: Term[] = []): Traits {
  const reached = count.constant !== undefined && likelyTrips(count) > 0;
  const fault = count.fault ?? (reached ? inherit([body, ...ends]).fault : undefined);
  return { ...inherit([count, body]), cost: count.cost + likelyTrips(count) * (body.cost + 1), fault };
}

/** The body at the first and the last index, where faults such as an index out of range show. */
function probes(count: Term, body: (index: Term) => Term, { probing }: Context): Term[] {
  const last = typeof count.constant === 'bigint' ? count.constant - 1n : -1n;
  return probing && last >= 0n ? [body(constant(0n)), body(constant(last))] : [];
}

/** The sum of two integers below this is still exact in a double. */
const SPILL = 2 ** 52;

export function sum(count: Term, bodyAt: (index: Term) => Term, context: Context): Term {
  const index = indexBelow(count);
  const body = bodyAt(index);
  const range = product({ low: 0, high: Math.max(0, count.range.high) }, body.range);
  const traits = loopTraits(count, body, probes(count, bodyAt, context));
  const term: Term = computed(
    body.kind,
    { ...traits, rounds: traits.rounds || body.kind === 'float' },
    (code) => {
      if (body.kind === 'float' && code.perturbation)
        return code.perturbation.sum(code, emitFloat(code, count), body.precision, (add) =>
          emitLoop(code, count, index, () => add(emit(code, body))),
        );
      const total = code.tally();
      // What `total` cannot hold: the rounding errors of floats, or the high part of a large integer.
      const rest = term.big ? code.declare('0n') : code.tally();
      code.line(`${total} = ${term.big ? '' : `${rest} = `}0;`);
      emitLoop(code, count, index, () => {
        if (body.kind === 'float') {
          const value = emit(code, body);
          const next = code.declare(`${total} + ${value}`);
          const part = code.declare(`${next} - ${total}`);
          code.line(`${rest} += ${total} - (${next} - ${part}) + (${value} - ${part}); ${total} = ${next};`);
        } else if (term.big && !within(body.range, { low: -SPILL, high: SPILL })) {
          code.line(`${rest} += ${emitBig(code, body)};`);
        } else {
          code.line(`${total} += ${emitFloat(code, body)};`);
          if (term.big)
            code.line(`if (Math.abs(${total}) >= ${SPILL}) { ${rest} += BigInt(${total}); ${total} = 0; }`);
        }
      });
      return term.big
        ? `${rest} + BigInt(${total})`
        : `Number.isFinite(${rest}) ? ${total} + ${rest} : ${total}`;
    },
    range,
  );
  if (body.kind === 'int')
    term.low = (code) => {
      const total = code.declare('0');
      emitLoop(code, count, index, () => code.line(`${total} = (${total} + ${emitLow(code, body)}) | 0;`));
      return total;
    };
  return term;
}

export function quantify(
  which: 'all' | 'any',
  count: Term,
  bodyAt: (index: Term) => Term,
  context: Context,
): Term {
  const index = indexBelow(count);
  const body = bodyAt(index);
  // An `any` is expected to stop early, so its last index may never be reached.
  const ends = which === 'all' && body.needs & NEEDS.contents ? probes(count, bodyAt, context) : [];
  return computed('bool', loopTraits(count, body, ends), (code) => {
    const undecided = which === 'all';
    const result = code.declare(String(undecided));
    code.escapable((leave) =>
      emitLoop(code, count, index, () => {
        code.line(`if (${emit(code, body)} !== ${undecided}) { ${result} = ${!undecided}; ${leave} }`);
      }),
    );
    return result;
  });
}

export function fold(
  count: Term,
  start: Term,
  nextAt: (index: Term, value: Term) => Term,
  context: Context,
): Term {
  const index = indexBelow(count);
  const carried = (kind: Term['kind'], range: Range): Variable =>
    variable(kind, range, { ...inherit([start]), cost: 0 });
  // To bound the accumulator, compile one step for an arbitrary value: no later step can leave that range.
  const loosest = nextAt(index, carried(start.kind, ANY));
  const kind = loosest.kind === 'float' ? 'float' : start.kind;
  const range = kind === 'int' ? union(start.range, loosest.range) : ANY;
  const value = carried(kind, range);
  const next = nextAt(index, value);
  const traits = inherit([
    start,
    loopTraits(
      count,
      next,
      probes(count, (at) => nextAt(at, value), context),
    ),
  ]);
  return computed(
    kind,
    traits,
    (code) => {
      value.name = code.declare(emitAs(code, start, value));
      emitLoop(code, count, index, () => code.line(`${value.name} = ${emitAs(code, next, value)};`));
      return value.name;
    },
    range,
  );
}

/** For a loop that has no value without an iteration. */
export function unlessEmpty(count: Term, loop: Term, fault: SuiteError): Term {
  if (count.constant !== undefined && likelyTrips(count) > 0) return loop;
  const raise = (): never => {
    throw fault;
  };
  const guarded = (code: Code): string => {
    code.line(`if (${emit(code, count)} < 1) ${code.refer(raise)}();`);
    return emit(code, loop);
  };
  const traits = { ...loop, fault: count.constant === undefined ? count.fault : fault };
  return computed(loop.kind, traits, guarded, loop.range);
}
