import { resolve } from 'node:path';
import { NEEDS, unknown } from '../../expression/compiler/term.js';
import { ROUNDING, termOf, toScalar } from '../../expression/evaluate.js';
import { alreadyReported } from '../../expression/fault.js';
import { inspectFill } from '../../expression/fill.js';
import type { Environment, Scope } from '../../expression/scope.js';
import { fail } from '../../protocol/diagnostic.js';
import { isFloat, type ScalarName } from '../../protocol/element.js';
import type { Expression, Value } from '../../protocol/expression.js';
import type { Fill, Formula, Scalar } from '../../protocol/job.js';
import { blaming } from '../../suite/load.js';
import type { FillSpec } from '../../suite/model.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { inspectDataFile } from './data-file.js';

const NO_CONTENTS: Environment = {
  contents: () => {
    throw new Error('a buffer was read while planning');
  },
};

/** A scope in which expressions that read buffers compile, though they cannot run. */
export function readingScope(scope: Scope): Scope {
  return scope.child(NO_CONTENTS);
}

export function bindScalar(
  binder: Binder,
  expression: Expression,
  scalar: ScalarName | undefined,
): Scalar | undefined {
  const value = binder.number(expression);
  return value === undefined || !scalar
    ? undefined
    : binder.attempt(() => toScalar(value, scalar, expression));
}

export function bindFormula(
  binder: Binder,
  expression: Expression,
  target: { scalar?: ScalarName; count?: number },
  indices: [string, Value][] = [],
): Formula | undefined {
  return binder.attempt(() => {
    const scope = readingScope(binder.scope);
    const term = termOf(expression, scope.child().define('i', unknown('int', 0)), 'number');
    if (!target.scalar || target.count === undefined || term.needs & (NEEDS.case | NEEDS.device))
      return undefined;
    return {
      kind: 'formula',
      expression,
      indices,
      reads: inspectFill(expression, scope, target.scalar, target.count),
    };
  });
}

function bindRange(
  binder: Binder,
  { range = [], at }: FillSpec & { kind: 'random' },
  scalar: ScalarName | undefined,
): Fill | undefined {
  const [low, high] = range.map((end) => binder.number(end));
  return binder.attempt(() => {
    const [first, last] = range;
    if (!first || !last) throw alreadyReported();
    if (low === undefined || high === undefined || !scalar) return undefined;
    if (!(low < high)) fail(at, `the range from ${low} below ${high} is empty`);
    toScalar(low, scalar, first);
    if (!isFloat(scalar)) {
      toScalar(typeof high === 'bigint' ? high - 1n : high - 1, scalar, {
        ...last,
        text: `${last.text} - 1`,
      });
      return { kind: 'random', range: [BigInt(low), BigInt(high)] };
    }
    toScalar(high, scalar, last);
    const inside = [Number(low), Number(low) / 2 + Number(high) / 2]
      .map((value) => ROUNDING[scalar](value))
      .some((value) => value >= low && value < high);
    if (!inside || !Number.isFinite(Number(low)) || !Number.isFinite(Number(high)))
      fail(at, `no finite ${scalar} can be drawn from ${low} below ${high}`);
    return { kind: 'random', range: [Number(low), Number(high)] };
  });
}

/** For all fills but a formula, which needs the buffer's length first. `count` is set where the fill has one. */
export function bindPlainFill(
  binder: Binder,
  spec: FillSpec | undefined,
  scalar: ScalarName | undefined,
): { fill: Fill; count?: number } | undefined {
  if (spec?.kind === 'random') {
    const fill = spec.range ? bindRange(binder, spec, scalar) : ({ kind: 'random' } as const);
    return fill && { fill };
  }
  if (spec?.kind === 'list') {
    const values = allKnown(spec.values.map((value) => bindScalar(binder, value, scalar)));
    return values && { fill: { kind: 'list', values }, count: values.length };
  }
  if (spec?.kind !== 'file') return { fill: { kind: 'poison' } };
  return binder.parsed(spec.path, (name) => {
    if (!scalar) return undefined;
    const path = resolve(spec.path.folder, name);
    const { offset, count, hash } = blaming(spec.path.at, () =>
      inspectDataFile(path, scalar, binder.shared.files),
    );
    return { fill: { kind: 'file', path, offset, hash }, count };
  });
}
