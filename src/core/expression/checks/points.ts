// The points of a check: its indices, and the loops that visit all of them or a sample.

import { fail } from '../../protocol/diagnostic.js';
import type { Loop } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import { type Context, integerOf, numberOf } from '../compiler/context.js';
import { constant, emitFloat, NEEDS, type Term, unknown, type Variable } from '../compiler/term.js';
import { component } from '../operations/components.js';
import * as integers from '../operations/integers.js';
import { emitLoop, indexBelow } from '../operations/loops.js';
import { expand, strideOf } from '../sequence.js';
import { parse } from '../syntax/parse.js';

/** One index of a check: how many values it takes, and its value at a position among them. */
export interface Extent {
  length: Term;
  valueAt(position: Term): Term;
}

export interface Dimension {
  name: string;
  length: Term;
  position: Variable;
  value: Term;
}

export function dimension(name: string, { length, valueAt }: Extent): Dimension {
  const position = indexBelow(length);
  return { name, length, position, value: valueAt(position) };
}

export function counting(length: Term): Extent {
  return { length, valueAt: (position) => position };
}

/** The bounds of a count or an arithmetic range may use the indices before it. */
export function extentOf({ over }: Loop, context: Context): Extent {
  if ('count' in over) return counting(integerOf(parse(over.count), context));
  const first = 'values' in over ? over.values[0] : over.from;
  if (!first) return counting(constant(0n));
  const at = parse(first);
  const later = counting(unknown('int', NEEDS.device));
  if ('from' in over && over.progression === 'step') {
    const stride = strideOf(over, context.scope);
    if (stride === undefined) return later;
    const [from, to, step] = [integerOf(at, context), integerOf(parse(over.to), context), constant(stride)];
    const beyond = integers.add(integers.subtract(to, from), constant(stride > 0n ? 1n : -1n));
    return {
      length: integers.quotient(beyond, step, at, 'ceil'),
      valueAt: (position) => integers.add(from, integers.multiply(position, step, at)),
    };
  }
  if (
    'from' in over &&
    [over.from, over.to]
      .map((end) => numberOf(parse(end), context))
      .some((end) => end.constant === undefined && !end.needs)
  ) {
    fail(first.at, 'the ends of a geometric range cannot depend on another index');
  }
  const items =
    'values' in over
      ? over.values.map((value) => numberOf(parse(value), context))
      : expand(over, context.scope)?.map(constant);
  if (!items) return later;
  if (items.length === 0) return counting(constant(0n));
  return {
    length: constant(BigInt(items.length)),
    valueAt: (position) => component({ kind: 'list', items }, position, at, context),
  };
}

/** `visited` is the tally of points. They are counted a row at a time, which is quicker. */
function emitInnerPoints(
  code: Code,
  [outer, ...inner]: Dimension[],
  visited: string,
  body: () => void,
): void {
  if (!outer) {
    body();
    return;
  }
  if (inner.length === 0) code.line(`${visited} += Math.max(0, ${emitFloat(code, outer.length)});`);
  emitLoop(code, outer.length, outer.position, () => emitInnerPoints(code, inner, visited, body));
}

/**
 * Visits every point of the rows between the code's variables `from` and `to`, and gives the number of rows.
 * A row is a value of the first index. Where their number comes from data, all the points are one row.
 */
export function emitAllPoints(
  code: Code,
  dimensions: Dimension[],
  visited: string,
  body: () => void,
): number {
  const [outer, ...inner] = dimensions;
  if (outer?.length.constant === undefined) {
    if (!outer) code.line(`${visited} += 1;`);
    emitInnerPoints(code, dimensions, visited, body);
    return 1;
  }
  if (inner.length === 0) code.line(`${visited} += to - from;`);
  const row = (name: string): void => {
    outer.position.name = name;
    emitInnerPoints(code, inner, visited, body);
  };
  code.longLoop('to', outer.position, row, 'from');
  return Math.max(0, Number(outer.length.constant));
}

/** Gives a number in [0, 1) for each dimension of each sampled point. */
export type PointSampler = (point: number, dimension: number) => number;

/**
 * Visits the corners, and then one random point in each of `sample` equal slices of the first dimension.
 * That spreads the points, and reads a large buffer from start to end. Each point is a row, and this
 * gives their number.
 */
export function emitSampledPoints(
  code: Code,
  dimensions: Dimension[],
  sample: number,
  sampler: PointSampler,
  visited: string,
  body: () => void,
): number {
  const corners = 2 ** dimensions.length;
  code.loop('to - from', (iteration) => {
    const point = code.declare(`from + ${iteration}`);
    for (const [place, { length, position }] of dimensions.entries()) {
      const size = code.declare(emitFloat(code, length));
      const roll = `${code.refer(sampler)}(${point}, ${place})`;
      const share = place === 0 ? `(${point} - ${corners} + ${roll}) / ${sample}` : roll;
      code.line(`if (${size} < 1) continue;`);
      position.name = code.declare(
        `${point} < ${corners} ? ((${point} >> ${place}) & 1) * (${size} - 1) : Math.min(${size} - 1, Math.floor(${share} * ${size}))`,
      );
    }
    code.line(`${visited}++;`);
    body();
  });
  return corners + sample;
}
