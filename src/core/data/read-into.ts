import { closeSync, openSync, readSync } from 'node:fs';

/** Fills `bytes` from a data file that was long enough when the run was planned. */
export function readInto(bytes: Uint8Array, path: string, position: number): void {
  const file = openSync(path, 'r');
  const read = readSync(file, bytes, 0, bytes.length, position);
  closeSync(file);
  if (read < bytes.length) throw new Error(`${path} has become shorter since the run began`);
}
