// The contents that a check sees: as they are, as they started, or disturbed on purpose.

import { PAGE, type Page } from '../../expression/scope.js';
import { componentsOf, isFloat } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';
import { writerFor } from '../fills/index.js';
import { MIXERS } from '../fills/random-data.js';
import type { View } from '../memory/buffer-scope.js';
import { copyInto } from '../memory/pages.js';
import { mappedContents, paged, storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';

/** A check read a part of a large buffer's earlier contents that was not kept. */
export class NotKept extends Error {}

/** A CPU device's buffers are mapped, until the scope that reads them is released. */
export function plainView(open: OpenCase): View {
  return ({ name, old }) => {
    const allocation = open.memory.get(name);
    const { plan, storage } = allocation;
    const stored = old ? open.start.snapshotOf(name) : storage;
    if (!stored) return paged(plan.type, componentsOf(plan), writerFor(plan.fill, allocation, open));
    if (stored.bytes < storage.bytes) {
      const kept = storedContents(open.queue, stored, plan.type);
      return paged(plan.type, componentsOf(plan), (page, start) => {
        const source = start / PAGE < kept.pages.length - 1 && kept.load(start / PAGE);
        if (!source) throw new NotKept();
        copyInto(page, source);
      });
    }
    const mapped = open.session.facts.type === 'cpu' && mappedContents(open.queue, stored, plan.type);
    return mapped || storedContents(open.queue, stored, plan.type);
  };
}

/** As `view`, but these buffers have their starting contents. */
export function undoing(names: Set<string>, view: View): View {
  return ({ name, old }) => view({ name, old: old || names.has(name) });
}

/** Changes each component by its own amount: a little, or beyond all reason. */
function disturb(page: Page, start: number, { type, name }: BufferPlan, wildly: boolean): void {
  const salt = [...name].reduce((total, letter) => Math.imul(total, 31) + (letter.codePointAt(0) ?? 0), 0);
  const float = isFloat(type.scalar);
  for (let at = 0; at < page.length; at++) {
    const mixed = Math.imul(start + at + Math.imul(salt, MIXERS[1]) + 1, MIXERS[0]);
    const noise = Math.imul(mixed ^ (mixed >>> 15), MIXERS[2]);
    const value = page[at] as number | bigint;
    const step = wildly ? noise : (noise >> 30) | 1;
    if (typeof value === 'bigint') page[at] = value + BigInt(step);
    else if (!float) page[at] = value + step;
    else page[at] = wildly ? noise * 2 ** -16 : value * (Math.sign(noise) * 2 + noise * 2 ** -31);
  }
}

/** As `view`, but these buffers are wrong everywhere. */
export function disturbing(open: OpenCase, names: Set<string>, wildly: boolean, view: View): View {
  return (buffer) => {
    const source = view(buffer);
    if (buffer.old || !names.has(buffer.name)) return source;
    const { plan } = open.memory.get(buffer.name);
    const contents = paged(plan.type, componentsOf(plan), (page, start) => {
      copyInto(page, source.pages[start / PAGE] ?? source.load(start / PAGE));
      disturb(page, start, plan, wildly);
    });
    return { ...contents, release: source.release };
  };
}
