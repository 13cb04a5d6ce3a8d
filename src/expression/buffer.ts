import { layoutOf } from '../protocol/element.js';
import { type BufferPlan, shapeOf } from '../protocol/job.js';
import { constant } from './compiler/term.js';
import type { BufferValue } from './scope.js';

/** A buffer of known size, as expressions see it. */
export function bufferValue(
  plan: Pick<BufferPlan, 'name' | 'type' | 'length' | 'image' | 'shape'>,
): BufferValue {
  const { name, type, length } = plan;
  const { components, size } = layoutOf(type);
  const [count, bytes] = [components, size].map((each) => constant(BigInt(length) * BigInt(each)));
  return { kind: 'buffer', name, type, count, bytes, shape: shapeOf(plan), old: false } as BufferValue;
}
