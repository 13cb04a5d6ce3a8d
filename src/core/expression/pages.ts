// A buffer's contents as generated code reads them.

import type { Coverage } from './checks/coverage.js';

/** Components without padding. Halves are held as floats. */
export type Page =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export interface PagedContents {
  /** The pages that are loaded. Loading another may evict any of them. */
  pages: (Page | undefined)[];
  /** The pages that running loops are reading. They stay valid even after they are evicted. */
  held: (Page | undefined)[];
  load(page: number): Page;
  /** Of integers, the value that stands for poison. */
  poison?: number | bigint;
  /** Where it is set, every read is marked in it. */
  coverage?: Coverage;
  /** Where to keep what is derived from these contents, so that other passes and threads need not derive it again. */
  keeping?: { store: Map<string, Page>; key: string };
  /** Drops the loaded pages, if they are copies of data that may have changed. */
  forget?(): void;
}
