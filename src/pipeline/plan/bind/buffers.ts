import { bufferValue } from '../../../core/expression/buffer.js';
import { NEEDS, unknown } from '../../../core/expression/compiler/term.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import {
  componentsOf,
  type ElementType,
  layoutOf,
  SCALARS,
  typeName,
} from '../../../core/protocol/element.js';
import { type BufferPlan, type Memory, onHost } from '../../../core/protocol/job.js';
import type { BufferSpec } from '../../suite/model.js';
import type { BoundFill } from '../fills/bound-fill.js';
import { bindFill } from '../fills/index.js';
import { allKnown, type Binder } from './binder.js';
import { type BufferPlans, namedBuffer, placeView } from './views.js';

/** Keeps every size in bytes exact in a double. */
const MAX_LENGTH = 2 ** 45;

function checkImage({ at, name }: BufferSpec, type: ElementType, normalized: boolean, memory: Memory): true {
  const { bytes, kind } = SCALARS[type.scalar];
  if (![1, 2, 4].includes(type.width) || bytes > 4 || type.struct)
    fail(
      at,
      `there are no images of ${typeName(type)}`,
      'an image has 1, 2 or 4 channels of at most 32 bits',
    );
  if (normalized && (kind !== 'int' || bytes > 2))
    fail(at, `an image of ${typeName(type)} cannot be normalized`, 'only 8- and 16-bit integers can');
  if (onHost(memory))
    fail(
      at,
      `\`${name}\` is an image, which cannot be in ${memory} memory`,
      'copy it to a plain buffer of equal size',
    );
  return true;
}

/** `written` is the length that the suite states, and `data` what its fill brings. */
function lengthOf(
  { at, name, fill }: BufferSpec,
  type: ElementType,
  written: number | undefined,
  data: BoundFill['data'],
): number | undefined {
  if (!data) return written;
  const [each, unit] = type.struct ? [type.struct.size, 'structs'] : [1, 'components'];
  const source = `the ${fill.kind} that fills \`${name}\` has ${data.count / each} ${unit}`;
  if (written === undefined) {
    const length = data.count / layoutOf(type).components;
    return Number.isInteger(length)
      ? length
      : fail(at, `${source}, which is no whole number of ${typeName(type)}`);
  }
  const count = componentsOf({ type, length: written });
  return (data.repeats ? data.count <= count : data.count === count)
    ? written
    : fail(at, `${source}, but the buffer has ${count / each}`);
}

/** A picture or a table gives its rows to a buffer without a size of its own, and any file to `image: true`. */
function shapeFrom(
  { at, name, image, length }: BufferSpec,
  written: number[] | undefined,
  data: BoundFill['data'],
): number[] | undefined {
  if (!written) {
    if (image && data && !data.shape?.length)
      fail(
        at,
        `the file that fills \`${name}\` has no rows to give the image its sizes`,
        'write them, as in `image: [640, 480]`',
      );
    return image || (!length && data?.format !== 'npy') ? data?.shape : undefined;
  }
  if (data?.format === 'png' && written.length === 2 && String(written) !== String(data.shape))
    fail(
      at,
      `the picture that fills \`${name}\` is ${data.shape?.join('×')}, but the buffer is ${written.join('×')}`,
      'leave the sizes out, with `image: true` for an image',
    );
  return written;
}

/** Also gives the buffer's name its meaning in the binder's scope. `plans` has the buffers before it. */
export function bindBuffer(binder: Binder, spec: BufferSpec, plans: BufferPlans): BufferPlan | undefined {
  const { name } = spec;
  const parent = spec.view && namedBuffer(spec.view, binder, plans);
  const first = spec.first ? binder.whole(spec.first, "a view's `at`", 0) : 0;
  const type = binder.type(spec.type);
  const memory = parent?.memory ?? binder.choice(spec.memory, ['device', 'shared', 'host', 'pinned']);
  const access =
    (!spec.access && parent?.access) || binder.choice(spec.access, ['read-write', 'read', 'write']);
  if (parent?.access === 'read' && access && access !== 'read')
    binder.attempt(() =>
      fail(
        spec.access?.at ?? spec.at,
        `\`${name}\` cannot be written, since \`${parent.name}\` has \`access: read\``,
        `give \`access: read\` only to the views that are not written`,
      ),
    );
  const [reset, scratch, normalized] = [
    binder.condition(spec.reset, parent?.reset ?? false),
    binder.condition(spec.scratch, parent?.scratch ?? false),
    binder.condition(spec.normalized, false),
  ];
  const what = spec.image ? "an image's size" : 'a size of a shape';
  const sides = spec.image?.length ? spec.image : spec.shape;
  const stated = allKnown(sides?.map((size) => binder.whole(size, what, 1, 2 ** 30)));
  const written = spec.length
    ? binder.whole(spec.length, 'a length', 1, MAX_LENGTH)
    : stated?.reduce((a, b) => a * b, 1);
  const count = type && written && componentsOf({ type, length: written });
  const sized = Boolean(spec.length ?? sides);
  const {
    fill,
    data,
    warnings = [],
  } = bindFill(spec.fill, binder, { scalar: type?.scalar, type, count, sized }) ?? {};
  if (warnings.length > 0) binder.shared.warnings = [...(binder.shared.warnings ?? []), ...warnings];
  const { shape, length } =
    (type &&
      (written !== undefined || !sized) &&
      binder.attempt(() => ({
        shape: shapeFrom(spec, stated, data),
        length: lengthOf(spec, type, written, data),
      }))) ||
    {};
  if (length === undefined) binder.shared.open = true;

  const size = unknown('int', NEEDS.case);
  binder.define(
    spec,
    type && length
      ? bufferValue({ name, type, length, shape })
      : {
          kind: 'buffer',
          name,
          type: type ?? { scalar: 'float', width: 1 },
          count: size,
          bytes: size,
          old: false,
          untyped: !type,
        },
  );
  if (!type || !memory || normalized === undefined) return undefined;
  if (spec.image && !binder.attempt(() => checkImage(spec, type, normalized, spec.view ? 'device' : memory)))
    return undefined;
  if (!length || !fill || !access || reset === undefined || scratch === undefined) return undefined;
  const rows = spec.image ? { image: shape && { shape, normalized } } : { shape };
  if (!spec.view) return { name, type, length, ...rows, memory, access, fill, reset, scratch };
  const view =
    parent && first !== undefined && binder.attempt(() => placeView(spec, { type, length }, parent, first));
  if (!view) return undefined;
  return {
    name,
    type,
    length,
    shape,
    view: { ...view, image: rows.image },
    memory,
    access,
    fill,
    reset,
    scratch,
  };
}
