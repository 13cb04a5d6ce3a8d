import type { Page } from '../../core/expression/scope.js';
import type { FillContext } from '../fills/context.js';
import type { Checksum } from '../findings.js';
import { checksumsOf, type Reading } from './checksum.js';

/** The checksums of a case's buffers as they are now. Each is taken once, and again after `forget`. */
export class ContentsTracker {
  readonly #context: FillContext;
  readonly #known = new Map<string, Reading>();

  constructor(context: FillContext) {
    this.#context = context;
  }

  /** Takes those that are missing, with one wait. */
  measure(names: Iterable<string>): void {
    const { session, queue, memory, request } = this.#context;
    const missing = [...new Set(names)].filter((name) => !this.#known.has(name));
    const allocations = missing.map((name) => memory.get(name));
    // A simulator runs no kernel but the suite's.
    const sums = checksumsOf(session, queue, allocations, request.bare ? Infinity : undefined);
    for (const [place, name] of missing.entries()) this.#known.set(name, sums[place] as Reading);
  }

  of(name: string): Checksum {
    if (!this.#known.has(name)) this.measure([name]);
    return (this.#known.get(name) as Reading).checksum;
  }

  /** Of a small buffer that was read for its checksum. */
  componentsOf(name: string): Page | undefined {
    return this.#known.get(name)?.components;
  }

  /** For a buffer that was just given these contents. Without a checksum, they are not known. */
  set(name: string, checksum: Checksum | undefined): void {
    if (checksum) this.#known.set(name, { checksum });
    else this.#known.delete(name);
  }

  /** The function that it gives names those of these buffers that still hold what they hold now. */
  watch(names: string[]): () => string[] {
    const hashes = (): string[] => {
      this.forget(names);
      this.measure(names);
      return names.map((name) => this.of(name).hash);
    };
    const before = hashes();
    return () => hashes().flatMap((hash, place) => (hash === before[place] ? (names[place] as string) : []));
  }

  forget(names: Iterable<string>): void {
    for (const name of names) this.#known.delete(name);
  }
}
