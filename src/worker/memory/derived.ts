// The contents of what expressions read as buffers, though it is computed from one: a field, a sort, a running sum.

import { sumType } from '../../core/expression/operations/derived.js';
import {
  type BufferValue,
  type Derivation,
  PAGE,
  type Page,
  type PagedContents,
} from '../../core/expression/scope.js';
import { type ElementArray, SCALARS, type ScalarName } from '../../core/protocol/element.js';
import { type Field, fieldAt, wordsOf } from '../../core/protocol/struct.js';
import { copyInto, PAGE_CLASSES, unpack } from './pages.js';
import { paged } from './paging.js';

function pageAt(source: PagedContents, number: number): Page {
  return source.pages[number] ?? source.load(number);
}

/** Contents whose pages go when those of their source do. */
function after(source: PagedContents, own: PagedContents, forget?: () => void): PagedContents {
  return {
    ...own,
    forget: () => {
      source.forget?.();
      own.forget?.();
      forget?.();
    },
  };
}

/** Copies a field's components, from `start` on, out of the bytes of records. */
export function gather(records: PagedContents, field: Field, page: Page, start: number): void {
  const { Words, stride, places } = wordsOf(field);
  const { scalar, offsets } = field;
  const perPage = PAGE / Words.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(page.length * SCALARS[scalar].bytes);
  const words = new Words(bytes.buffer);
  let source = new Words(0);
  let first = 0;
  let record = Math.floor(start / offsets.length) * stride;
  let place = ((start % offsets.length) * places.length) / offsets.length;
  for (let to = 0; to < words.length; to++) {
    const from = record + (places[place] as number);
    if (from < first || from >= first + source.length) {
      first = from - (from % perPage);
      const { buffer, byteOffset, length } = pageAt(records, first / perPage);
      source = new Words(buffer as ArrayBuffer, byteOffset, Math.floor(length / Words.BYTES_PER_ELEMENT));
    }
    words[to] = source[from - first] as number;
    if (++place < places.length) continue;
    place = 0;
    record += stride;
  }
  copyInto(page, unpack(bytes, scalar));
}

/** One field of a buffer of structs. Without a path, the buffer itself. */
export function fieldContents(
  whole: PagedContents,
  { type, length }: ElementArray,
  path: string | undefined,
): PagedContents {
  const field = fieldAt(type, path);
  if (!field) return whole;
  const count = length * field.offsets.length;
  return after(
    whole,
    paged({ scalar: field.scalar, width: 1 }, count, (page, start) => gather(whole, field, page, start)),
  );
}

function shared(scalar: ScalarName, count: number): Page {
  const PageClass = PAGE_CLASSES[scalar];
  return new PageClass(new SharedArrayBuffer(count * PageClass.BYTES_PER_ELEMENT));
}

/** Computes what needs all of the source when it is first asked for, unless a pass or a thread has already. */
function whenNeeded(
  source: PagedContents,
  name: Derivation,
  count: number,
  compute: () => Page,
): { get(): Page; forget(): void } {
  const { store = new Map<string, Page>(), key = '' } = source.keeping ?? {};
  return {
    get: () => {
      source.coverage?.markRun(0, 1, count);
      if (!store.has(`${key} ${name}`)) store.set(`${key} ${name}`, compute());
      return store.get(`${key} ${name}`) as Page;
    },
    forget: () => (source.keeping ? undefined : store.clear()),
  };
}

function sorted(source: PagedContents, scalar: ScalarName, count: number): PagedContents {
  const all = whenNeeded(source, 'sort', count, () => {
    const values = shared(scalar, count);
    for (let start = 0; start < count; start += PAGE)
      copyInto(values.subarray(start), pageAt(source, start / PAGE));
    return values.sort();
  });
  const pages: PagedContents['pages'] = [];
  const load = (number: number): Page => {
    const values = all.get();
    for (let start = 0; start < count; start += PAGE)
      pages[start / PAGE] = values.subarray(start, start + PAGE);
    return pages[number] as Page;
  };
  return after(source, { pages, held: [], load, forget: () => pages.fill(undefined) }, all.forget);
}

/** Writes the running sums of `values` that go on from `before`. Those of floats are compensated. */
function accumulate(values: Page, before: number | bigint, into: Page): void {
  if (typeof before === 'bigint') {
    const sums = into as BigInt64Array;
    sums[0] = before + BigInt(values[0] as number);
    for (let at = 1; at < values.length; at++)
      sums[at] = (sums[at - 1] as bigint) + BigInt(values[at] as number);
    return;
  }
  let [total, lost] = [before, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    const next = total + value;
    const part = next - total;
    lost += total - (next - part) + (value - part);
    total = next;
    into[at] = Number.isFinite(lost) ? total + lost : total;
  }
}

/** Keeps only the sum ahead of each page, from which any page can be computed. */
function runningSums(source: PagedContents, scalar: ScalarName, count: number): PagedContents {
  const type = sumType(scalar);
  const starts = whenNeeded(source, 'cumsum', count, () => {
    const ahead = shared(type, Math.ceil(count / PAGE));
    const scratch = new PAGE_CLASSES[type](Math.min(count, PAGE));
    for (let number = 1; number < ahead.length; number++) {
      accumulate(pageAt(source, number - 1), ahead[number - 1] as number, scratch);
      ahead[number] = scratch[PAGE - 1] as number;
    }
    return ahead;
  });
  let ahead: Page | undefined;
  const own = paged({ scalar: type, width: 1 }, count, (page, start) => {
    ahead ??= starts.get();
    accumulate(pageAt(source, start / PAGE), ahead[start / PAGE] as number, page);
  });
  return after(source, own, () => {
    ahead = undefined;
    starts.forget();
  });
}

/** `stored` is the buffer or its field, before any function is applied to it. */
export function derivedContents(
  stored: PagedContents,
  { type, count, derived = [] }: BufferValue,
): PagedContents {
  let [contents, scalar] = [stored, type.scalar];
  for (const derivation of derived) {
    const { keeping } = contents;
    const next = (derivation === 'sort' ? sorted : runningSums)(contents, scalar, Number(count.constant));
    contents = { ...next, keeping: keeping && { ...keeping, key: `${keeping.key} ${derivation}` } };
    if (derivation === 'cumsum') scalar = sumType(scalar);
  }
  return contents;
}
