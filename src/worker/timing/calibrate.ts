// What is measured once for each device: the cost of an empty launch, and whether its events tell the time.

import type { Calibration } from '../../core/protocol/messages.js';
import { median } from '../../core/stats/summary.js';
import { NO_EVENT_TIME, type Timer } from '../../core/stored/measurement.js';
import type { Kernel } from '../opencl/program.js';
import type { WorkSizes } from '../opencl/queue.js';
import type { Session } from '../session.js';
import { findDriverThreads, pin } from './driver-threads.js';
import { type Sample, stopwatch } from './stopwatch.js';

/** Enough for a median that the first, slow launches do not move. */
const LAUNCHES = 101;
/**
 * Event times are believed as soon as one is near the host's, in a kernel of `short` nanoseconds or more.
 * A busy host can be late to see any one kernel end, so they are doubted only after `tries` of `long` or more.
 */
const JUDGE = { short: 1e6, long: 50e6, tries: 4, least: 0.5, most: 1.25, mostItems: 2 ** 31 };

/** For each compute unit: several milliseconds, which is time enough for every thread to wake and take some. */
const OCCUPYING_GROUPS = 64;

function sampler(session: Session, timer: Timer, kernel: Kernel, work: WorkSizes): () => Sample {
  const queue = session.queues[timer];
  return stopwatch(timer, { queue, commands: [queue.launch(kernel, work)], names: [undefined], batch: 1 });
}

/** By session. */
const driverThreads = new WeakMap<Session, number[]>();

/** The threads of a CPU's driver, which are pinned when they are first asked for. Other devices have none. */
export function pinnedThreads(session: Session): number[] {
  const { type, computeUnits } = session.facts;
  const known = driverThreads.get(session);
  if (known || type !== 'cpu' || 'status' in session.ownProgram()) return known ?? [];
  const kernel = session.ownKernel('spin');
  kernel.setResource(0, session.ownBuffer('spin', 4));
  const group = session.ownGroup(kernel, 64);
  const work = { global: [OCCUPYING_GROUPS * computeUnits * group], local: [group] };
  const threads = findDriverThreads(computeUnits, sampler(session, 'host', kernel, work));
  pin(threads);
  driverThreads.set(session, threads);
  return threads;
}

function judgeClock(session: Session): string | undefined {
  const kernel = session.ownKernel('spin');
  kernel.setResource(0, session.ownBuffer('spin', 4));
  const group = session.ownGroup(kernel, 64);
  const shares: number[] = [];
  let items = 4 * group * session.facts.computeUnits;
  // The first launch also finishes the build.
  sampler(session, 'device', kernel, { global: [items], local: [group] })();
  while (shares.length < JUDGE.tries && items < JUDGE.mostItems) {
    const { device = 0, host } = sampler(session, 'device', kernel, { global: [items], local: [group] })();
    if (device === NO_EVENT_TIME) return 'the driver gives no event times';
    const share = device / host;
    if (host >= JUDGE.short && share >= JUDGE.least && share <= JUDGE.most) return undefined;
    if (host >= JUDGE.long) shares.push(share);
    // Where one long run was only the host's delay, the next is short, and the kernel goes on growing.
    if (host < JUDGE.long || shares.length === 1) items *= host < JUDGE.short ? 4 : 2;
  }
  if (shares.length < JUDGE.tries) return undefined;
  const share = median(shares);
  if (share <= 0) return 'event times are zero or negative';
  return share > 1
    ? `event times are ${Number(share.toPrecision(3))} times the host's`
    : `event times are 1/${Number((1 / share).toPrecision(3))} of the host's`;
}

export function calibrate(session: Session): Calibration {
  pinnedThreads(session);
  const clockFault = judgeClock(session);
  const kernel = session.ownKernel('empty');
  kernel.setValue(0, new Int32Array(1));
  const samples = Array.from(
    { length: LAUNCHES },
    sampler(session, clockFault ? 'host' : 'device', kernel, { global: [1] }),
  );
  const host = median(samples.map((each) => each.host));
  return {
    device: Math.min(host, Math.max(0, median(samples.map((each) => each.device ?? 0)))),
    host,
    clockFault,
  };
}
