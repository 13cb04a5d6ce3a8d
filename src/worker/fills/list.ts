import type { PageWriter } from '../../expression/fill.js';
import { type Scalar, spell } from '../../protocol/expression.js';
import type { Allocation } from '../memory/allocations.js';
import { constantFillCommand } from '../memory/copy.js';
import { copyInto, pageOf } from '../memory/pages.js';
import type { FillContext } from './context.js';

interface List {
  values: Scalar[];
}

export function writer({ values }: List, { plan }: Allocation): PageWriter {
  const cycle = pageOf(plan.type.scalar, [...values, ...values]);
  return (page, start) => {
    const phase = start % values.length;
    copyInto(page, cycle.subarray(phase, phase + Math.min(values.length, page.length)));
    for (let done = values.length; done < page.length; done *= 2) page.copyWithin(done, 0, done);
  };
}

export function fillOnDevice(
  { values }: List,
  { plan, storage }: Allocation,
  { queue }: FillContext,
): boolean {
  const [value, second] = values;
  if (storage.kind === 'host' || value === undefined || second !== undefined) return false;
  // An image is filled by colour, which keeps a float but not every pattern of a normalized integer.
  if (storage.kind === 'image' && plan.type.scalar !== 'float') return false;
  constantFillCommand(queue, storage, plan, value)();
  return true;
}

export function contentsName({ values }: List): string {
  return `list ${values.map(spell)}`;
}
