import { unknown } from '../../../core/expression/compiler/term.js';
import { termOf } from '../../../core/expression/evaluate.js';
import type { FormulaSpec } from '../../suite/fills/formula.js';
import type { Binder } from '../bind/binder.js';
import { bindFormula, bindScalar, type FillTarget, readingScope } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

/** A formula without `i` becomes a list of one value, which the device can fill in. */
export function bind({ expression }: FormulaSpec, binder: Binder, target: FillTarget): BoundFill | undefined {
  const fill = bindFormula(binder, expression, target);
  if (!fill) return undefined;
  const scope = readingScope(binder.scope).define('i', unknown('int', 0));
  if (termOf(expression, scope, 'number').constant === undefined) return { fill };
  const value = bindScalar(binder.within(scope), expression, target.scalar);
  return value === undefined ? undefined : { fill: { kind: 'list', values: [value] } };
}
