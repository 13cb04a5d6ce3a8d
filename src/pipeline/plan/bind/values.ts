// The numbers and formulas that go into buffers and arguments.

import { NEEDS, unknown } from '../../../core/expression/compiler/term.js';
import { termOf, toScalar } from '../../../core/expression/evaluate.js';
import { inspectFill } from '../../../core/expression/fill.js';
import type { Environment, Scope } from '../../../core/expression/scope.js';
import type { ElementType, ScalarName } from '../../../core/protocol/element.js';
import type { Expression, Scalar, Value } from '../../../core/protocol/expression.js';
import type { Formula } from '../../../core/protocol/fills.js';
import type { Binder } from './binder.js';

/** What a fill writes. Each part is absent while it is faulty or not known yet. */
export interface FillTarget {
  scalar?: ScalarName;
  type?: ElementType;
  /** How many components. */
  count?: number;
  /** Whether the suite states the length, even if that is not known yet. */
  sized?: boolean;
}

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
  target: FillTarget,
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
