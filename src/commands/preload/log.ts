// Reads the library's log of commands and builds.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** By the library's numbers, from 1. */
export const ACTIONS = ['launch', 'upload', 'download', 'copy', 'fill', 'build', 'wait'] as const;
export type Action = (typeof ACTIONS)[number];

const WORDS = 9;

/** Times are in nanoseconds, all on the host's clock. */
export interface Entry {
  action: Action;
  process: number;
  /** A queue, or for a build or a wait a thread. */
  owner: number;
  /** Of a launch: the end of its kernel's id. */
  kernel?: string;
  /** A transfer's bytes, or the key of a launch's shape. */
  amount: number;
  /** The program's call. */
  called: number;
  returned: number;
  /** On the device, where that is known. */
  ran?: { start: number; time: number };
  /** Whether it is a brief launch that a trace did not time. */
  passedOver: boolean;
}

export function wordsIn(path: string): BigUint64Array {
  const bytes = readFileSync(path);
  return new BigUint64Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length));
}

/** A command is queued during its call, so the latest that a call began before that sets a queue's clock against the host's. */
function entriesIn(path: string, process: number): Entry[] {
  const words = wordsIn(path);
  const records: BigUint64Array[] = [];
  for (let at = 0; words[at]; at += WORDS) records.push(words.subarray(at, at + WORDS));
  const offsets = new Map<bigint, bigint>();
  for (const [, , , owner = 0n, called = 0n, , queued = 0n, start = 0n] of records) {
    const offset = called - (queued || start);
    if (start && offset >= (offsets.get(owner) ?? offset)) offsets.set(owner, offset);
  }
  return records.map(
    ([action, kernel, amount, owner = 0n, called, returned, queued, start = 0n, end = 0n]) => ({
      passedOver: queued === 1n && !start,
      action: ACTIONS[Number(action) - 1] as Action,
      process,
      owner: Number(owner),
      kernel: kernel ? kernel.toString(16).padStart(16, '0') : undefined,
      amount: Number(amount),
      called: Number(called),
      returned: Number(returned),
      ran:
        start && end >= start
          ? { start: Number(start + (offsets.get(owner) ?? 0n)), time: Number(end - start) }
          : undefined,
    }),
  );
}

/** In the order of the calls. */
export function readLog(recording: string): Entry[] {
  const folder = join(recording, 'log');
  return readdirSync(folder)
    .flatMap((name) => entriesIn(join(folder, name), Number.parseInt(name, 10)))
    .sort((a, b) => a.called - b.called);
}
