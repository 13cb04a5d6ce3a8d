import { ROUNDING } from '../../../core/expression/compiler/rounding.js';
import { toScalar } from '../../../core/expression/evaluate.js';
import { alreadyReported } from '../../../core/expression/fault.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import { isFloat } from '../../../core/protocol/element.js';
import type { RandomSpec } from '../../suite/fills/random.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

export function bind(
  { range, at }: RandomSpec,
  binder: Binder,
  { scalar }: FillTarget,
): BoundFill | undefined {
  if (!range) return { fill: { kind: 'random' } };
  const [low, high] = range.map((end) => binder.number(end));
  return binder.attempt((): BoundFill | undefined => {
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
      return { fill: { kind: 'random', range: [BigInt(low), BigInt(high)] } };
    }
    toScalar(high, scalar, last);
    const inside = [Number(low), Number(low) / 2 + Number(high) / 2]
      .map((value) => ROUNDING[scalar](value))
      .some((value) => value >= low && value < high);
    if (!inside || !Number.isFinite(Number(low)) || !Number.isFinite(Number(high)))
      fail(at, `no finite ${scalar} can be drawn from ${low} below ${high}`);
    return { fill: { kind: 'random', range: [Number(low), Number(high)] } };
  });
}
