// A buffer's components, a page at a time, so that the host never holds a second copy of a large one.

import type { PageWriter } from '../../expression/fill.js';
import { PAGE, type Page, type PagedContents } from '../../expression/scope.js';
import { viewOf } from '../../opencl/host-memory.js';
import type { Queue } from '../../opencl/queue.js';
import { type ElementType, layoutOf, SCALARS } from '../../protocol/element.js';
import { copyInto, decode, encode, isPlain, PAGE_CLASSES } from './pages.js';
import { type Storage, transfer } from './storage.js';

/** Enough for a stencil that reads around a page's edge. */
const FIRST_LIMIT = 4;
/** V8 counts a view as memory of its own, and collects garbage after every few small ones. */
const LARGEST_VIEW = 2 ** 30;
/** Below this, one read is quicker than a map and an unmap. */
const SMALLEST_MAPPED = 2 ** 22;

/** Keeps few pages while they are read in order, and one more each time that one is missed again. */
export function paged(type: ElementType, count: number, write: PageWriter): PagedContents {
  const pages = Array.from<Page | undefined>({ length: Math.ceil(count / PAGE) });
  const held: PagedContents['held'] = [];
  const resident: number[] = [];
  const seen = new Set<number>();
  let limit = FIRST_LIMIT;
  const load = (number: number): Page => {
    if (seen.has(number) && resident.at(-1) !== number - 1) limit++;
    seen.add(number);
    const length = Math.min(PAGE, count - number * PAGE);
    const evicted = resident.length >= limit ? resident.shift() : undefined;
    const spare = evicted === undefined ? undefined : pages[evicted];
    if (evicted !== undefined) pages[evicted] = undefined;
    const page =
      spare?.length === length && !held.includes(spare) ? spare : new PAGE_CLASSES[type.scalar](length);
    write(page, number * PAGE);
    resident.push(number);
    pages[number] = page;
    return page;
  };
  const forget = (): void => {
    pages.fill(undefined);
    resident.length = 0;
    seen.clear();
  };
  return { pages, held, load, forget };
}

/** Host memory as pages, in place; nothing where it is elsewhere, or laid out otherwise. */
function windows(storage: Storage, type: ElementType): Page[] | undefined {
  if (storage.kind !== 'host' || !isPlain(type)) return undefined;
  const { bytes } = SCALARS[type.scalar];
  const pages: Page[] = [];
  for (let offset = 0; offset < storage.bytes; offset += LARGEST_VIEW) {
    const view = viewOf(storage.pointer + BigInt(offset), Math.min(LARGEST_VIEW, storage.bytes - offset));
    const count = view.byteLength / bytes;
    for (let start = 0; start < count; start += PAGE)
      pages.push(new PAGE_CLASSES[type.scalar](view, start * bytes, Math.min(PAGE, count - start)));
  }
  return pages;
}

export function storedContents(queue: Queue, storage: Storage, type: ElementType): PagedContents {
  const { size, components } = layoutOf(type);
  const count = (storage.bytes / size) * components;
  const inPlace = windows(storage, type);
  if (inPlace) return { pages: inPlace, held: [], load: (number) => inPlace[number] as Page };
  return paged(type, count, (page, start) => {
    const first = Math.floor(start / components);
    const elements = Math.ceil((start + page.length) / components) - first;
    const target = isPlain(type) ? page : new Uint8Array(elements * size);
    transfer(queue, storage, 'read', first * size, target);
    const skipped = start - first * components;
    if (target !== page)
      copyInto(page, decode(target as Uint8Array, type).subarray(skipped, skipped + page.length));
  });
}

/** Lets a CPU device's buffer be read where it lies, until `release`. Nothing where that gains nothing. */
export function mappedContents(queue: Queue, storage: Storage, type: ElementType): PagedContents | undefined {
  if (storage.kind !== 'buffer' || !isPlain(type) || storage.bytes < SMALLEST_MAPPED) return undefined;
  const { pointer, unmap } = queue.map(storage.resource, storage.bytes, 'read');
  const release = (): void => queue.perform(unmap);
  return {
    ...storedContents(queue, { kind: 'host', pointer, bytes: storage.bytes, release }, type),
    release,
  };
}

/** Prepares to write all of a storage from the host. */
export function filler(queue: Queue, storage: Storage, type: ElementType, write: PageWriter): () => void {
  const inPlace = windows(storage, type);
  if (inPlace) {
    return () => {
      for (const [number, page] of inPlace.entries()) write(page, number * PAGE);
    };
  }
  const { size, components } = layoutOf(type);
  const length = storage.bytes / size;
  const stride = Math.min(length, Math.floor(PAGE / components));
  const scratch = new PAGE_CLASSES[type.scalar](stride * components);
  return () => {
    for (let element = 0; element < length; element += stride) {
      const page = scratch.subarray(0, Math.min(stride, length - element) * components);
      write(page, element * components);
      transfer(queue, storage, 'write', element * size, encode(page, type));
    }
  };
}
