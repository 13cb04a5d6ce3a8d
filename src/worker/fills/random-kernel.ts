// The data of random-data.ts, computed on the device: a gigabyte takes it a millisecond, and the host a second.

import { SCALARS, type ScalarName } from '../../core/protocol/element.js';
import { inParts } from '../memory/staging.js';
import type { Storage } from '../memory/storage.js';
import { drawingKernel } from '../programs/own-kernels.js';
import type { FillContext } from './context.js';
import type { Key } from './random-data.js';
import type { Unevenness } from './uneven.js';

/** Below this the host is done before the kernel would be built. */
export const SMALLEST_ON_DEVICE = 2 ** 22;

export function drawOnDevice(
  context: FillContext,
  storage: Storage,
  scalar: ScalarName,
  key: Key,
  uneven?: Unevenness,
): void {
  const { session, queue } = context;
  const kernel = session.ownKernel(drawingKernel(scalar));
  const size = SCALARS[scalar].bytes;
  const group = session.ownGroup(kernel, 256);
  kernel.setValue(1, Int32Array.from(key));
  inParts(context, storage, 'write', storage.bytes, ({ buffer, at, offset, bytes }) => {
    kernel.setResource(0, buffer);
    kernel.setValue(2, BigUint64Array.of(BigInt(at / size)));
    for (const [place, value] of [bytes / size, offset / size, offset / size / 2 ** 32].entries())
      kernel.setValue(3 + place, Uint32Array.of(value));
    const {
      count = 0,
      ends = 0,
      halvings = -1,
      quiet = 0,
      zeros = false,
      shift = 0,
      signed = false,
    } = uneven ?? {};
    const within = (index: number): number => Math.max(0, Math.min(index - offset / size, 2 ** 32 - 1));
    kernel.setValue(
      6,
      Uint32Array.of(
        within(ends),
        within(count - ends),
        within(count - 1),
        quiet && within(Math.floor(count / 4)),
      ),
    );
    kernel.setValue(7, Int32Array.of(halvings, shift, Number(signed), quiet, Number(zeros), 0, 0, 0));
    queue.launch(kernel, { global: [Math.ceil(bytes / size / group) * group], local: [group] })();
  });
}
