import type { PageWriter } from '../../expression/fill.js';
import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import { filler } from '../memory/paging.js';
import type { FillContext } from './context.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as poison from './poison.js';
import * as random from './random.js';

interface FillKind<F> {
  /** Computes any page of the contents on the host. */
  writer(fill: F, target: Allocation, context: FillContext): PageWriter;
  /** Has the device write the same bits, if it can and that is quicker. Says whether it did. */
  fillOnDevice?(fill: F, target: Allocation, context: FillContext): boolean;
  /** A text that is equal only where the buffer's contents are. */
  contentsName(fill: F, target: Allocation, context: FillContext): string | undefined;
}

const KINDS: { [K in Fill['kind']]: FillKind<OfKind<Fill, K>> } = { poison, random, list, file, formula };

function kindOf({ kind }: Fill): FillKind<Fill> {
  return KINDS[kind];
}

export function writerFor(fill: Fill, target: Allocation, context: FillContext): PageWriter {
  return kindOf(fill).writer(fill, target, context);
}

export function contentsName(fill: Fill, target: Allocation, context: FillContext): string | undefined {
  return kindOf(fill).contentsName(fill, target, context);
}

/** The last of its commands may still be running when this returns. */
export function fillBuffer(fill: Fill, target: Allocation, context: FillContext): void {
  if (kindOf(fill).fillOnDevice?.(fill, target, context)) return;
  context.queue.finish();
  filler(context.queue, target.storage, target.plan.type, writerFor(fill, target, context))();
}
