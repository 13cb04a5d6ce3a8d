// A program's log in the Trace Event Format, which Perfetto and Chrome open.

import { appendFileSync, closeSync, existsSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import { canWriteIn } from '../../core/protocol/temporary.js';
import { makeFolder, writing } from '../../pipeline/results/folder.js';
import type { Entry } from '../preload/log.js';

const HEAD = '{"otherData":{"writer":"bench trace"},"displayTimeUnit":"ns","traceEvents":[\n';
/** So many entries are written at a time. */
const BATCH = 10_000;

/** Refuses, before the program runs, a path that cannot be written or that holds anything but an earlier trace. */
export function claimTrace(file: string): void {
  if (!canWriteIn(dirname(file)))
    throw new InputError(`cannot write ${file}\n  hint: name another file with --out`);
  if (!existsSync(file)) return;
  const start = Buffer.alloc(HEAD.length);
  writing(file, () => {
    const open = openSync(file, 'r');
    readSync(open, start);
    closeSync(open);
  });
  if (start.toString() !== HEAD)
    throw new InputError(
      `${file} is no trace of \`bench\`, and is left as it is\n  hint: name another file with --out`,
    );
}

/** Each queue has a track for the device and one for the program's calls. Builds and waits are on their threads. */
export function writeTrace(
  file: string,
  log: Entry[],
  nameOf: (entry: Entry) => string,
  began: number,
): void {
  const [tracks, queues] = [new Map<string, number>(), new Map<string, number>()];
  const eventsOf = (entry: Entry): object[] => {
    const { action, process: pid, owner, amount, called, returned, ran } = entry;
    const on = (track: string, start: number, time: number): object[] => {
      const isNew = !tracks.has(`${pid} ${track}`);
      const tid = tracks.get(`${pid} ${track}`) ?? tracks.size + 1;
      tracks.set(`${pid} ${track}`, tid);
      const args = amount && action !== 'launch' ? { bytes: amount } : undefined;
      return [
        ...(isNew ? [{ ph: 'M', name: 'thread_name', pid, tid, args: { name: track } }] : []),
        {
          ph: 'X',
          name: nameOf(entry),
          cat: action,
          pid,
          tid,
          ts: Math.round(start - began) / 1e3,
          dur: time / 1e3,
          args,
        },
      ];
    };
    if (action === 'build' || action === 'wait') return on(`thread ${owner}`, called, returned - called);
    const queue = queues.get(`${pid} ${owner}`) ?? queues.size + 1;
    queues.set(`${pid} ${owner}`, queue);
    return [
      ...on(`calls to queue ${queue}`, called, returned - called),
      ...(ran && !entry.passedOver ? on(`queue ${queue}`, ran.start, ran.time) : []),
    ];
  };
  writing(file, () => {
    makeFolder(dirname(file));
    writeFileSync(file, HEAD);
    for (let at = 0; at < log.length; at += BATCH) {
      const lines = log
        .slice(at, at + BATCH)
        .flatMap(eventsOf)
        .map((event) => JSON.stringify(event));
      appendFileSync(file, `${at > 0 ? ',\n' : ''}${lines.join(',\n')}`);
    }
    appendFileSync(file, '\n]}\n');
  });
}
