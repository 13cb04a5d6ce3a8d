// What a device cannot hold.

import { totalmem } from 'node:os';
import { bytesOf, typeName } from '../../core/protocol/element.js';
import { type BufferPlan, onHost } from '../../core/protocol/job.js';
import { scalarsOf } from '../../core/protocol/struct.js';
import { ownersOf } from '../../core/protocol/views.js';
import { skip } from '../case-failure.js';
import type { Session } from '../session.js';

const HOST_MEMORY = totalmem();

function skipUnlessImageFits({ name, type, image, access }: BufferPlan, { facts, context }: Session): void {
  if (!image) return;
  if (!facts.images) skip(`\`${name}\` is an image, and the device has no image support`);
  const largest = (image.shape.length === 3 ? facts.maxImage3d : facts.maxImage2d).slice(
    0,
    image.shape.length,
  );
  if (image.shape.some((size, dimension) => size > (largest[dimension] ?? 0))) {
    skip(
      `the image \`${name}\` is ${image.shape.join('×')}, and the device's largest is ${largest.join('×')}`,
    );
  }
  if (!context.supportsImage({ type, ...image }, access)) {
    skip(
      `the device has no ${image.shape.length}D images of ${image.normalized ? 'normalized ' : ''}${typeName(type)}, as \`${name}\` needs`,
    );
  }
}

export function skipUnlessBuffersFit(used: BufferPlan[], session: Session, declared = used): void {
  const { facts } = session;
  const totals = { host: 0, device: 0 };
  for (const plan of ownersOf(used, declared)) {
    const bytes = bytesOf(plan);
    totals[onHost(plan.memory) ? 'host' : 'device'] += bytes;
    if (plan.memory === 'host') continue;
    if (bytes > facts.maxAlloc)
      skip(`\`${plan.name}\` takes ${bytes} bytes, and the device's largest allocation is ${facts.maxAlloc}`);
    if (scalarsOf(plan.type).includes('double') && !facts.doubles && !onHost(plan.memory)) {
      skip(`\`${plan.name}\` holds doubles, which the device does not support`);
    }
    skipUnlessImageFits(plan, session);
  }
  if (totals.device > facts.globalMemory)
    skip(`the buffers take ${totals.device} bytes, and the device has ${facts.globalMemory}`);
  const inHost = totals.host + (facts.unifiedMemory ? totals.device : 0);
  if (inHost > HOST_MEMORY)
    skip(`the buffers take ${inHost} bytes of host memory, and the host has ${HOST_MEMORY}`);
}
