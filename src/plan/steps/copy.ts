import { fail, type Location } from '../../protocol/diagnostic.js';
import { bytesOf, typeName } from '../../protocol/element.js';
import { type BufferPlan, onHost } from '../../protocol/job.js';
import type { Copy } from '../../protocol/steps/copy.js';
import type { CopySpec } from '../../suite/steps/copy.js';
import { bufferOf, type StepContext } from './context.js';

function requireAlike(from: BufferPlan, to: BufferPlan, at: Location): void {
  if (from === to) fail(at, `\`${from.name}\` is copied to itself`);
  if (bytesOf(from) !== bytesOf(to))
    fail(
      at,
      `a copy is between buffers of equal size, but \`${from.name}\` has ${bytesOf(from)} bytes and \`${to.name}\` has ${bytesOf(to)}`,
    );
  const [a, b] = [from, to].map(({ image, type }) => image && JSON.stringify([image, typeName(type)]));
  if (a && b && a !== b)
    fail(
      at,
      `the images \`${from.name}\` and \`${to.name}\` differ in shape or type`,
      'copy through a plain buffer',
    );
}

export function bind(spec: CopySpec, context: StepContext): Copy[] | undefined {
  const [from, to] = [bufferOf(spec.from, context), bufferOf(spec.to, context)];
  const written = context.binder.choice(spec.via, ['enqueue', 'map']);
  if (!from || !to || !written) return undefined;
  requireAlike(from, to, spec.from.at);
  const via = written === 'enqueue' && onHost(from.memory) && onHost(to.memory) ? 'host' : written;
  return [{ ...context.base, kind: 'copy', from: from.name, to: to.name, via }];
}
