import { fail } from '../../../core/protocol/diagnostic.js';
import { SCALARS } from '../../../core/protocol/element.js';
import type { PermutationSpec } from '../../suite/fills/permutation.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

export function bind(
  { at }: PermutationSpec,
  binder: Binder,
  { scalar, count }: FillTarget,
): BoundFill | undefined {
  if (!scalar || !count) return undefined;
  const info = SCALARS[scalar];
  const largest = info.kind === 'int' ? info.max : 2 ** info.digits;
  return binder.attempt(() =>
    count - 1 > largest
      ? fail(
          at,
          `a permutation of ${count} components counts up to ${count - 1}, but \`${scalar}\` only to ${largest}`,
          'use a wider type',
        )
      : { fill: { kind: 'permutation' } },
  );
}
