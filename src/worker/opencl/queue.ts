import { addressOf, addressOfFunction, cl, type Pointer, sizes } from './api.js';
import type { Context, Resource } from './context.js';
import { hasCode } from './errors.js';
import { EventSlot } from './event.js';
import type { Kernel } from './program.js';
import { onThreadStack } from './thread-stack.js';

const PROFILING = 2;
const MAP_FLAGS = { read: 1, both: 3, overwrite: 4 };
const ORIGIN = sizes([0, 0, 0]);

/** Enqueues something, and waits only for a transfer of a typed array. All that can be worked out beforehand already is. */
export type Command = ((event?: EventSlot) => void) & {
  /** Set where it holds named steps, whose times it can record only in an event. */
  wantsEvent?: boolean;
};

export type HostSide = Pointer | ArrayBufferView;

/** koffi lets C use a typed array only until the call returns, so only a transfer of native memory can go on after it. */
function blocking(side: HostSide): number {
  return Number(typeof side !== 'bigint');
}

/** The last arguments of a command: an empty wait list, and the place for its event. */
function tail(event?: EventSlot): [0, null, EventSlot['cell'] | null] {
  return [0, null, event?.cell ?? null];
}

/** A part of an image, in pixels; three numbers each. */
export interface Box {
  origin: number[];
  size: number[];
}

export interface Mapping {
  pointer: Pointer;
  /** Of an image, in bytes. */
  rowPitch: number;
  slicePitch: number;
  unmap(): void;
}

export interface WorkSizes {
  global: number[];
  local?: number[];
  offset?: number[];
}

/** An in-order queue and its events. The host side of a transfer must stay untouched until `finish`. */
export class Queue {
  readonly handle: Pointer;
  /** Pinned memory of this thread's own, through which it moves pages. */
  staging: Pointer | undefined;
  readonly #events: EventSlot[] = [];
  #eventsInUse = 0;
  /** Some drivers' faults are worked around. */
  readonly #platform: string | undefined;
  readonly #workUntilFinished: ((queue: Pointer) => void) | undefined;

  /** From the handle of another thread's queue. */
  constructor(handle: Pointer, platform?: string) {
    this.handle = handle;
    this.#platform = platform;
    if (platform === 'Intel(R) OpenCL' && process.platform === 'linux') {
      this.#workUntilFinished = onThreadStack(addressOfFunction('clFinish'));
    }
  }

  /** A device that refuses profiling gets a plain queue, whose events then give no times. */
  static create(context: Context, profiling: boolean): Queue {
    try {
      const handle = cl.clCreateCommandQueue(context.handle, context.device, profiling ? PROFILING : 0);
      return new Queue(handle, context.platformName);
    } catch (error) {
      if (profiling && hasCode(error, 'CL_INVALID_QUEUE_PROPERTIES')) return Queue.create(context, false);
      throw error;
    }
  }

