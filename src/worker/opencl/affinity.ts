// Which cores a thread may run on. Only Linux has these calls.

import { koffi } from './ffi.js';

/** Room for 8,192 cores, the most that Linux is built for. */
const MASK_BYTES = 1024;

function call(name: 'sched_getaffinity' | 'sched_setaffinity', thread: number, mask: Uint8Array): void {
  koffi.load(null).func(name, 'int', ['int', 'size_t', 'void *'])(thread, mask.length, mask);
}

export function coresOf(thread: number): number[] {
  const mask = new Uint8Array(MASK_BYTES);
  call('sched_getaffinity', thread, mask);
  return Array.from({ length: 8 * MASK_BYTES }, (_, core) => core).filter(
    (core) => (mask[core >> 3] as number) & (1 << (core & 7)),
  );
}

export function keepTo(thread: number, cores: number[]): void {
  const mask = new Uint8Array(MASK_BYTES);
  for (const core of cores) (mask[core >> 3] as number) |= 1 << (core & 7);
  call('sched_setaffinity', thread, mask);
}
