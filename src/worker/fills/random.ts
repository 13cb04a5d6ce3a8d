import { ROUNDING } from '../../core/expression/compiler/rounding.js';
import type { PageWriter } from '../../core/expression/fill.js';
import {
  componentsOf,
  type FloatName,
  layoutOf,
  SCALARS,
  type ScalarName,
} from '../../core/protocol/element.js';
import type { Scalar } from '../../core/protocol/expression.js';
import type { Fill } from '../../core/protocol/fills.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import type { FillContext, HostContext } from './context.js';
import { keyOf, randomWriter, wordsOf } from './random-data.js';
import { drawOnDevice, SMALLEST_ON_DEVICE } from './random-kernel.js';
import { lopsidedWords, patchyWords, unevenBetween, unevennessOf, unevenWords } from './uneven.js';

type Random = OfKind<Fill, 'random'>;

function boundsOf(scalar: ScalarName): [Scalar, Scalar] {
  const info = SCALARS[scalar];
  return info.kind === 'int' ? [info.min, info.max + 1n] : [0, 1];
}

function halfOf(
  scalar: ScalarName,
  spread: 'lower' | 'upper',
  [low, high]: [Scalar, Scalar],
): [Scalar, Scalar] {
  const middle =
    SCALARS[scalar].kind === 'int'
      ? (BigInt(low) + BigInt(high)) >> 1n
      : ROUNDING[scalar as FloatName](Number(low) / 2 + Number(high) / 2);
  if (middle <= low || middle >= high) return [low, high];
  return spread === 'lower' ? [low, middle] : [middle, high];
}

export function writer(
  { range, salt = '', spread, halved }: Random,
  { plan }: Allocation,
  { request }: HostContext,
): PageWriter {
  const key = keyOf(request.seed, plan.name + salt);
  const [words, { scalar }, count] = [wordsOf(key), plan.type, componentsOf(plan)];
  if (!spread) return randomWriter(words, scalar, range);
  const bounds = range ?? boundsOf(scalar);
  if (spread === 'patches') return randomWriter(patchyWords(words, key, scalar, bounds), scalar, bounds);
  if (spread !== 'uneven')
    return randomWriter(lopsidedWords(words, spread, scalar, count), scalar, halfOf(scalar, spread, bounds));
  return range
    ? unevenBetween(words, scalar, count, range, halved)
    : randomWriter(unevenWords(words, unevennessOf(scalar, count, halved)), scalar);
}

export function fillOnDevice(
  { range, salt = '', spread, halved }: Random,
  { plan, storage }: Allocation,
  context: FillContext,
): boolean {
  const { session, request } = context;
  const { scalar } = plan.type;
  const worthwhile = storage.bytes >= SMALLEST_ON_DEVICE && !request.bare;
  // A device without doubles can still copy them.
  const able = scalar !== 'double' || session.facts.doubles;
  if (range || (spread && spread !== 'uneven') || layoutOf(plan.type).padding > 0 || !worthwhile || !able)
    return false;
  const unevenness = spread ? unevennessOf(scalar, componentsOf(plan), halved) : undefined;
  drawOnDevice(context, storage, scalar, keyOf(request.seed, plan.name + salt), unevenness);
  return true;
}

export function contentsName(
  { range, salt, spread, halved }: Random,
  { plan: { type } }: Allocation,
  { request }: HostContext,
): string {
  return `random ${request.seed} ${layoutOf(type).padding} ${range} ${salt} ${spread} ${halved}`;
}
