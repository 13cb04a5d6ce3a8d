import { median } from '../stats/summary.js';
import type { Round } from '../stored/journal.js';
import type { Sensors } from '../stored/sensors.js';

/** A card touches its power cap now and then at no cost. It is throttled where it is so in this share of the rounds. */
const OFTEN = 1 / 3;
/** Clocks move in steps of about 1%, which are not worth a word. */
const SLOWED = 0.98;

function isThrottled({ throttled, clockMHz = 0, maxClockMHz = Infinity }: Sensors): boolean {
  return throttled !== undefined && clockMHz < SLOWED * maxClockMHz;
}

/** One reading for a case. Where it was throttled, the clock is that of the rounds in which it was. */
export function sensorsOver(rounds: Round[]): Sensors | undefined {
  const readings = rounds.flatMap(({ sensors }) => sensors ?? []);
  if (readings.length === 0) return undefined;
  const slowed = readings.filter(isThrottled);
  const throttled = slowed.length >= OFTEN * readings.length;
  const middle = (name: Exclude<keyof Sensors, 'throttled'>, among = readings): number | undefined => {
    const values = among.flatMap((reading) => reading[name] ?? []);
    return values.length > 0 ? median(values) : undefined;
  };
  return {
    clockMHz: middle('clockMHz', throttled ? slowed : readings),
    maxClockMHz: middle('maxClockMHz'),
    memoryClockMHz: middle('memoryClockMHz'),
    watts: middle('watts'),
    celsius: middle('celsius'),
    throttled: throttled ? [...new Set(slowed.flatMap(({ throttled = [] }) => throttled))] : undefined,
  };
}
