// Talks to the program in `native/simulator/`, which runs chosen work-groups of one kernel in Oclgrind.

import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { SamplerPlan } from '../../../core/protocol/arguments.js';
import { OCLGRIND_OPTIONS } from '../../../core/protocol/oclgrind.js';
import type { AccessCounts } from '../../../core/stored/profile.js';
import { type Storage, transfer } from '../../memory/storage.js';
import { placeLog } from '../../opencl/build-log.js';
import { imageCodes } from '../../opencl/context.js';
import type { Queue } from '../../opencl/queue.js';
import { type HeldArgument, type HeldLaunch, inThree } from '../held-launch.js';

/** One of LLVM's. An operand is the index of another, or `CONSTANT`, or less for a parameter. */
export interface Instruction {
  opcode: number;
  block: number;
  type: string;
  file: string;
  line: number;
  callee?: string;
  operands: number[];
}
export const CONSTANT = -1;

export interface Code {
  instructions: Instruction[];
  /** The blocks whose branch can leave a loop. */
  loopExits: number[];
}

export interface TracedAccess extends Omit<AccessCounts, 'space'> {
  instruction: number;
  space: 'private' | 'global' | 'constant' | 'local';
  /** Of the simulated atomics alone: their number, and that of their addresses. */
  atomics: number;
  targets: number;
}

/** What the simulated groups did. Counts include the turns that were skipped in long loops. */
export interface Trace {
  /** The instructions that were really run. */
  steps: number;
  /** 1 where the steps ran out before any group had ended. */
  cut: number;
  /** 1 where turns were skipped that may have differed from the others. */
  skewed: number;
  /** The bytes from the lowest address to the highest. */
  spans: [buffer: number, written: number, bytes: number][];
  /** `touched` has the bytes that no group before it touched. */
  groups: { instructions: number; touched: [buffer: number, written: number, bytes: number][] }[];
  /** `runs` counts work-items, and `issues` warps. `idle` has those that idle lanes add up to, by the branch at fault. */
  blocks: { block: number; runs: number; issues: number; idle: [branch: number, issues: number][] }[];
  accesses: TracedAccess[];
}

export interface Sample {
  groups: number[][];
  /** How many turns to take of a long loop, or 0 for all. */
  turns: number;
  steps: number;
}

/** Its message says why a kernel has no simulation. Its cause is Oclgrind's whole log, if there is one. */
export class SimulatorError extends Error {}

/** Steps bound a simulation, so this is only for a build that does not end. */
const DEADLINE_MS = 30_000;
const KINDS = { value: 0, local: 1, buffer: 2, image: 3 };
const ADDRESSING = ['none', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat'];

type Part = number | string | Uint8Array;

/** As `sampler_t` has them in OpenCL C. */
function samplerBits({ normalized, addressing, filter }: SamplerPlan): Uint8Array {
  const bits =
    Number(normalized) | (ADDRESSING.indexOf(addressing) << 1) | (filter === 'linear' ? 0x20 : 0x10);
  return new Uint8Array(BigUint64Array.of(BigInt(bits)).buffer);
}

function partsOf(argument: HeldArgument): Part[] {
  if (argument.kind === 'sampler') return [KINDS.value, samplerBits(argument.sampler)];
  if (argument.kind !== 'buffer') return [KINDS[argument.kind], argument.bytes];
  const { buffer, offset, image } = argument;
  return image
    ? [KINDS.image, buffer, offset, ...imageCodes(image), ...inThree(image.shape, 1)]
    : [KINDS.buffer, buffer, offset];
}

function encodePart(part: Part): Uint8Array[] {
  if (typeof part === 'number') return [new Uint8Array(BigUint64Array.of(BigInt(part)).buffer)];
  const bytes = Buffer.from(part);
  return [...encodePart(bytes.length), bytes];
}

/** The line of a build log or of Oclgrind's report that says what went wrong. */
function causeIn(text: string): string {
  return /FATAL ERROR.*\n(.*)/.exec(text)?.[1] ?? /^.*error:.*/m.exec(text)?.[0] ?? text.split('\n')[0] ?? '';
}

export class Simulator {
  readonly code: Promise<Code>;
  readonly #source: string;
  readonly #child: ChildProcess;
  readonly #answers: AsyncIterator<string>;

  constructor(path: string, source: string, options: string, kernel: string) {
    this.#source = source;
    this.#child = spawn(path, { stdio: ['pipe', 'ignore', 'ignore', 'pipe'] });
    // If it does not start or ends early, its answers end.
    for (const emitter of [this.#child, this.#child.stdin]) emitter?.on('error', () => {});
    this.#answers = createInterface(this.#child.stdio[3] as Readable)[Symbol.asyncIterator]();
    this.code = this.#ask([source, `${options} ${OCLGRIND_OPTIONS}`.trim(), kernel]);
  }

  /** The launch's buffers must stay as they are until this resolves. */
  run(launch: HeldLaunch, queue: Queue, { groups, turns, steps }: Sample): Promise<Trace> {
    const { global, local, offset, buffers, args } = launch;
    const parts = [
      [global.length, ...inThree(offset, 0), ...inThree(global, 1), ...inThree(local, 1)],
      [buffers.length, ...buffers.map(({ bytes }) => bytes)],
      [args.length, ...args.flatMap(partsOf)],
      [groups.length, ...groups.flat(), turns, Math.ceil(steps)],
    ];
    return this.#ask(parts.flat(), (buffer, start, page) =>
      transfer(queue, buffers[buffer] as Storage, 'read', start, page),
    );
  }

  async #ask<T>(parts: Part[], read?: (buffer: number, start: number, page: Uint8Array) => void): Promise<T> {
    this.#child.stdin?.write(Buffer.concat(parts.flatMap(encodePart)));
    const timer = setTimeout(() => this.close(), DEADLINE_MS);
    try {
      for (;;) {
        const { done, value } = await this.#answers.next();
        if (done)
          throw new SimulatorError(this.#child.killed ? 'Oclgrind took too long' : 'Oclgrind crashed');
        const answer = JSON.parse(value);
        if ('error' in answer) {
          const log = placeLog(answer.error, this.#source);
          throw new SimulatorError(`Oclgrind cannot run it: ${causeIn(log)}`, { cause: log });
        }
        if (!answer.page) return answer;
        const [buffer, start, bytes] = answer.page;
        const page = new Uint8Array(bytes);
        read?.(buffer, start, page);
        this.#child.stdin?.write(page);
      }
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#child.kill('SIGKILL');
  }
}
