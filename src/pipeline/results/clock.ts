import { median, STATISTICS } from '../../core/stats/summary.js';
import type { LaunchFloor } from '../../core/stored/device.js';
import { NO_EVENT_TIME, type Samples, type Statistic } from '../../core/stored/measurement.js';

/** Event times cannot exceed the host's, except by this much, since two clocks differ a little in rate and step. */
const LONGER = { factor: 1.25, nanoseconds: 2000 };
/**
 * A busy host can be slow to notice the end of any one run, so events count as too short only where they
 * are in every one of several samples, each far longer than a round trip.
 */
const SHORTER = { factor: 10, samples: 5, roundTrips: 20, nanoseconds: 500_000 };

/** How a case's event times contradict the host's clock; nothing where they do not. */
export function clockFault(
  { device, host }: Samples,
  statistic: Statistic,
  floor: LaunchFloor | undefined,
): string | undefined {
  if (device.includes(NO_EVENT_TIME)) return "the driver gives no event times for this case's commands";
  if (STATISTICS[statistic](device) <= 0 || device.some((time) => time < 0))
    return 'event times are zero or negative';
  const [byEvents, byHost] = [median(device), median(host)];
  if (byEvents > byHost * LONGER.factor + LONGER.nanoseconds)
    return `event times are ${(byEvents / byHost).toPrecision(3)} times the host's`;
  const long = Math.max(SHORTER.nanoseconds, SHORTER.roundTrips * (floor?.host ?? 0));
  const short =
    host.length >= SHORTER.samples &&
    host.every((time, at) => time > long && time > SHORTER.factor * (device[at] as number));
  return short ? `event times are 1/${(byHost / byEvents).toPrecision(3)} of the host's` : undefined;
}
