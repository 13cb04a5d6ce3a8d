import type { PageWriter } from '../../core/expression/fill.js';
import type { Page } from '../../core/expression/scope.js';
import { SCALARS } from '../../core/protocol/element.js';
import { type Scalar, spell } from '../../core/protocol/expression.js';
import type { Allocation } from '../memory/allocations.js';
import { patternOf } from '../memory/copy.js';
import { copyInto, pageOf } from '../memory/pages.js';
import { inParts } from '../memory/staging.js';
import { offsetIn } from '../memory/storage.js';
import type { FillContext } from './context.js';
import { SMALLEST_ON_DEVICE } from './random-kernel.js';

interface List {
  values: Scalar[];
}

export function repeating(cycle: Page): PageWriter {
  return (page, start) => {
    const phase = start % cycle.length;
    copyInto(page, cycle.subarray(phase, phase + page.length));
    const rest = page.subarray(cycle.length - phase);
    copyInto(rest, cycle.subarray(0, Math.min(phase, rest.length)));
    for (let done = cycle.length; done < page.length; done *= 2) page.copyWithin(done, 0, done);
  };
}

export function writer({ values }: List, { plan }: Allocation): PageWriter {
  return repeating(pageOf(plan.type.scalar, values));
}

export function fillOnDevice({ values }: List, target: Allocation, context: FillContext): boolean {
  return values.length === 1 && fillWithOne(pageOf(target.plan.type.scalar, values), target, context);
}

/** `value` is a page of one component. */
export function fillWithOne(value: Page, { plan, storage }: Allocation, context: FillContext): boolean {
  if (storage.kind === 'host') return false;
  const { queue, session } = context;
  // A CPU's driver is quickest with a long pattern, and NVIDIA's with one word.
  const patternFor = (bytes: number): Uint8Array =>
    patternOf(plan.type.scalar, value, bytes, offsetIn(storage)).subarray(
      0,
      session.facts.type === 'cpu' ? undefined : Math.max(4, SCALARS[plan.type.scalar].bytes),
    );
  if (storage.kind === 'buffer') {
    queue.fill(storage.resource, patternFor(storage.bytes), storage.bytes, offsetIn(storage))();
    return true;
  }
  if (storage.bytes < SMALLEST_ON_DEVICE) return false;
  // A fill by colour would not keep every pattern of bits, as a copy from a buffer does.
  inParts(context, storage, 'write', storage.bytes, ({ buffer, bytes }) =>
    queue.fill(buffer, patternFor(bytes), bytes)(),
  );
  return true;
}

export function contentsName({ values }: List): string {
  return `list ${values.map(spell)}`;
}
