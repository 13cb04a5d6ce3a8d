import { PAGE } from '../../core/expression/scope.js';
import { allocateBytes, freeBytes, viewOf } from '../opencl/host-memory.js';

const NO_PAGES = new BigUint64Array(new SharedArrayBuffer(0));

/** One host copy of a buffer's pages for all threads, where a check reads them in no order. Each is made on demand. */
export class Mirror {
  /** Where each page is; 0 until a thread has loaded it. */
  readonly pointers: BigUint64Array<SharedArrayBuffer>;

  constructor(pointers: BigUint64Array<SharedArrayBuffer>) {
    this.pointers = pointers;
  }

  /** A single page is never evicted, and needs no place here. */
  static ofComponents(count: number): Mirror {
    if (count <= PAGE) return new Mirror(NO_PAGES);
    return new Mirror(new BigUint64Array(new SharedArrayBuffer(8 * Math.ceil(count / PAGE))));
  }

  /** The memory of a page. `load` fills it, unless a thread has done so already. */
  page(number: number, bytes: number, load: (memory: ArrayBuffer) => void): ArrayBuffer {
    if (Atomics.load(this.pointers, number) === 0n) {
      const own = allocateBytes(bytes);
      load(viewOf(own, bytes));
      if (Atomics.compareExchange(this.pointers, number, 0n, own) !== 0n) freeBytes(own);
    }
    return viewOf(Atomics.load(this.pointers, number), bytes);
  }

  /** Call it once no thread reads the pages. */
  release(): void {
    for (const pointer of this.pointers) if (pointer) freeBytes(pointer);
  }
}
