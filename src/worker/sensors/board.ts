// Clocks and temperatures as Linux tells them. A governor lowers the clock of an idle chip as a matter of course, and an
// owner may set a limit. So a chip is throttled only where it runs at a limit that heat has set, or that has fallen.

import type { Sensors } from '../../core/stored/sensors.js';
import { type Clock, numbersIn, type SensorFiles } from './sysfs.js';

/** A clock that is measured, as on x86, strays a little from the rate that was set. */
const AT_LIMIT = 0.95;
/** Some of Android's zones count whole degrees or hold other quantities, which then fall outside this range. */
const CELSIUS = { least: 1, most: 150 };

interface Limited {
  clock: Clock;
  limit: number;
  /** Why the limit is not the highest rate, unless the owner chose so. */
  reason?: string;
}

function limitOf({ limit, highest = 0 }: Clock): number {
  return (limit && numbersIn(limit)[0]) || highest;
}

export class Board {
  readonly #files: SensorFiles;
  /** The highest limit that each clock has had. */
  readonly #limits: Map<Clock, number>;

  constructor(files: SensorFiles) {
    this.#files = files;
    this.#limits = new Map(files.clocks.map((clock) => [clock, limitOf(clock)]));
  }

  #limited(clock: Clock): Limited {
    const [limit, before] = [limitOf(clock), this.#limits.get(clock) ?? 0];
    this.#limits.set(clock, Math.max(limit, before));
    if (limit >= (clock.highest ?? before)) return { clock, limit };
    const isCooled = clock.thermal || this.#files.cooling.some((file) => numbersIn(file).length > 0);
    if (isCooled) return { clock, limit, reason: 'heat' };
    return { clock, limit, reason: limit < before ? 'a lowered limit' : undefined };
  }

  /** Of several clocks it gives one that is held down, or else the fastest. Reading a core's rate can take milliseconds. */
  #clock(): Sensors {
    const all = this.#files.clocks.map((clock) => this.#limited(clock)).sort((a, b) => b.limit - a.limit);
    const isHeld = ({ clock, limit }: Limited): boolean => (numbersIn(clock.now)[0] ?? 0) >= AT_LIMIT * limit;
    const lowered = all.filter(({ reason }) => reason);
    const chosen = (lowered.length > 1 && lowered.find(isHeld)) || lowered[0] || all[0];
    const [now] = chosen ? numbersIn(chosen.clock.now) : [];
    if (!chosen || !now) return {};
    const { clock, limit, reason } = chosen;
    const highest = clock.highest ?? this.#limits.get(clock);
    return {
      clockMHz: Math.round(now / clock.perMHz),
      maxClockMHz: highest ? Math.round(highest / clock.perMHz) : undefined,
      throttled: reason && now >= AT_LIMIT * limit ? [reason] : undefined,
    };
  }

  /** Nothing where no file can be read. */
  read(): Sensors | undefined {
    const clock = this.#clock();
    const degrees = this.#files.temperatures
      .flatMap(numbersIn)
      .map((thousandths) => thousandths / 1000)
      .filter((celsius) => celsius >= CELSIUS.least && celsius <= CELSIUS.most);
    if (degrees.length > 0) return { ...clock, celsius: Math.max(...degrees) };
    return clock.clockMHz ? clock : undefined;
  }
}