  /** Has the device begin what is enqueued. */
  flush(): void {
    cl.clFlush(this.handle);
    // Rusticl 22 waits in `finish` only if some command has not been flushed.
    if (this.#platform === 'rusticl') cl.clEnqueueMarkerWithWaitList(this.handle, 0, null, null);
  }

  /** Makes what is enqueued from now on wait for all that the other queue holds. The host does not wait. */
  follow(other: Queue): void {
    const marker = new EventSlot();
    cl.clEnqueueMarkerWithWaitList(other.handle, 0, null, marker.cell);
    other.flush();
    cl.clEnqueueBarrierWithWaitList(this.handle, 1, marker.cell, null);
    marker.release();
  }

  finish(): void {
    this.#workUntilFinished?.(this.handle);
    cl.clFinish(this.handle);
  }

  /** A slot for the event of one command. It is valid until `releaseEvents`, and is then used again. */
  newEvent(): EventSlot {
    if (this.#eventsInUse === this.#events.length) this.#events.push(new EventSlot());
    return this.#events[this.#eventsInUse++] as EventSlot;
  }

  releaseEvents(): void {
    while (this.#eventsInUse > 0) this.#events[--this.#eventsInUse]?.release();
  }

  /** Runs a command and waits for it. */
  perform(command: Command): void {
    command();
    this.finish();
  }

  launch(kernel: Kernel, work: WorkSizes): Command {
    const held = [work.offset, work.global, work.local].map(
      (each) => each && (sizes(each).buffer as ArrayBuffer),
    );
    const [offset = 0, global = 0, local = 0] = held.map((each) => each && addressOf(each));
    const [queue, handle, dimensions] = [
      addressOf(this.handle),
      addressOf(kernel.handle),
      work.global.length,
    ];
    const command: Command = (event) =>
      cl.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, 0, 0, event?.address ?? 0);
    // The command has only the addresses of the sizes, which would not keep them from being collected.
    return Object.assign(command, { held });
  }

  read(from: Resource, offset: number, bytes: number, to: HostSide): Command {
    return (event) =>
      cl.clEnqueueReadBuffer(this.handle, from.handle, blocking(to), offset, bytes, to, ...tail(event));
  }

  write(to: Resource, offset: number, bytes: number, from: HostSide): Command {
    return (event) =>
      cl.clEnqueueWriteBuffer(this.handle, to.handle, blocking(from), offset, bytes, from, ...tail(event));
  }

  copy(from: Resource, to: Resource, bytes: number, toOffset = 0, fromOffset = 0): Command {
    return (event) =>
      cl.clEnqueueCopyBuffer(
        this.handle,
        from.handle,
        to.handle,
        fromOffset,
        toOffset,
        bytes,
        ...tail(event),
      );
  }

  fill(to: Resource, pattern: ArrayBufferView, bytes: number, offset = 0): Command {
    const size = pattern.byteLength;
    return (event) => {
      // Apple's driver may leave the buffer unfilled unless the command has an event.
      const own = !event && this.#platform === 'Apple' ? new EventSlot() : undefined;
      cl.clEnqueueFillBuffer(this.handle, to.handle, pattern, size, offset, bytes, ...tail(event ?? own));
      own?.release();
    };
  }

  readImage(from: Resource, box: Box, to: HostSide): Command {
    const [origin, size] = [sizes(box.origin), sizes(box.size)];
    return (event) =>
      cl.clEnqueueReadImage(this.handle, from.handle, blocking(to), origin, size, 0, 0, to, ...tail(event));
  }

  writeImage(to: Resource, box: Box, from: HostSide): Command {
    const [origin, size] = [sizes(box.origin), sizes(box.size)];
    return (event) =>
      cl.clEnqueueWriteImage(
        this.handle,
        to.handle,
        blocking(from),
        origin,
        size,
        0,
        0,
        from,
        ...tail(event),
      );
  }

  /** `color` is four floats or four 32-bit integers. */
  fillImage(to: Resource, extent: number[], color: ArrayBufferView): Command {
    const size = sizes(extent);
    return (event) => cl.clEnqueueFillImage(this.handle, to.handle, color, ORIGIN, size, ...tail(event));
  }

  copyImage(from: Resource, to: Resource, extent: number[]): Command {
    const size = sizes(extent);
    return (event) =>
      cl.clEnqueueCopyImage(this.handle, from.handle, to.handle, ORIGIN, ORIGIN, size, ...tail(event));
  }

  copyImageToBuffer(from: Resource, to: Resource, box: Box, toOffset = 0): Command {
    const [origin, size] = [sizes(box.origin), sizes(box.size)];
    return (event) =>
      cl.clEnqueueCopyImageToBuffer(
        this.handle,
        from.handle,
        to.handle,
        origin,
        size,
        toOffset,
        ...tail(event),
      );
  }

  copyBufferToImage(from: Resource, to: Resource, box: Box, fromOffset = 0): Command {
    const [origin, size] = [sizes(box.origin), sizes(box.size)];
    return (event) =>
      cl.clEnqueueCopyBufferToImage(
        this.handle,
        from.handle,
        to.handle,
        fromOffset,
        origin,
        size,
        ...tail(event),
      );
  }

  /** Waits until the buffer is mapped. */
  map(buffer: Resource, bytes: number, mode: keyof typeof MAP_FLAGS, offset = 0): Mapping {
    const pointer = cl.clEnqueueMapBuffer(
      this.handle,
      buffer.handle,
      1,
      MAP_FLAGS[mode],
      offset,
      bytes,
      0,
      null,
      null,
    );
    return { pointer, rowPitch: 0, slicePitch: 0, unmap: () => this.#unmap(buffer, pointer) };
  }

  mapImage(image: Resource, extent: number[], mode: keyof typeof MAP_FLAGS): Mapping {
    const [row, slice] = [new BigUint64Array(1), new BigUint64Array(1)];
    const pointer = cl.clEnqueueMapImage(
      this.handle,
      image.handle,
      1,
      MAP_FLAGS[mode],
      ORIGIN,
      sizes(extent),
      row,
      slice,
      0,
      null,
      null,
    );
    return {
      pointer,
      rowPitch: Number(row[0]),
      slicePitch: Number(slice[0]),
      unmap: () => this.#unmap(image, pointer),
    };
  }

  #unmap({ handle }: Resource, pointer: Pointer): void {
    cl.clEnqueueUnmapMemObject(this.handle, handle, pointer, 0, null, null);
  }
}
