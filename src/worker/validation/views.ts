// The contents that a check sees: as they are, as they started, or altered on purpose.

import { PAGE, type Page, type PagedContents } from '../../core/expression/scope.js';
import { componentsOf, isFloat } from '../../core/protocol/element.js';
import { arrayOf, fieldsOf, fullName } from '../../core/protocol/struct.js';
import type { HostContext } from '../fills/context.js';
import { writerFor } from '../fills/index.js';
import { poisonOf } from '../fills/poison.js';
import type { View } from '../memory/buffer-scope.js';
import { fieldContents } from '../memory/derived.js';
import { copyInto } from '../memory/pages.js';
import { paged, storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';
import { once } from '../steps/once.js';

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
    const { plan, ordinal } = context.memory.get(buffer.name);
    const [poison] = poisonOf(arrayOf(plan, buffer.field).type.scalar, ordinal);
    return { ...fieldContents(whole(buffer), plan, buffer.field), keeping, poison };
  };
}

export type Part = Omit<Parameters<View>[0], 'old'>;

/** Serves as a sample of a buffer or a field. */
export function firstPage(open: OpenCase, part: Part, old: boolean): Page {
  return plainView(open)({ ...part, old }).load(0);
}

/** The value of all of a page's components, if they are equal. */
export function onlyValue(page: ArrayLike<number | bigint>): number | undefined {
  for (let at = 1; at < page.length; at++) if (!Object.is(page[at], page[0])) return undefined;
  return Number(page[0]);
}

/** How many components still have their starting values. */
export function countUntouched(open: OpenCase, part: Part): number {
  const [now, before] = [plainView(open)({ ...part, old: false }), plainView(open)({ ...part, old: true })];
  let untouched = 0;
  for (let number = 0; number < now.pages.length; number++) {
    const [page, was] = [now.load(number), before.load(number)];
    for (let at = 0; at < page.length; at++) if (Object.is(page[at], was[at])) untouched++;
  }
  return untouched;
}

/** The infinities and NaNs in the first page, which is enough to see values overflow from run to run. */
export function countNonFinite(open: OpenCase, name: string): number {
  const { scalar, struct } = open.memory.get(name).plan.type;
  if (open.start.isPoison(name)) return 0;
  return (struct ? fieldsOf(struct) : [{ scalar, path: undefined }])
    .filter((field) => isFloat(field.scalar))
    .map(({ path }) => firstPage(open, { name, field: path }, false) as Float64Array)
    .reduce((total, page) => total + page.filter((value) => !Number.isFinite(value)).length, 0);
}

/** A checksum tells only that some field of a buffer has changed. */
export function hasChanged(open: OpenCase, part: Part): boolean {
  const before = firstPage(open, part, true);
  return (firstPage(open, part, false) as Float64Array).some((value, at) => !Object.is(value, before[at]));
}

/** Changes a copy of a page, which begins at component `start`. `old` gives the same page of the starting contents. */
export type Alteration = (page: Page, where: { start: number; name: string; old(): Page }) => void;

/** As `view`, but with the contents that `chooses` picks altered. */
export function altering(
  open: OpenCase,
  chooses: (buffer: Parameters<View>[0]) => boolean,
  alter: Alteration,
  view: View = plainView(open),
): View {
  return (buffer) => {
    const source = view(buffer);
    if (!chooses(buffer)) return source;
    const array = arrayOf(open.memory.get(buffer.name).plan, buffer.field);
    const before = once(() => view({ ...buffer, old: true }));
    return paged(array.type, componentsOf(array), (page, start) => {
      const pageOf = (contents: PagedContents): Page =>
        contents.pages[start / PAGE] ?? contents.load(start / PAGE);
      copyInto(page, pageOf(source));
      alter(page, {
        start,
        name: fullName(buffer),
        old: () => pageOf(before(null)),
      });
    });
  };
}
