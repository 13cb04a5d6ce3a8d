import type { PageWriter } from '../../expression/fill.js';
import { layoutOf } from '../../protocol/element.js';
import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import type { FillContext, HostContext } from './context.js';
import { keyOf, randomWriter } from './random-data.js';
import { drawOnDevice, SMALLEST_ON_DEVICE } from './random-kernel.js';

type Random = OfKind<Fill, 'random'>;

export function writer({ range }: Random, { plan }: Allocation, { request }: HostContext): PageWriter {
  return randomWriter(keyOf(request.seed, plan.name), plan.type.scalar, range);
}

export function fillOnDevice(
  { range }: Random,
  { plan, storage }: Allocation,
  context: FillContext,
): boolean {
  const { session, request } = context;
  const worthwhile = storage.bytes >= SMALLEST_ON_DEVICE && !request.bare;
  // A device without doubles can still copy them.
  const able = plan.type.scalar !== 'double' || session.facts.doubles;
  if (range || layoutOf(plan.type).padding > 0 || !worthwhile || !able) return false;
  drawOnDevice(context, storage, plan.type.scalar, keyOf(request.seed, plan.name));
  return true;
}

export function contentsName(
  { range }: Random,
  { plan: { type } }: Allocation,
  { request }: FillContext,
): string {
  return `random ${request.seed} ${layoutOf(type).padding} ${range}`;
}
