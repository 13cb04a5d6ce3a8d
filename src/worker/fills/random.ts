import type { PageWriter } from '../../expression/fill.js';
import { componentsOf, layoutOf } from '../../protocol/element.js';
import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import type { FillContext, HostContext } from './context.js';
import { keyOf, randomWriter, wordsOf } from './random-data.js';
import { drawOnDevice, SMALLEST_ON_DEVICE } from './random-kernel.js';
import { unevenBetween, unevennessOf, unevenWords } from './uneven.js';

type Random = OfKind<Fill, 'random'>;

export function writer(
  { range, salt = '', uneven }: Random,
  { plan }: Allocation,
  { request }: HostContext,
): PageWriter {
  const [words, { scalar }, count] = [
    wordsOf(keyOf(request.seed, plan.name + salt)),
    plan.type,
    componentsOf(plan),
  ];
  if (!uneven) return randomWriter(words, scalar, range);
  return range
    ? unevenBetween(words, scalar, count, range)
    : randomWriter(unevenWords(words, unevennessOf(scalar, count)), scalar);
}

export function fillOnDevice(
  { range, salt = '', uneven }: Random,
  { plan, storage }: Allocation,
  context: FillContext,
): boolean {
  const { session, request } = context;
  const { scalar } = plan.type;
  const worthwhile = storage.bytes >= SMALLEST_ON_DEVICE && !request.bare;
  // A device without doubles can still copy them.
  const able = scalar !== 'double' || session.facts.doubles;
  if (range || layoutOf(plan.type).padding > 0 || !worthwhile || !able) return false;
  const unevenness = uneven ? unevennessOf(scalar, componentsOf(plan)) : undefined;
  drawOnDevice(context, storage, scalar, keyOf(request.seed, plan.name + salt), unevenness);
  return true;
}

export function contentsName(
  { range, salt, uneven }: Random,
  { plan: { type } }: Allocation,
  { request }: HostContext,
): string {
  return `random ${request.seed} ${layoutOf(type).padding} ${range} ${salt} ${uneven}`;
}
