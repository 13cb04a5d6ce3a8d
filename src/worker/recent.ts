import { LRUCache } from 'lru-cache';

/** A cache of the entries used last. Its `set` gives the value back, for `get(key) ?? set(key, value)`. */
export class Recent<V extends {}> {
  readonly #entries: LRUCache<string, V>;

  constructor(max: number) {
    this.#entries = new LRUCache({ max });
  }

  get(key: string): V | undefined {
    return this.#entries.get(key);
  }

  set(key: string, value: V): V {
    this.#entries.set(key, value);
    return value;
  }
}
