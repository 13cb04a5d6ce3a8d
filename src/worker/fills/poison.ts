import type { PageWriter } from '../../expression/fill.js';
import { isFloat, SCALARS } from '../../protocol/element.js';
import type { Scalar } from '../../protocol/expression.js';
import type { Allocation } from '../memory/allocations.js';
import type { FillContext } from './context.js';
import * as list from './list.js';

/** NaN, or a repeated byte that is neither 0 nor 0xFF and differs from buffer to buffer. */
export function poisonOf({ plan: { type }, ordinal }: Allocation): Scalar {
  if (isFloat(type.scalar)) return Number.NaN;
  const byte = BigInt(1 + ((164 + 37 * ordinal) % 254));
  return BigInt.asUintN(8 * SCALARS[type.scalar].bytes, byte * 0x0101010101010101n);
}

export function writer(_: unknown, target: Allocation): PageWriter {
  return list.writer({ values: [poisonOf(target)] }, target);
}

export function fillOnDevice(_: unknown, target: Allocation, context: FillContext): boolean {
  return list.fillOnDevice({ values: [poisonOf(target)] }, target, context);
}

export function contentsName(_: unknown, target: Allocation): string {
  return `poison ${poisonOf(target)}`;
}
