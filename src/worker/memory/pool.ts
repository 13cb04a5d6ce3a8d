import type { DeviceFacts } from '../../stored/device.js';
import type { Storage } from './storage.js';

export interface Pooled {
  /** Equal where allocations can stand in for each other. */
  key: string;
  storage: Storage;
  /** The buffer that it last was. */
  name: string;
  /** Describes contents that are known to be intact. */
  holds?: string;
}

/** The most allocations that no case is using, and the most of their bytes that are the host's. */
const SPARE = { count: 64, hostBytes: 3 * 2 ** 28, besideUnifiedMemory: 2 ** 25 };
/** Of the device's memory, the share that spare allocations may take, and the share that they always leave free. */
const SHARES = { spare: 1 / 8, free: 1 / 2 };

/**
 * The allocations of recent cases. Neighbouring cases and later rounds mostly want the same ones, and first
 * touching a gigabyte takes longer than measuring it.
 */
export class Pool {
  readonly #device: DeviceFacts;
  /** The most recent comes last. */
  #kept: Pooled[] = [];

  constructor(device: DeviceFacts) {
    this.#device = device;
  }

  #remove(suits: (entry: Pooled) => boolean): Pooled | undefined {
    const at = this.#kept.findLastIndex(suits);
    return at < 0 ? undefined : this.#kept.splice(at, 1)[0];
  }

  /** Releases the oldest, until the rest leave room for a case of this many bytes. */
  #trim(needed: number): void {
    const { unifiedMemory, globalMemory } = this.#device;
    const room = {
      host: unifiedMemory ? SPARE.besideUnifiedMemory : SPARE.hostBytes,
      // A reset or a check of later runs may copy each of a case's buffers.
      device: Math.min(SHARES.spare * globalMemory, (1 - SHARES.free) * globalMemory - 2 * needed),
    };
    const spared: Pooled[] = [];
    for (const entry of this.#kept.toReversed()) {
      const { storage } = entry;
      const where = unifiedMemory || storage.kind === 'host' ? 'host' : 'device';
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
    this.#trim(wanted.reduce((total, { bytes }) => total + bytes, 0));
    return taken;
  }

  keep(entry: Pooled): void {
    this.#kept.push(entry);
  }
}
