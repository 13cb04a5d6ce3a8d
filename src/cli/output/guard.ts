// What happens when standard output cannot be written.

import { fstatSync, writeFileSync } from 'node:fs';
import { EXIT } from '../exit-codes.js';

let lost = false;

function onError({ code, message }: NodeJS.ErrnoException): void {
  // A reader such as `head` may leave early, and a terminal may close.
  if (lost || code === 'EPIPE' || code === 'EIO') return;
  lost = true;
  process.once('exit', () => {
    console.error(
      `error: cannot write to standard output: ${code === 'ENOSPC' ? 'the disk is full' : message}`,
    );
    process.exitCode = EXIT.badInput;
  });
}

/** A failed write is no reason to lose a run, so the command goes on and reports it at the end. */
export function guardOutput(): void {
  const { stdout, stderr } = process;
  stdout.on('error', onError);
  stderr.on('error', () => {});
  if (!fstatSync(stdout.fd ?? 1).isFile()) return;
  // Node writes to a file with one system call, which on a nearly full disk cuts the text short without an error.
  stdout._write = (chunk, _, done): void => {
    try {
      writeFileSync(stdout.fd, chunk);
      done();
    } catch (error) {
      done(error as Error);
    }
  };
}
