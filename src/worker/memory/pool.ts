import type { DeviceFacts } from '../../core/stored/device.js';
import type { Storage } from './storage.js';

export interface Pooled {
  /** Equal where allocations can stand in for each other. */
  key: string;
  storage: Storage;
  /** The buffer that it last was. A copy of contents has none. */
  name: string;
  /** Describes contents that are known to be intact. */
  holds?: string;
}

/** The most allocations that no case is using, and the most of their bytes that are the host's. */
const SPARE = { count: 64, hostBytes: 3 * 2 ** 28, besideUnifiedMemory: 2 ** 25 };
/** Of the device's memory, the share that spare allocations may take, and the share that they always leave free. */
const SHARES = { spare: 1 / 8, free: 1 / 2 };
/** A case has so many draws of each input, and a copy that is dropped before its next use was made in vain. */
const DRAWS = 5;
/** Where the device's memory is the host's, copies have this room of their own: all draws of 64 MiB of inputs. */
const COPIES_BYTES = DRAWS * 2 ** 26;

type Place = 'host' | 'device' | 'copies';

/**
 * The allocations of recent cases. Neighbouring cases and later rounds mostly want the same ones, and first
 * touching a gigabyte takes longer than measuring it.
 */
export class Pool {
  readonly #device: DeviceFacts;
  /** The most recent comes last. */
  #kept: Pooled[] = [];
  /** The bytes of the case at hand. */
  #needed = 0;

  constructor(device: DeviceFacts) {
    this.#device = device;
  }

  #remove(suits: (entry: Pooled) => boolean): Pooled | undefined {
    const at = this.#kept.findLastIndex(suits);
    return at < 0 ? undefined : this.#kept.splice(at, 1)[0];
  }

  /** The bytes that spare allocations may take beside a case of this many. */
  #room(needed: number): Record<Place, number> {
    const { unifiedMemory, globalMemory } = this.#device;
    // A reset or a check of later runs may copy each of a case's buffers.
    const device = Math.min(SHARES.spare * globalMemory, (1 - SHARES.free) * globalMemory - 2 * needed);
    return {
      host: unifiedMemory ? SPARE.besideUnifiedMemory : SPARE.hostBytes,
      device,
      copies: needed > COPIES_BYTES ? 0 : Math.min(COPIES_BYTES, device),
    };
  }

  #placeOf({ kind }: Storage, isCopy: boolean): Place {
    if (this.#device.unifiedMemory) return isCopy ? 'copies' : 'host';
    return kind === 'host' ? 'host' : 'device';
  }

  /** Releases the oldest, until the rest leave room for the case at hand. */
  #trim(): void {
    const room = this.#room(this.#needed);
    const spared: Pooled[] = [];
    for (const entry of this.#kept.toReversed()) {
      const { storage } = entry;
      const where = this.#placeOf(storage, entry.name === '');
      if (spared.length < SPARE.count && storage.bytes <= room[where]) {
        room[where] -= storage.bytes;
        spared.unshift(entry);
      } else storage.release();
    }
    this.#kept = spared;
  }

  /** Hands over what it has of those that a case wants: first by name, since those may still have their contents. */
  take(wanted: { key: string; name: string; bytes: number }[]): (Pooled | undefined)[] {
    const taken = wanted
      .map(({ key, name }) => this.#remove((entry) => entry.key === key && entry.name === name))
      .map((found, place) => found ?? this.#remove(({ key }) => key === wanted[place]?.key));
    this.#needed = wanted.reduce((total, { bytes }) => total + bytes, 0);
    this.#trim();
    return taken;
  }

  /** A copy of the contents of this name, which stays the pool's. */
  copyOf(contents: string): Storage | undefined {
    const entry = this.#remove(({ key }) => key === contents);
    if (entry) this.keep(entry);
    return entry?.storage;
  }

  /** Keeps a copy of a buffer's contents, if there is room for several of its size. */
  keepCopy(contents: string, of: Storage, copy: () => Storage): void {
    if (DRAWS * of.bytes <= this.#room(this.#needed)[this.#placeOf(of, true)])
      this.keep({ key: contents, name: '', storage: copy() });
  }

  keep(entry: Pooled): void {
    this.#kept.push(entry);
  }
}
