// Native memory: it can be page-aligned and larger than 4 GiB, which a typed array cannot.

import type { Pointer } from './api.js';
import { koffi } from './ffi.js';

const PAGE = 4096n;

const libc = koffi.load(process.platform === 'win32' ? 'ucrtbase.dll' : null);
const memcpy = libc.func('memcpy', 'void *', ['void *', 'void *', 'size_t']);
const fflush = libc.func('fflush', 'int', ['void *']);

export interface HostBlock {
  pointer: Pointer;
  release(): void;
}

/** Page-aligned, since drivers take a slow path for other pointers. */
export function allocateHost(bytes: number): HostBlock {
  const start: Pointer = koffi.alloc('uint8_t', bytes + Number(PAGE));
  return { pointer: ((start + PAGE - 1n) / PAGE) * PAGE, release: () => koffi.free(start) };
}

/** A window on native memory, valid until that is released. One of 4 GiB or more aborts the process. */
export function viewOf(pointer: Pointer, bytes: number): ArrayBuffer {
  return koffi.view(pointer, bytes);
}

export function copyHost(
  to: Pointer | ArrayBufferView,
  from: Pointer | ArrayBufferView,
  bytes: number,
): void {
  memcpy(to, from, bytes);
}

/** Some drivers leave a kernel's `printf` in the C library's buffers. */
export function flushNativeOutput(): void {
  fflush(null);
}
