// The part that a copy moves: from positions and sizes in elements, to an area of bytes at each end.

import { fail, type Location } from '../../../core/protocol/diagnostic.js';
import { sizeOf, typeName } from '../../../core/protocol/element.js';
import type { Expression } from '../../../core/protocol/expression.js';
import { type BufferPlan, shapeOf } from '../../../core/protocol/job.js';
import type { Area } from '../../../core/protocol/steps/area.js';
import type { Part } from '../../../core/protocol/steps/copy.js';
import type { CopySpec } from '../../suite/steps/copy.js';
import { allKnown, type Binder } from '../bind/binder.js';

/** One end of a copy. */
interface End {
  plan: BufferPlan;
  /** Empty where the suite gives none. */
  position: number[];
  at: Location;
}

const SIDES = ['width', 'height', 'depth'];

/** A buffer without rows holds the part packed, row after row. So does one that is addressed by single numbers. */
function areaIn({ plan, position, at }: End, size: Area['size']): Area {
  const { name, type, length } = plan;
  const element = sizeOf(type);
  const [bytes, rows, slices] = size;
  if (bytes % element !== 0)
    fail(
      at,
      `the part has rows of ${bytes} bytes, which is no whole number of ${typeName(type)}, the type of \`${name}\``,
    );
  const shape = shapeOf(plan);
  if (position.length > shape.length)
    fail(
      at,
      `the position has ${position.length} dimensions, but \`${name}\` has ${shape.length}`,
      plan.image ? undefined : 'give the buffer rows, with `shape: [width, height]` in place of `length`',
    );
  const [x = 0, y = 0, z = 0] = position;
  if (!plan.image && position.length <= 1 && (shape.length === 1 || rows * slices === 1)) {
    const end = x + (bytes / element) * rows * slices;
    if (end > length) fail(at, `the part ends at element ${end}, but \`${name}\` has ${length}`);
    return { offset: x * element, size, rowPitch: bytes, slicePitch: bytes * rows };
  }
  const [width = 1, height = 1, depth = 1] = shape;
  for (const [side, limit] of [width, height, depth].entries()) {
    const end = (position[side] ?? 0) + (side === 0 ? bytes / element : (size[side] as number));
    if (end > limit) fail(at, `the part ends at ${end}, but the ${SIDES[side]} of \`${name}\` is ${limit}`);
  }
  const rowPitch = width * element;
  return { offset: x * element + (z * height + y) * rowPitch, size, rowPitch, slicePitch: rowPitch * height };
}

function inBytes([width = 1, rows = 1, slices = 1]: number[], { type }: BufferPlan): Area['size'] {
  return [width * sizeOf(type), rows, slices];
}

/** Nothing where a number is faulty or not known yet. */
export function bindPart(
  spec: CopySpec,
  binder: Binder,
  from: BufferPlan | undefined,
  to: BufferPlan | undefined,
): Part | undefined {
  const wholes = (given: Expression[] = [], what: string, least: number): number[] | undefined =>
    allKnown(given.map((each) => binder.whole(each, what, least)));
  const [origin, destination] = [spec.origin, spec.destination].map((each) => wholes(each, 'a position', 0));
  const written = wholes(spec.size, 'the size of a part', 1);
  if (spec.origin && spec.destination && !spec.size)
    fail(
      spec.from.at,
      'a copy with both `from` and `at` needs a `size`',
      'give it in elements of the source',
    );
  if (!from || !to || !origin || !destination || !written) return undefined;
  // Without a size, the end that has no position is copied whole.
  const whole = spec.origin ? to : from;
  const size = spec.size ? inBytes(written, from) : inBytes(shapeOf(whole), whole);
  const sizeAt = spec.size?.[0]?.at;
  return {
    from: areaIn({ plan: from, position: origin, at: spec.origin?.[0]?.at ?? sizeAt ?? spec.from.at }, size),
    to: areaIn(
      { plan: to, position: destination, at: spec.destination?.[0]?.at ?? sizeAt ?? spec.to.at },
      size,
    ),
  };
}
