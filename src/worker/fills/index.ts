import type { PageWriter } from '../../core/expression/fill.js';
import { componentsOf } from '../../core/protocol/element.js';
import type { Fill } from '../../core/protocol/fills.js';
import { sourcesOf } from '../../core/protocol/fills.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { during } from '../activity.js';
import type { Allocation } from '../memory/allocations.js';
import { borrow, type Loan, lend } from '../memory/lending.js';
import { filler } from '../memory/paging.js';
import type { Queue } from '../opencl/queue.js';
import { inRanges, type Parts } from '../threads/parts.js';
import type { FillContext, HostContext } from './context.js';
import * as fields from './fields.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as normal from './normal.js';
import * as permutation from './permutation.js';
import * as poison from './poison.js';
import * as random from './random.js';
import * as shared from './shared.js';

interface FillKind<F> {
  /** Computes any page of the contents on the host. Several threads may each have one, and take some pages. */
  writer(fill: F, target: Allocation, context: HostContext, fills: fields.Fills): PageWriter;
  /** Has the device write the same bits, if it can and that is quicker. Says whether it did. */
  fillOnDevice?(fill: F, target: Allocation, context: FillContext): boolean;
  /** A text that is equal only where the buffer's contents are. */
  contentsName(fill: F, target: Allocation, context: HostContext, fills: fields.Fills): string | undefined;
}

const KINDS: { [K in Fill['kind']]: FillKind<OfKind<Fill, K>> } = {
  poison,
  random,
  normal,
  permutation,
  list,
  file,
  fields,
  formula,
  shared,
};

/** The poison of a struct is that of each of its fields. */
function forTarget(fill: Fill, { plan }: Allocation): Fill {
  return fill.kind === 'poison' && plan.type.struct ? { kind: 'fields', fields: [], reads: [] } : fill;
}

function kindOf({ kind }: Fill): FillKind<Fill> {
  return KINDS[kind];
}

export function writerFor(given: Fill, target: Allocation, context: HostContext): PageWriter {
  const fill = forTarget(given, target);
  return kindOf(fill).writer(fill, target, context, { writerFor, contentsName });
}

export function contentsName(given: Fill, target: Allocation, context: HostContext): string | undefined {
  const fill = forTarget(given, target);
  return kindOf(fill).contentsName(fill, target, context, { writerFor, contentsName });
}

/** Roughly, the operations that one component takes. */
const COMPONENT_COST = 8;

/** The pages of a fill on the host, for the threads that share it. */
export function partsOf(
  { fill, name, loan }: { fill: Fill; name: string; loan: Loan },
  queue: Queue,
): Parts<true> {
  const context = borrow(loan, queue);
  const target = context.memory.get(name);
  const { pages, write } = filler(queue, target.storage, target.plan.type, writerFor(fill, target, context));
  return inRanges(pages, COMPONENT_COST * componentsOf(target.plan), (from, to) => {
    write(from, to);
    return true;
  });
}

/** Says whether the host had to compute the contents. The last of its commands may still be running when this returns. */
export function fillBuffer(given: Fill, target: Allocation, context: FillContext): boolean {
  const fill = forTarget(given, target);
  return during('fills', () => {
    if (kindOf(fill).fillOnDevice?.(fill, target, context)) return false;
    const { name } = target.plan;
    context.queue.finish();
    lend(context, [{ name, writes: true }, ...sourcesOf(fill).map((source) => ({ name: source }))], (loan) =>
      context.session.crew.share(partsOf, 'fill', { fill, name, loan }),
    );
    return true;
  });
}
