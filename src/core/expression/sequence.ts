// The values of a parameter's range or a loop's index.

import { fail } from '../protocol/diagnostic.js';
import type { Expression, Sequence, Value, ValueRange } from '../protocol/expression.js';
import { evaluate, toWhole } from './evaluate.js';
import type { Scope } from './scope.js';

/** The most values of one axis or one loop of steps. */
const MAX_VALUES = 100_000;

function wholeOf(expression: Expression, scope: Scope, what: string): bigint | undefined {
  const value = evaluate(expression, scope, 'number');
  return value === undefined ? undefined : toWhole(value, expression, what);
}

/** A range's step or factor. It is an error if the range would never end. */
export function strideOf({ progression, by }: ValueRange, scope: Scope): bigint | undefined {
  if (!by) return 1n;
  const stride = wholeOf(by, scope, `a range's \`${progression}\``);
  if (stride !== undefined && (progression === 'step' ? stride === 0n : stride < 2n)) {
    fail(
      by.at,
      `a range with \`${progression}: ${stride}\` never ends`,
      progression === 'step' ? 'a step is not 0' : 'a factor is 2 or more',
    );
  }
  return stride;
}

function progress(
  from: bigint,
  inside: (value: bigint) => boolean,
  next: (value: bigint) => bigint,
  end: Expression,
): bigint[] {
  const values: bigint[] = [];
  for (let value = from; inside(value); value = next(value)) {
    if (values.push(value) > MAX_VALUES)
      fail(end.at, `this gives more than ${MAX_VALUES} values`, 'take a larger `step`, or `times`');
  }
  return values;
}

function expandRange(range: ValueRange, scope: Scope): bigint[] | undefined {
  const [from, to] = [range.from, range.to].map((end) => wholeOf(end, scope, "a range's end"));
  const by = strideOf(range, scope);
  if (from === undefined || to === undefined || by === undefined) return undefined;
  if (range.progression === 'step')
    return progress(
      from,
      (x) => (by > 0n ? x <= to : x >= to),
      (x) => x + by,
      range.to,
    );
  if (range.progression === 'times') {
    if (from < 1n && from <= to)
      fail(range.from.at, `a range that multiplies from ${from} never ends`, 'start at 1 or more');
    return progress(
      from,
      (x) => x <= to,
      (x) => x * by,
      range.to,
    );
  }
  if (to < 1n && from >= to)
    fail(range.to.at, `a range that divides down to ${to} never ends`, 'end at 1 or more');
  return progress(
    from,
    (x) => x >= to,
    (x) => x / by,
    range.to,
  );
}

/** The values of a sequence, or undefined if they depend on something that is not known yet. */
export function expand(sequence: Sequence, scope: Scope): Value[] | undefined {
  if ('from' in sequence) return expandRange(sequence, scope);
  if ('values' in sequence) {
    const values = sequence.values.map((value) => evaluate(value, scope, 'value'));
    return values.includes(undefined) ? undefined : (values as Value[]);
  }
  const count = wholeOf(sequence.count, scope, "a loop's count");
  return count === undefined
    ? undefined
    : progress(
        0n,
        (x) => x < count,
        (x) => x + 1n,
        sequence.count,
      );
}
