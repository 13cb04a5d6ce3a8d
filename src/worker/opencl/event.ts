import { addressOf, cl } from './api.js';
import { OpenCLError } from './errors.js';

const EXECUTION_STATUS = 0x11d3;
const COMMAND_START = 0x1282;
const COMMAND_END = 0x1283;

/** When one command ran, in nanoseconds, and whose it was. */
export interface Span {
  owner: unknown;
  start: number;
  end: number;
}

/** Receives the event of one command at a time. For a step of several commands, it spans those of its parts. */
export class EventSlot {
  readonly cell = new BigUint64Array(1);
  /** Of `cell`. */
  readonly address = addressOf(this.cell.buffer);
  /** Asks a step of several commands for the event of every one. */
  readonly thorough: boolean;
  readonly #stamp = new BigUint64Array(1);
  #owner: unknown;

  #parts: [slot: EventSlot, name?: string][] = [];

  constructor(thorough = false) {
    this.thorough = thorough;
  }

  /** A slot for one command of the step. With a name, its time is among `namedTimes`. */
  part(name?: string, owner: unknown = this.#owner): EventSlot {
    const slot = new EventSlot(this.thorough);
    slot.#owner = owner;
    this.#parts.push([slot, name]);
    return slot;
  }

  /** Of each single command, at any depth, counted from the start of the first. */
  spans(origin: bigint = this.#read(COMMAND_START)): Span[] {
    if (this.#parts.length > 0) return this.#parts.flatMap(([slot]) => slot.spans(origin));
    const since = (name: number): number => Number(this.#read(name) - origin);
    return [{ owner: this.#owner, start: since(COMMAND_START), end: since(COMMAND_END) }];
  }

  /** The nanoseconds of each named part, at any depth. */
  namedTimes(): [name: string, time: number][] {
    return this.#parts.flatMap(([slot, name]): [string, number][] => [
      ...(name ? [[name, slot.until(slot)] as [string, number]] : []),
      ...slot.namedTimes(),
    ]);
  }

  #read(name: number): bigint {
    if (this.#parts.length > 0) {
      const stamps = this.#parts.map(([slot]) => slot.#read(name));
      return stamps.reduce((a, b) => (a < b === (name === COMMAND_START) ? a : b));
    }
    cl.clGetEventProfilingInfo(this.cell[0] ?? null, name, this.#stamp.byteLength, this.#stamp, null);
    return this.#stamp[0] ?? 0n;
  }

  /** Nanoseconds from this command's start to that one's end. Timestamps can pass 2^53. */
  until(last: EventSlot): number {
    return Number(last.#read(COMMAND_END) - this.#read(COMMAND_START));
  }

  /** A command that ended abnormally has no times either, and not every driver says so when it is waited for. */
  requireSuccess(): void {
    for (const [slot] of this.#parts) slot.requireSuccess();
    if (!this.cell[0]) return;
    const status = new Int32Array(1);
    cl.clGetEventInfo(this.cell[0], EXECUTION_STATUS, status.byteLength, status, null);
    if ((status[0] as number) < 0) throw new OpenCLError('a command', status[0] as number);
  }

  release(): void {
    if (this.cell[0]) cl.clReleaseEvent(this.cell[0]);
    this.cell[0] = 0n;
    if (this.#parts.length > 0) for (const [slot] of this.#parts.splice(0)) slot.release();
  }
}
