import { fail } from '../protocol/diagnostic.js';
import { layoutOf } from '../protocol/element.js';
import type { Expression } from '../protocol/expression.js';
import { type BufferPlan, shapeOf } from '../protocol/job.js';
import { constant } from './compiler/term.js';
import type { BufferValue } from './scope.js';

/** A buffer of known size, as expressions see it. The `count` of a buffer of structs is its length. */
export function bufferValue(
  plan: Pick<BufferPlan, 'name' | 'type' | 'length' | 'image' | 'shape'>,
): BufferValue {
  const { name, type, length } = plan;
  const { components, size } = layoutOf(type);
  const [count, bytes] = [type.struct ? 1 : components, size].map((each) =>
    constant(BigInt(length) * BigInt(each)),
  );
  return { kind: 'buffer', name, type, count, bytes, shape: shapeOf(plan), old: false } as BufferValue;
}

/** Steps and kernels take buffers, and nothing that is computed from one. */
export function requireWhole({ name, field, derived }: BufferValue, { at, text }: Expression): void {
  if (field || derived)
    fail(
      at,
      `\`${text}\` is not a buffer of its own, so only fills and checks can read it`,
      `use all of \`${name}\`, or fill another buffer from it`,
    );
}
