// Reads what the library in `native/capture/` has recorded.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../../core/stats/summary.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import { ACTIONS, type Action, type Entry, readLog, wordsIn } from './log.js';

export interface RecordedMemory {
  /** Its `cl_mem_flags`. */
  flags: number;
  /** 0 for a kind that no suite has. */
  size: number;
  /** Its own number, and that of the buffer in which it starts at `offset`. */
  serial: number;
  whole: number;
  offset: number;
  /** The paths of its contents, which are the same path where those are the same. Empty where they were not needed. */
  before: string;
  after: string;
  /** Of an image: its channel order and channel type, its sides, and whether it is an `image1d_buffer_t`. */
  format?: [number, number];
  shape?: number[];
  overBuffer?: boolean;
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

/** Of an image in pixels. Of a buffer it has bytes along the first side, and the other sides are 0. */
export interface RecordedArea {
  memory: number;
  origin: number[];
  size: number[];
  /** Not 0 where only a rectangle within it is meant. */
  sparse: number;
}

interface Kept {
  /** The id of a launch's kernel. */
  kernel: string;
  /** Counted from 1: among its kernel's launches, or in a sequence among all commands. */
  number: number;
  shape: number;
}

export interface RecordedCommand extends Kept {
  action: Action;
  device: string;
  memories: RecordedMemory[];
  from?: RecordedArea;
  to?: RecordedArea;
}

export interface RecordedLaunch extends RecordedCommand {
  global: number[];
  local?: number[];
  offset?: number[];
  args: RecordedArgument[];
}

export interface RecordedFault extends Kept {
  fault: 'too-large' | 'unsaved' | 'unreadable' | 'failed' | 'refused' | 'unfinished';
  /** The buffers' bytes for `too-large`, an errno for `unsaved`, and otherwise OpenCL's status. */
  code: number;
}

export interface RecordedKernel {
  id: string;
  name: string;
  /** Its name, numbered where the program built it in several ways. */
  label: string;
  /** Whether `--kernel` chose it, and whether an edit ran in its place. */
  wanted: boolean;
  replaced: boolean;
  /** The path of its program's source, where there is one. */
  source?: string;
  options: string;
  /** The program's working folder at the build. */
  folder: string;
  launches: Entry[];
  /** How many of them could not have an injected work-group size. */
  misfits: number;
  /** How many more the driver refused. */
  refused: number;
}

export interface Recording {
  /** Those that were launched, in the order of their first launches. */
  kernels: RecordedKernel[];
  log: Entry[];
  /** In the order of their numbers. */
  kept: (RecordedCommand | RecordedFault)[];
  /** Whether the program asked for command buffers, whose launches are not seen. */
  commandBuffers: boolean;
}

/** Where these are in the library's `Shared` and `Tally`. */
const WORD = { commandBuffers: 6, launches: 0, misfits: 1 };

/** The mean time on the device in nanoseconds, where any was timed. */
export function meanTime(entries: Entry[]): number | undefined {
  const times = entries.flatMap(({ ran }) => ran?.time ?? []);
  return times.length > 0 ? times.reduce((a, b) => a + b) / times.length : undefined;
}

/** The median time on the device of each shape's launches. */
export function timesByShape(launches: Entry[]): Record<number, number> {
  const timed = launches.flatMap(({ amount, ran }) => (ran ? { amount, time: ran.time } : []));
  return Object.fromEntries(
    groupBy(timed, ({ amount }) => amount).map((alike) => [
      alike[0].amount,
      median(alike.map(({ time }) => time)),
    ]),
  );
}

/** The JSON file of this name in each folder that has it. */
function readEach<T>(folder: string, name: string): [folder: string, value: T][] {
  return readdirSync(folder)
    .filter((each) => existsSync(join(folder, each, name)))
    .map((each) => [each, JSON.parse(readFileSync(join(folder, each, name), 'utf8'))]);
}

function wordOf(path: string, word: keyof typeof WORD): number {
  return existsSync(path) ? Number(wordsIn(path)[WORD[word]] ?? 0) : 0;
}

function readKernels(recording: string, log: Entry[]): RecordedKernel[] {
  const launches = new Map(groupBy(log, ({ kernel }) => kernel).map((own) => [own[0].kernel, own]));
  const kernels = readEach<RecordedKernel & { first: number }>(join(recording, 'kernels'), 'kernel.json')
    .map(([id, kernel]) => ({
      ...kernel,
      id,
      source: kernel.source ? join(recording, 'data', kernel.source) : undefined,
      launches: launches.get(id.slice(16)) ?? [],
      misfits: wordOf(join(recording, 'kernels', id, 'tally'), 'misfits'),
      refused:
        wordOf(join(recording, 'kernels', id, 'tally'), 'launches') -
        (launches.get(id.slice(16))?.length ?? 0),
    }))
    .sort((a, b) => a.first - b.first);
  for (const namesakes of groupBy(kernels, ({ name }) => name))
    for (const [at, kernel] of namesakes.entries())
      kernel.label = at > 0 ? `${kernel.name}-${at + 1}` : kernel.name;
  return kernels;
}

function readKept(recording: string): Recording['kept'] {
  type Written = RecordedFault | (Omit<RecordedCommand, 'action'> & { action: number; contents: string[] });
  return readEach<Written>(join(recording, 'kept'), 'command.json')
    .map(([, command]): Recording['kept'][number] => {
      if ('fault' in command) return command;
      const paths = command.contents.map((hash) => hash && join(recording, 'data', hash));
      const memories = command.memories.map((each, at) => ({
        ...each,
        before: paths[2 * at] ?? '',
        after: paths[2 * at + 1] ?? '',
      }));
      const whole = { ...command, memories, action: ACTIONS[command.action - 1] as Action };
      // Another thread may have discarded the same contents just as these were stored.
      return paths.every((path) => !path || existsSync(path))
        ? whole
        : { ...whole, fault: 'unfinished', code: 0 };
    })
    .sort((a, b) => a.number - b.number);
}

export function readRecording(recording: string): Recording {
  const log = readLog(recording);
  const commandBuffers = wordOf(join(recording, 'shared'), 'commandBuffers') > 0;
  return { kernels: readKernels(recording, log), log, kept: readKept(recording), commandBuffers };
}

/** What may hide a program's launches, where there is reason to think that something does. */
export function whatIsUnseen({ kernels, log, commandBuffers }: Recording): string | undefined {
  if (commandBuffers) return 'the program uses command buffers, whose launches are not seen';
  if (kernels.length > 0) return undefined;
  return log.length > 0
    ? 'the program used OpenCL, but launched no kernel'
    : 'the program used no OpenCL, unless its loader is linked statically or it clears LD_PRELOAD';
}
