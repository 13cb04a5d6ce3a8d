// A buffer's components, a page at a time, so that the host never holds a second copy of a large one.

import type { PageWriter } from '../../core/expression/fill.js';
import { PAGE, type Page, type PagedContents } from '../../core/expression/scope.js';
import { type ElementType, layoutOf, SCALARS } from '../../core/protocol/element.js';
import { viewOf } from '../opencl/host-memory.js';
import type { Queue } from '../opencl/queue.js';
import type { Mirror } from './mirror.js';
import { copyInto, decode, encode, isPlain, PAGE_CLASSES } from './pages.js';
import { type Storage, transfer } from './storage.js';

/** A thread keeps this many pages of a buffer: at first enough for a stencil that reads around a page's edge. */
const KEPT = { first: 4, most: 16 };
/** Beyond this many loads for each page, reading a buffer again and again costs more than keeping it. */
const MOST_PASSES = 3;
/** V8 counts a view as memory of its own, and collects garbage after every few small ones. */
const LARGEST_VIEW = 2 ** 30;

/**
 * Keeps few pages while they are read in order, and one more each time that one is missed again. Where that
 * is not enough it keeps them all, in `mirror` if other threads read them too.
 */
export function paged(type: ElementType, count: number, write: PageWriter, mirror?: Mirror): PagedContents {
  const PageClass = PAGE_CLASSES[type.scalar];
  const pages = Array.from<Page | undefined>({ length: Math.ceil(count / PAGE) });
  const held: PagedContents['held'] = [];
  const resident: number[] = [];
  const seen = new Set<number>();
  let [limit, loads] = [KEPT.first, 0];
  const load = (number: number): Page => {
    if (seen.has(number) && resident.at(-1) !== number - 1) limit++;
    seen.add(number);
    const length = Math.min(PAGE, count - number * PAGE);
    const keepsAll = limit > KEPT.most || ++loads > MOST_PASSES * seen.size;
    if (keepsAll) limit = Infinity;
    if (keepsAll && mirror) {
      const fill = (memory: ArrayBuffer): void => write(new PageClass(memory), number * PAGE);
      pages[number] = new PageClass(mirror.page(number, length * PageClass.BYTES_PER_ELEMENT, fill));
      return pages[number];
    }
    const evicted = resident.length >= limit ? resident.shift() : undefined;
    const spare = evicted === undefined ? undefined : pages[evicted];
    if (evicted !== undefined) pages[evicted] = undefined;
    const page = spare?.length === length && !held.includes(spare) ? spare : new PageClass(length);
    write(page, number * PAGE);
    resident.push(number);
    pages[number] = page;
    return page;
  };
  const forget = (): void => {
    pages.fill(undefined);
    resident.length = 0;
    seen.clear();
    [limit, loads] = [KEPT.first, 0];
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

export function storedContents(
  queue: Queue,
  storage: Storage,
  type: ElementType,
  mirror?: Mirror,
): PagedContents {
  const { size, components } = layoutOf(type);
  const count = (storage.bytes / size) * components;
  const inPlace = windows(storage, type);
  if (inPlace) return { pages: inPlace, held: [], load: (number) => inPlace[number] as Page };
  return paged(
    type,
    count,
    (page, start) => {
      const first = Math.floor(start / components);
      const elements = Math.ceil((start + page.length) / components) - first;
      if (isPlain(type)) return transfer(queue, storage, 'read', start * page.BYTES_PER_ELEMENT, page);
      const bytes = new Uint8Array(elements * size);
      transfer(queue, storage, 'read', first * size, bytes);
      const skipped = start - first * components;
      copyInto(page, decode(bytes, type).subarray(skipped, skipped + page.length));
    },
    mirror,
  );
}

export interface Filler {
  pages: number;
  /** Writes the pages from `from` below `to`. */
  write(from: number, to: number): void;
}

/** Prepares to write a storage from the host. */
export function filler(queue: Queue, storage: Storage, type: ElementType, compute: PageWriter): Filler {
  const inPlace = windows(storage, type);
  if (inPlace) {
    const write = (from: number, to: number): void => {
      for (let number = from; number < to; number++) compute(inPlace[number] as Page, number * PAGE);
    };
    return { pages: inPlace.length, write };
  }
  const { size, components } = layoutOf(type);
  const length = storage.bytes / size;
  const stride = Math.min(length, Math.floor(PAGE / components));
  const scratch = new PAGE_CLASSES[type.scalar](stride * components);
  const write = (from: number, to: number): void => {
    for (let element = from * stride; element < to * stride; element += stride) {
      const page = scratch.subarray(0, Math.min(stride, length - element) * components);
      compute(page, element * components);
      transfer(queue, storage, 'write', element * size, encode(page, type));
    }
  };
  return { pages: Math.ceil(length / stride), write };
}
