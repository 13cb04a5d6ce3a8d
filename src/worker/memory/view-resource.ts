// What a kernel gets for a view: a sub-buffer, or an image over one.

import { bytesOf, sizeOf, typeName } from '../../core/protocol/element.js';
import type { BufferPlan, View } from '../../core/protocol/job.js';
import { skip } from '../case-failure.js';
import type { Context, ImageFormat, Resource } from '../opencl/context.js';
import type { Session } from '../session.js';
import type { DeviceBuffer } from './storage.js';

function skipUnlessAligned(name: string, { root, offset }: View, unit: number, kind: string): void {
  if (offset % unit !== 0)
    skip(
      `\`${name}\` begins at byte ${offset} of \`${root}\`, and the device needs a multiple of ${unit} for ${kind}`,
    );
}

function skipUnlessImageFits(
  { name, access }: BufferPlan,
  view: View,
  format: ImageFormat,
  context: Context,
): void {
  const { longest, rows } = context.imagesOverBuffers();
  const [width = 1, height] = format.shape;
  if (height === undefined) {
    if (width > longest)
      skip(`\`${name}\` has ${width} pixels, and the device's longest image over a buffer has ${longest}`);
  } else {
    if (!rows) skip(`\`${name}\` is a 2D image over a buffer, which the device does not have`);
    if (width % rows.pitch !== 0)
      skip(
        `a row of \`${name}\` has ${width} pixels, and the device needs a multiple of ${rows.pitch} for an image over a buffer`,
      );
    skipUnlessAligned(name, view, rows.base * sizeOf(format.type), 'an image over a buffer');
  }
  if (!context.supportsImage(format, access))
    skip(
      `the device has no ${format.shape.length}D images of ${typeName(format.type)}, as \`${name}\` needs`,
    );
}

/** PoCL makes no image over a sub-buffer. On a CPU, a second buffer can have the same memory of the host. */
function bufferOverHostMemory(
  whole: Resource,
  start: number,
  bytes: number,
  { context, queues }: Session,
): Resource {
  const { pointer, unmap } = queues.host.map(whole, bytes, 'read', start);
  queues.host.perform(unmap);
  return context.createBufferAt(pointer, bytes);
}

/** `root` is the memory of the buffer that it is part of. */
export function viewResource(plan: BufferPlan, view: View, root: DeviceBuffer, session: Session): Resource {
  const { name, type, access } = plan;
  const { context, facts } = session;
  const [start, bytes] = [root.front + view.offset, bytesOf(plan)];
  skipUnlessAligned(name, view, context.subBufferAlignment(), 'a sub-buffer');
  if (!view.image) return context.createSubBuffer(root.whole, start, bytes, access);
  const format = { type, ...view.image, overBuffer: true };
  skipUnlessImageFits(plan, view, format, context);
  if (facts.platform === 'rusticl' && facts.driver.startsWith('22.'))
    skip(`the device has no 1D images over part of a buffer, as \`${name}\` needs`);
  const buffer =
    facts.type === 'cpu' && facts.platform === 'Portable Computing Language'
      ? bufferOverHostMemory(root.whole, start, bytes, session)
      : context.createSubBuffer(root.whole, start, bytes, access);
  const image = context.createImage(format, { access, inHost: false }, buffer);
  const release = (): void => {
    image.release();
    buffer.release();
  };
  return { handle: image.handle, release };
}
