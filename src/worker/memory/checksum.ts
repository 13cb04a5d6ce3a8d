// Checksums of buffers. They tell whether a buffer has changed, or holds what another run left, at the
// speed of the device's memory. The host computes the same sums for buffers too small to be worth a kernel.

import type { Page } from '../../core/expression/scope.js';
import { poisonOf } from '../fills/poison.js';
import { MIXERS } from '../fills/random-data.js';
import type { Checksum } from '../findings.js';
import type { Queue } from '../opencl/queue.js';
import { checksumShape, SUMS } from '../programs/own-kernels.js';
import type { Session } from '../session.js';
import type { Allocation } from './allocations.js';
import { patternOf } from './copy.js';
import { decode } from './pages.js';
import { inParts, type Part } from './staging.js';
import { offsetIn, transfer } from './storage.js';

/** A buffer's checksum, and its components too if it is small. */
export interface Reading {
  checksum: Checksum;
  components?: Page;
}

/** Up to this many bytes, keeping what was read costs less than another wait for the device. */
const LARGEST_KEPT = 2 ** 16;

/** Below this, the host is done before the kernel would be built. */
const SMALLEST_ON_DEVICE = 2 ** 20;

/** The kernel takes a multiple of this many bytes, and the host the rest. */
const GRANULE = 64;
const [GOLDEN, FIRST, SECOND] = MIXERS;

/** Of a double, the upper word. */
function poisonWordOf({ plan: { type }, ordinal }: Allocation): number {
  return Buffer.from(patternOf(type.scalar, poisonOf(type.scalar, ordinal), 8)).readInt32LE(4);
}

function sumOnHost(words: Int32Array, start: number, poisonWord: number): Uint32Array {
  let [first, second, linear, poison] = [0, 0, 0, 0];
  for (let at = 0; at < words.length; at++) {
    const x = words[at] as number;
    let key = Math.imul((start + at) | 0, GOLDEN | 0);
    key ^= key >>> 15;
    let mixed = Math.imul(x ^ key, FIRST | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), SECOND | 0);
    first = (first + (mixed ^ (mixed >>> 13))) | 0;
    second = (second + Math.imul(mixed ^ (mixed >>> 17), key | 1)) | 0;
    linear = (linear + Math.imul(x, key | 1)) | 0;
    if (x === poisonWord) poison++;
  }
  return Uint32Array.of(first, second, linear, poison);
}

const ZEROS = new Uint32Array(SUMS);

/** Enqueues the sums of a part. They are there once the queue has finished. */
function sumOnDevice(
  session: Session,
  queue: Queue,
  poisonWord: number,
  { buffer, at, offset, bytes }: Part,
): Uint32Array {
  const { computeUnits } = session.facts;
  const { width, group: wanted } = checksumShape(session.facts);
  const kernel = session.ownKernel('checksum');
  const group = session.ownGroup(kernel, wanted);

  const [sums, result] = [session.ownBuffer('sums', ZEROS.byteLength), new Uint32Array(SUMS)];
  kernel.setResource(0, buffer);
  for (const [place, value] of [at / 4 / width, bytes / 4 / width, offset / 4].entries())
    kernel.setValue(1 + place, Uint32Array.of(value));
  kernel.setValue(4, Int32Array.of(poisonWord));
  kernel.setResource(5, sums);
  queue.write(sums, 0, ZEROS.byteLength, ZEROS)();
  queue.launch(kernel, { global: [16 * computeUnits * group], local: [group] })();
  queue.read(sums, 0, result.byteLength, result)();
  return result;
}

/** Enqueues all that a checksum needs. The function that it gives is called once the queue has finished. */
function begin(
  session: Session,
  queue: Queue,
  allocation: Allocation,
  smallestOnDevice: number,
): () => Reading {
  const { storage } = allocation;
  const poisonWord = poisonWordOf(allocation);
  const onDevice = storage.bytes < smallestOnDevice ? 0 : storage.bytes - (storage.bytes % GRANULE);
  const parts: Uint32Array[] = [];
  inParts({ session, queue }, storage, 'read', onDevice, (part) =>
    parts.push(sumOnDevice(session, queue, poisonWord, part)),
  );
  const left = storage.bytes - onDevice;
  const rest = new Int32Array(Math.ceil(left / 4));
  const view = new Uint8Array(rest.buffer, 0, left);
  if (left > 0 && storage.kind === 'buffer')
    queue.read(storage.resource, offsetIn(storage) + onDevice, left, view)();
  else if (left > 0) transfer(queue, storage, 'read', onDevice, view);
  return () => {
    parts.push(sumOnHost(rest, onDevice / 4, poisonWord));
    const [first, second, linear, poisonWords] = Array.from(ZEROS, (_, k) =>
      parts.reduce((total, part) => total + (part[k] as number), 0),
    ) as [number, number, number, number];
    const hash = [first, second, linear].map((sum) => (sum >>> 0).toString(36)).join('-');
    const checksum = { hash, poisonWords };
    const kept = onDevice === 0 && left <= LARGEST_KEPT;
    return { checksum, components: kept ? decode(view, allocation.plan.type) : undefined };
  };
}

/** One wait serves them all. The queue must be idle. */
export function checksumsOf(
  session: Session,
  queue: Queue,
  allocations: Allocation[],
  smallestOnDevice: number = SMALLEST_ON_DEVICE,
): Reading[] {
  const pending = allocations.map((allocation) => begin(session, queue, allocation, smallestOnDevice));
  if (pending.length > 0) queue.finish();
  return pending.map((finish) => finish());
}
