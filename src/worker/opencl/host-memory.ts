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

/** Any thread may free it. */
export function allocateBytes(bytes: number): Pointer {
  return koffi.alloc('uint8_t', bytes);
}

export function freeBytes(pointer: Pointer): void {
  koffi.free(pointer);
}

/** Page-aligned, since drivers take a slow path for other pointers. */
export function allocateHost(bytes: number): HostBlock {
  const start = allocateBytes(bytes + Number(PAGE));
  return { pointer: ((start + PAGE - 1n) / PAGE) * PAGE, release: () => freeBytes(start) };
}

/** A window on native memory, valid until that is released. One of 4 GiB or more aborts the process. */
export function viewOf(pointer: Pointer, bytes: number): ArrayBuffer {
  return koffi.view(pointer, bytes);
}

/** Native memory that lasts as long as the process, and a window on it. */
export interface LastingBytes {
  pointer: Pointer;
  view: Buffer;
}

export function lastingBytes(bytes: number, fill: Uint8Array | 0 = 0): LastingBytes {
  const pointer = allocateBytes(bytes);
  return { pointer, view: Buffer.from(viewOf(pointer, bytes)).fill(fill) };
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
