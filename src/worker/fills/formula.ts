import { compileFill, type PageWriter } from '../../core/expression/fill.js';
import { componentsOf } from '../../core/protocol/element.js';
import type { Formula } from '../../core/protocol/fills.js';
import { fullName } from '../../core/protocol/struct.js';
import type { Allocation } from '../memory/allocations.js';
import { BufferScope, meaningOf } from '../memory/buffer-scope.js';
import { fieldContents } from '../memory/derived.js';
import { storedContents } from '../memory/paging.js';
import type { HostContext } from './context.js';

/** The writer reads other buffers as they are when it begins at the first page. */
export function writer(
  { expression, indices }: Formula,
  { plan }: Allocation,
  context: HostContext,
): PageWriter {
  const { job, session, queue, memory } = context;
  const buffers = new BufferScope(job, session.facts, ({ name, field }) => {
    const source = memory.get(name);
    const whole = storedContents(queue, source.storage, source.plan.type, context.mirrorOf?.(name, false));
    const keeping = context.derived && { store: context.derived, key: `false ${fullName({ name, field })}` };
    return { ...fieldContents(whole, source.plan, field), keeping };
  });
  const scope = buffers.scope.child().defineValues(indices);
  const write = compileFill(expression, scope, plan.type.scalar, componentsOf(plan));
  return (page, start) => {
    if (start === 0) buffers.forget();
    write(page, start);
  };
}

/** Nothing for a formula that reads other buffers. */
export function contentsName(
  { expression, reads }: Formula,
  _: Allocation,
  { job }: HostContext,
): string | undefined {
  return reads.length > 0 ? undefined : `formula ${meaningOf([expression], job)}`;
}
