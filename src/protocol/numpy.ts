import { numpyCode, type ScalarName } from './element.js';

/** The magic string, and version 1.0. */
const MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const ALIGNMENT = 64;

/** What stands ahead of the components in a .npy file. */
export function numpyHeader(scalar: ScalarName, shape: number[]): Buffer {
  const text = `{'descr': '<${numpyCode(scalar)}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const before = MAGIC.length + 2;
  const size = Math.ceil((before + text.length + 1) / ALIGNMENT) * ALIGNMENT - before;
  return Buffer.concat([
    MAGIC,
    Uint8Array.of(size & 255, size >> 8),
    Buffer.from(`${text.padEnd(size - 1)}\n`),
  ]);
}
