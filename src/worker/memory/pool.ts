import type { Storage } from './storage.js';

export interface Pooled {
  storage: Storage;
  /** Describes contents that are known to be intact. */
  holds?: string;
}

/**
 * The last case's allocations. Neighbouring cases mostly want the same ones, and first touching a
 * gigabyte takes longer than measuring it.
 */
export class Pool {
  #kept = new Map<string, Pooled>();

  /** Hands over those that are wanted, and releases the rest to make room. */
  take(wanted: string[]): Map<string, Pooled> {
    const taken = new Map([...this.#kept].filter(([key]) => wanted.includes(key)));
    for (const [key, { storage }] of this.#kept) if (!taken.has(key)) storage.release();
    this.#kept = new Map();
    return taken;
  }

  keep(key: string, entry: Pooled): void {
    this.#kept.set(key, entry);
  }
}
