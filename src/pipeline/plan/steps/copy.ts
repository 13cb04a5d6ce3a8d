import { fail, type Location } from '../../../core/protocol/diagnostic.js';
import { bytesOf, typeName } from '../../../core/protocol/element.js';
import { type BufferPlan, onHost } from '../../../core/protocol/job.js';
import { hasGaps, overlap } from '../../../core/protocol/steps/area.js';
import type { Copy, Part } from '../../../core/protocol/steps/copy.js';
import { shareBytes } from '../../../core/protocol/views.js';
import type { CopySpec } from '../../suite/steps/copy.js';
import { bufferOf, type StepContext } from './context.js';
import { bindPart } from './part.js';

function requireAlike(from: BufferPlan, to: BufferPlan, at: Location): void {
  if (from === to) fail(at, `\`${from.name}\` is copied to itself`);
  if (bytesOf(from) !== bytesOf(to))
    fail(
      at,
      `a copy is between buffers of equal size, but \`${from.name}\` has ${bytesOf(from)} bytes and \`${to.name}\` has ${bytesOf(to)}`,
      'copy a part, with `from`, `at` or `size`',
    );
  const [a, b] = [from, to].map(({ image, type }) => image && JSON.stringify([image, typeName(type)]));
  if (a && b && a !== b)
    fail(
      at,
      `the images \`${from.name}\` and \`${to.name}\` differ in shape or type`,
      'copy through a plain buffer',
    );
}

function requireCopyable(from: BufferPlan, to: BufferPlan, part: Part, via: Copy['via'], at: Location): void {
  if (from === to && overlap(part.from, part.to))
    fail(at, `the two parts of \`${from.name}\` overlap`, 'copy through another buffer');
  if (from === to && via === 'map')
    fail(at, `\`${from.name}\` cannot be mapped as both ends of a copy`, 'leave `via` out');
  const [a, b] = [from, to].map(({ image, type }) => image && `${image.normalized} ${typeName(type)}`);
  if (a && b && a !== b)
    fail(at, `the images \`${from.name}\` and \`${to.name}\` differ in type`, 'copy through a plain buffer');
  const [plain, area] = a ? [to, part.to] : [from, part.from];
  if ((a || b) && !plain.image && !onHost(plain.memory) && via !== 'map' && hasGaps(area))
    fail(
      at,
      `OpenCL copies between an image and whole rows of a device buffer, and this part of \`${plain.name}\` is narrower`,
      'copy through a buffer of the size of the part',
    );
}

export function bind(spec: CopySpec, context: StepContext): Copy[] | undefined {
  const [from, to] = [bufferOf(spec.from, context), bufferOf(spec.to, context)];
  const written = context.binder.choice(spec.via, ['enqueue', 'map']);
  const partial = spec.origin ?? spec.destination ?? spec.size;
  const part = partial && bindPart(spec, context.binder, from, to);
  if (!from || !to || !written || (partial && !part)) return undefined;
  const via = written === 'enqueue' && onHost(from.memory) && onHost(to.memory) ? 'host' : written;
  if (!part && from !== to && shareBytes(from, to))
    fail(spec.from.at, `\`${from.name}\` and \`${to.name}\` overlap, so one cannot be copied to the other`);
  if (part) requireCopyable(from, to, part, via, spec.from.at);
  else requireAlike(from, to, spec.from.at);
  return [{ ...context.base, kind: 'copy', from: from.name, to: to.name, via, part }];
}
