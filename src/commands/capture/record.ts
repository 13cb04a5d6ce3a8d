// Reads what the library in `native/capture/` has recorded.

import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface RecordedMemory {
  /** Its `cl_mem_flags`. */
  flags: number;
  /** 0 for a kind that no suite has. */
  size: number;
  /** Identifies its parent buffer, in which it starts at `offset`. */
  whole: string;
  offset: number;
  /** The paths of its contents, which are the same path where those are the same. */
  before: string;
  after: string;
  /** Of an image: its channel order and channel type, and its sides. */
  format?: [number, number];
  shape?: number[];
}

export interface RecordedArgument {
  /** `local` is any argument with a size and no value, so also a NULL buffer. */
  kind: 'unset' | 'bytes' | 'local' | 'svm';
  size: number;
  hex: string;
  /** Where the bytes are the handle of a memory object, its place in `memories`. */
  memory?: number;
  /** Where they are a sampler's: whether it is normalized, its addressing mode and its filter. */
  sampler?: [number, number, number];
}

export interface RecordedLaunch {
  /** Counted from 1, among the kernel's launches. */
  number: number;
  device: string;
  global: number[];
  local?: number[];
  offset?: number[];
  args: RecordedArgument[];
  memories: RecordedMemory[];
}

export interface RecordedFault {
  fault: 'too-large' | 'unsaved' | 'unreadable' | 'failed' | 'blocked' | 'unfinished';
  /** The buffers' bytes for `too-large`, an errno for `unsaved`, and otherwise OpenCL's status. */
  code: number;
}

export interface RecordedKernel {
  name: string;
  /** Whether `--kernel` chose it. */
  wanted: boolean;
  /** The path of its program's source, where there is one. */
  source?: string;
  options: string;
  /** The program's working folder at the build. */
  folder: string;
  launches: number;
  /** The mean time of a launch in nanoseconds, where any was timed. */
  time?: number;
  launch?: RecordedLaunch | RecordedFault;
}

/** Why a kernel has no benchmark, as the end of a sentence. */
export class LeftOut extends Error {}

export function beginRecording(recording: string): void {
  for (const name of ['data', 'kernels']) mkdirSync(join(recording, name), { recursive: true });
}

function readJson(path: string): object | undefined {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** The kernels that were launched, in the order of their first launches. */
export function readRecording(recording: string): RecordedKernel[] {
  const dataPath = (hash: string): string => join(recording, 'data', hash);
  const kernels = readdirSync(join(recording, 'kernels')).flatMap((id) => {
    const pathOf = (name: string): string => join(recording, 'kernels', id, name);
    const kernel = readJson(pathOf('kernel.json')) as (RecordedKernel & { first: number }) | undefined;
    if (!kernel) return [];
    const tally = new BigUint64Array(Uint8Array.from(readFileSync(pathOf('tally'))).buffer);
    const [launches = 0, timed = 0, nanoseconds = 0] = Array.from(tally, Number);
    let launch = readJson(pathOf('launch.json')) as RecordedKernel['launch'];
    const memories = launch && 'memories' in launch ? launch.memories : [];
    for (const memory of memories)
      Object.assign(memory, { before: dataPath(memory.before), after: dataPath(memory.after) });
    // Another process may have stored the same contents first, and then discarded them at the limit.
    if (!memories.every(({ before, after }) => existsSync(before) && existsSync(after)))
      launch = { fault: 'too-large', code: memories.reduce((sum, { size }) => sum + size, 0) };
    const source = kernel.source ? dataPath(kernel.source) : undefined;
    return { ...kernel, source, launches, time: timed > 0 ? nanoseconds / timed : undefined, launch };
  });
  return kernels.sort((a, b) => a.first - b.first);
}
