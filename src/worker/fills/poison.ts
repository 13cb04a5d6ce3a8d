import type { PageWriter } from '../../core/expression/fill.js';
import { POISON_WORDS } from '../../core/expression/poison.js';
import type { Page } from '../../core/expression/scope.js';
import { isFloat, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import type { Allocation } from '../memory/allocations.js';
import { pageOf } from '../memory/pages.js';
import type { FillContext } from './context.js';
import { fillWithOne, repeating } from './list.js';

/**
 * One component: a NaN with a payload of its own, or a repeated byte that is neither 0 nor 0xFF and differs from
 * buffer to buffer. It is a page, since a NaN may lose its payload as a number.
 */
export function poisonOf(scalar: ScalarName, ordinal: number): Page {
  if (scalar === 'double') return new Float64Array(Int32Array.of(0, POISON_WORDS.double).buffer);
  if (isFloat(scalar)) return new Float32Array(Int32Array.of(POISON_WORDS.float).buffer);
  const byte = BigInt(1 + ((164 + 37 * ordinal) % 254));
  return pageOf(scalar, [BigInt.asUintN(8 * SCALARS[scalar].bytes, byte * 0x0101010101010101n)]);
}

export function writer(_: unknown, { plan, ordinal }: Allocation): PageWriter {
  return repeating(poisonOf(plan.type.scalar, ordinal));
}

export function fillOnDevice(_: unknown, target: Allocation, context: FillContext): boolean {
  return fillWithOne(poisonOf(target.plan.type.scalar, target.ordinal), target, context);
}

export function contentsName(_: unknown, { plan, ordinal }: Allocation): string {
  return `poison ${poisonOf(plan.type.scalar, ordinal)}`;
}
