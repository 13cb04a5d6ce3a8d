import { median } from '../../core/stats/summary.js';
import type { Round } from '../../core/stored/journal.js';
import { POWER_CAP, SENSOR_LAG, type Sensors } from '../../core/stored/sensors.js';

/** A card touches its power cap now and then at no cost. It is throttled where it is so in this share of the rounds. */
const OFTEN = 1 / 3;
/** A short round's reading may stem from the case before, but not if this many rounds or more all show throttling. */
const EVERY_ROUND = 3;
/** Clocks move in steps of about 1%, so only a lower share of the highest clock counts as slowed. */
const SLOWED = 0.98;

interface Reading extends Sensors {
  /** Whether its round outlasted the sensors' lag. */
  own: boolean;
}

function isSlowed({ throttled, clockMHz = 0, maxClockMHz = Infinity }: Reading): boolean {
  return throttled !== undefined && clockMHz < SLOWED * maxClockMHz;
}

/** The readings that show the case to be throttled, if enough do. */
function throttledAmong(readings: Reading[]): Reading[] {
  const slowed = readings.filter(isSlowed);
  if (slowed.length >= Math.max(EVERY_ROUND, readings.length)) return slowed;
  const certain = slowed.filter(
    ({ own, throttled }) => own || throttled?.some((reason) => reason !== POWER_CAP),
  );
  return certain.length >= OFTEN * readings.length ? certain : [];
}

/** One reading for a case. Where it was throttled, the clock is that of the rounds in which it was. */
export function sensorsOver(rounds: Round[], batch: number): Sensors | undefined {
  const readings = rounds.flatMap(({ sensors, samples }): Reading[] =>
    sensors ? [{ ...sensors, own: batch * samples.host.reduce((a, b) => a + b, 0) >= SENSOR_LAG }] : [],
  );
  if (readings.length === 0) return undefined;
  const slowed = throttledAmong(readings);
  const sustained = readings.filter((reading) => reading.own || reading.sustained);
  const middle = (
    name: Exclude<keyof Sensors, 'throttled' | 'sustained'>,
    preferred: Reading[] = [],
  ): number | undefined => {
    const values = (preferred.length > 0 ? preferred : readings).flatMap((reading) => reading[name] ?? []);
    return values.length > 0 ? median(values) : undefined;
  };
  return {
    clockMHz: middle('clockMHz', slowed),
    maxClockMHz: middle('maxClockMHz'),
    memoryClockMHz: middle('memoryClockMHz'),
    watts: middle('watts', sustained),
    sustained: sustained.length > 0 || undefined,
    celsius: middle('celsius'),
    throttled:
      slowed.length > 0 ? [...new Set(slowed.flatMap(({ throttled = [] }) => throttled))] : undefined,
  };
}
