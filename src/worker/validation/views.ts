// The contents that a check sees: as they are, as they started, or disturbed on purpose.

import { PAGE, type Page } from '../../expression/scope.js';
import { componentsOf, isFloat } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';
import { arrayOf, fullName } from '../../protocol/struct.js';
import type { HostContext } from '../fills/context.js';
import { writerFor } from '../fills/index.js';
import { MIXERS } from '../fills/random-data.js';
import type { View } from '../memory/buffer-scope.js';
import { fieldContents } from '../memory/derived.js';
import { copyInto } from '../memory/pages.js';
import { paged, storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';

/** A check read a part of a large buffer's earlier contents that was not kept. */
export class NotKept extends Error {}

/** The key of these contents in a context's `derived`. */
export function keptAs(buffer: Parameters<View>[0]): string {
  return `${buffer.old} ${fullName(buffer)}`;
}

function wholeView(context: HostContext): View {
  return ({ name, old }) => {
    const page = context.derived?.get(keptAs({ name, old }));
    if (page) return { pages: [page], held: [], load: () => page };
    const allocation = context.memory.get(name);
    const { plan, storage } = allocation;
    const stored = old ? context.start?.snapshotOf(name) : storage;
    const mirror = context.mirrorOf?.(name, old);
    if (!stored)
      return paged(plan.type, componentsOf(plan), writerFor(plan.fill, allocation, context), mirror);
    if (stored.bytes < storage.bytes) {
      const kept = storedContents(context.queue, stored, plan.type);
      return paged(plan.type, componentsOf(plan), (page, start) => {
        const source = start / PAGE < kept.pages.length - 1 && kept.load(start / PAGE);
        if (!source) throw new NotKept();
        copyInto(page, source);
      });
    }
    return storedContents(context.queue, stored, plan.type, mirror);
  };
}

export function plainView(context: HostContext): View {
  const whole = wholeView(context);
  return (buffer) => {
    const keeping = context.derived && { store: context.derived, key: keptAs(buffer) };
    return { ...fieldContents(whole(buffer), context.memory.get(buffer.name).plan, buffer.field), keeping };
  };
}

/** The one value with which a buffer or a field starts, judged by its first page; nothing where it starts with several. */
export function startingConstant(
  { open, changed }: { open: OpenCase; changed: Set<string> },
  name: string,
  field?: string,
): number | undefined {
  const page: ArrayLike<number | bigint> = plainView(open)({ name, field, old: changed.has(name) }).load(0);
  for (let at = 1; at < page.length; at++) if (!Object.is(page[at], page[0])) return undefined;
  return Number(page[0]);
}

/** As `view`, but these buffers or fields have their starting contents. */
export function undoing(names: Set<string>, view: View): View {
  return (buffer) =>
    view({ ...buffer, old: buffer.old || names.has(buffer.name) || names.has(fullName(buffer)) });
}

/** As `view`, but these buffers hold zeros. */
export function zeroing(open: OpenCase, names: Set<string>, view: View): View {
  return (buffer) => {
    if (buffer.old || !names.has(buffer.name)) return view(buffer);
    const array = arrayOf(open.memory.get(buffer.name).plan, buffer.field);
    // Pages begin as zeros.
    return paged(array.type, componentsOf(array), () => {});
  };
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
    const whole = open.memory.get(buffer.name).plan;
    const plan = { ...whole, ...arrayOf(whole, buffer.field), name: fullName(buffer) };
    return paged(plan.type, componentsOf(plan), (page, start) => {
      copyInto(page, source.pages[start / PAGE] ?? source.load(start / PAGE));
      disturb(page, start, plan, wildly);
    });
  };
}
