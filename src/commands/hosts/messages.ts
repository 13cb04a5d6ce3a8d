// What the agent on a host is asked, what it answers, and how both travel.

import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { Job } from '../../core/protocol/job.js';
import type { Calibration, News, Outcome, RoundRequest, Spent } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { Host } from '../../core/stored/device.js';
import type { FoundDevice, Survey } from '../../pipeline/devices/discover.js';
import type { Diagnosis } from '../../pipeline/devices/doctor.js';

/** Files travel in pieces of this many bytes. */
export const PIECE = 2 ** 20;

/** The files that the suites read, each with the SHA-256 of its contents, and the folder that the command runs in. */
export interface Manifest {
  files: [path: string, digest: string][];
  cwd: string;
}

export interface Requests {
  survey: { ask: null; answer: { survey: Survey; host: Host; machine: string } };
  diagnose: { ask: Survey; answer: Diagnosis[] };
  /** Those of these digests whose contents the host does not have. */
  lacking: { ask: string[]; answer: string[] };
  /** The next piece of a file. Without `bytes`, the file is whole. */
  store: { ask: { path: string; digest: string; bytes?: Uint8Array }; answer: unknown };
  /** From now on, jobs read these files. */
  mirror: { ask: Manifest; answer: unknown };
  /** Makes the executor to which the requests below go. */
  use: { ask: FoundDevice; answer: unknown };
  open: { ask: null; answer: unknown };
  calibrate: { ask: null; answer: Calibration | undefined };
  prepare: { ask: { programs: ProgramPlan[]; timeout: number; later?: number }; answer: unknown };
  run: {
    /** `job` is a serialized `Job` without its `warmup`. It is absent where `recentJobs` has its digest. */
    ask: { digest: string; job?: Uint8Array; warmup: Job['warmup']; request: RoundRequest; timeout: number };
    answer: { outcome: Outcome & { output: string }; spent: Spent };
  };
  close: { ask: null; answer: unknown };
}

export type Request = {
  [K in keyof Requests]: { id: number; type: K; ask: Requests[K]['ask'] };
}[keyof Requests];

/**
 * A job holds its programs' sources, and is run in many rounds. Both sides of an executor keep the same jobs
 * in the same order, so each knows what the other has.
 */
export function recentJobs(): LRUCache<string, Uint8Array> {
  return new LRUCache({ maxSize: 2 ** 25, sizeCalculation: ({ length }) => length });
}

export type Output = 'dump' | 'assembly' | 'counters';

/** The folders into which a round is to write. */
export function outputsOf({ dump, inspect }: RoundRequest): Partial<Record<Output, string>> {
  return { dump, assembly: inspect?.assembly, counters: inspect?.counters };
}

/** What the agent tells during a round: what is going on, or a piece of a file that the round wrote. */
export type Notice = { now: News } | { output: Output; name: string; first: boolean; bytes: Uint8Array };

export type Reply = { id: number; answer: unknown } | { error: string } | Notice;

/** No text begins so, which shows when something else writes into the link. */
const MAGIC = 0xbe9c_01ff;
const HEADER = 8;

export function frameOf(message: Request | Reply): Buffer {
  const [header, body] = [Buffer.alloc(HEADER), serialize(message)];
  header.writeUInt32BE(MAGIC);
  header.writeUInt32BE(body.length, 4);
  return Buffer.concat([header, body]);
}

/** Gives the function that takes a stream's chunks. It throws on bytes that are no frame. */
export function frameReader<T>(onMessage: (message: T) => void): (chunk: Buffer) => void {
  let [chunks, length, wanted] = [[] as Buffer[], 0, HEADER];
  return (chunk) => {
    chunks.push(chunk);
    length += chunk.length;
    while (length >= wanted) {
      const bytes = chunks.length > 1 ? Buffer.concat(chunks) : (chunks[0] as Buffer);
      if (bytes.readUInt32BE() !== MAGIC)
        throw new Error(
          `something there printed into the link, perhaps from a login script: ${bytes.toString('utf8', 0, 200).split('\n')[0]}`,
        );
      const end = HEADER + bytes.readUInt32BE(4);
      if (length < end) [chunks, wanted] = [[bytes], end];
      else {
        [chunks, length, wanted] = [[bytes.subarray(end)], length - end, HEADER];
        onMessage(deserialize(bytes.subarray(HEADER, end)));
      }
    }
  };
}
