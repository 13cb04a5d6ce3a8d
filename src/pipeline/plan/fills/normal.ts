import { fail } from '../../../core/protocol/diagnostic.js';
import { isFloat, SCALARS } from '../../../core/protocol/element.js';
import type { NormalSpec } from '../../suite/fills/normal.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

/** No draw lies more standard deviations than this from the mean. */
const REACH = 9;

export function bind(
  { at, parameters }: NormalSpec,
  binder: Binder,
  { scalar }: FillTarget,
): BoundFill | undefined {
  const [first, second] = parameters ?? [];
  const mean = first ? binder.number(first) : 0;
  const deviation = second ? binder.amount(second, 'a standard deviation') : 1;
  if (mean === undefined || deviation === undefined || !scalar) return undefined;
  return binder.attempt(() => {
    if (!isFloat(scalar))
      fail(
        at,
        `a normal fill gives floats, which \`${scalar}\` cannot hold`,
        'fill a float buffer, and `round` that in a formula',
      );
    if (!(Math.abs(Number(mean)) + REACH * deviation <= SCALARS[scalar].max))
      fail(
        at,
        `draws around ${mean} with a deviation of ${deviation} may not fit \`${scalar}\``,
        'use a wider type',
      );
    return { fill: { kind: 'normal', mean: Number(mean), deviation } };
  });
}
