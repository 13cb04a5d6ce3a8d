import { median } from '../../stats/summary.js';
import type { LaunchFloor } from '../../stored/device.js';
import type { Session } from '../session.js';
import { stopwatch } from './stopwatch.js';

const SOURCE = 'kernel void empty(int unused) {}';
/** Enough for a median that the first, slow launches do not move. */
const LAUNCHES = 101;

export function measureLaunchFloor(session: Session): LaunchFloor {
  const kernel = session.ownKernel(SOURCE, 'empty');
  kernel.setValue(0, new Int32Array(1));
  const queue = session.queues.device;
  const sample = stopwatch('device', {
    queue,
    commands: [queue.launch(kernel, { global: [1] })],
    names: [undefined],
    batch: 1,
  });
  const samples = Array.from({ length: LAUNCHES }, sample);
  const host = median(samples.map((each) => each.host));
  // A broken event clock must not make every case look short.
  return { device: Math.min(host, Math.max(0, median(samples.map((each) => each.device ?? 0)))), host };
}
