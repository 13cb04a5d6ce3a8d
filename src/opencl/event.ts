import { cl } from './api.js';

const COMMAND_START = 0x1282;
const COMMAND_END = 0x1283;

/** Receives the event of one command at a time. */
export class EventSlot {
  readonly cell = new BigUint64Array(1);
  readonly #stamp = new BigUint64Array(1);

  #read(name: number): bigint {
    cl.clGetEventProfilingInfo(this.cell[0] ?? null, name, this.#stamp.byteLength, this.#stamp, null);
    return this.#stamp[0] ?? 0n;
  }

  /** Nanoseconds from this command's start to that one's end. Timestamps can pass 2^53. */
  until(last: EventSlot): number {
    return Number(last.#read(COMMAND_END) - this.#read(COMMAND_START));
  }

  release(): void {
    if (this.cell[0]) cl.clReleaseEvent(this.cell[0]);
    this.cell[0] = 0n;
  }
}
