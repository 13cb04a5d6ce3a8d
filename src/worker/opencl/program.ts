import type { Parameter } from '../../core/protocol/messages.js';
import { cl, type Pointer, type Query, queryNumber, querySizes, queryText, sizes } from './api.js';
import { placeLog } from './build-log.js';
import type { Context, Resource } from './context.js';
import { OpenCLError } from './errors.js';
import { allocateHost, copyHost } from './host-memory.js';

const PROGRAM_BINARY_SIZES = 0x1165;
const PROGRAM_BINARIES = 0x1166;
const PROGRAM_KERNEL_NAMES = 0x1168;
const PROGRAM_BUILD_LOG = 0x1183;
const KERNEL_MAX_SUB_GROUP_SIZE = 0x2033;
const KERNEL_NUM_ARGS = 0x1191;
const ARG = {
  ADDRESS_QUALIFIER: 0x1196,
  ACCESS_QUALIFIER: 0x1197,
  TYPE_NAME: 0x1198,
  TYPE_QUALIFIER: 0x1199,
  NAME: 0x119a,
};
const GROUP = {
  SIZE: 0x11b0,
  COMPILE_SIZE: 0x11b1,
  LOCAL_MEM_SIZE: 0x11b2,
  SIZE_MULTIPLE: 0x11b3,
  PRIVATE_MEM_SIZE: 0x11b4,
};
const SPACES = new Map<number, Parameter['space']>([
  [0x119b, 'global'],
  [0x119c, 'local'],
  [0x119d, 'constant'],
]);
const ACCESS_READ_ONLY = 0x11a0;
const TYPE_CONST = 1;

export type { Parameter };

/** PoCL renames whatever shares its name with a built-in function, such as `length` or `dot`. */
function asWritten(name: string): string {
  return name.replace(/^_cl_/, '');
}

export class Program {
  /** The driver's name for each kernel, by the name in the source. */
  #kernels: Map<string, string> | undefined;
  readonly #handle: Pointer;
  readonly #context: Context;
  readonly #source: string;

  private constructor(context: Context, handle: Pointer, source = '') {
    this.#context = context;
    this.#handle = handle;
    this.#source = source;
  }

  static fromSource(context: Context, source: string): Program {
    return new Program(context, cl.clCreateProgramWithSource(context.handle, 1, [source], null), source);
  }

  static fromBinary(context: Context, bytes: Uint8Array): Program {
    // The block is longer than the bytes, and zeroed, so a driver that reads PTX as a C string finds its end.
    const block = allocateHost(bytes.length + 1);
    copyHost(block.pointer, bytes, bytes.length);
    const [devices, binaries] = [BigUint64Array.of(context.device), BigUint64Array.of(block.pointer)];
    try {
      return new Program(
        context,
        cl.clCreateProgramWithBinary(context.handle, 1, devices, sizes([bytes.length]), binaries, null),
      );
    } finally {
      block.release();
    }
  }

  static fromSpirv(context: Context, bytes: Uint8Array): Program {
    return new Program(context, cl.clCreateProgramWithIL(context.handle, bytes, bytes.length));
  }

  /** Of a built program, as `fromBinary` takes it. NVIDIA's is PTX text. */
  binary(): Uint8Array {
    const [size = 0] = querySizes((...tail) =>
      cl.clGetProgramInfo(this.#handle, PROGRAM_BINARY_SIZES, ...tail),
    );
    const [bytes, block] = [new Uint8Array(size), allocateHost(size)];
    try {
      cl.clGetProgramInfo(this.#handle, PROGRAM_BINARIES, 8, BigUint64Array.of(block.pointer), null);
      copyHost(bytes, block.pointer, size);
      return bytes;
    } finally {
      block.release();
    }
  }

  build(options: string): void {
    cl.clBuildProgram(this.#handle, 1, BigUint64Array.of(this.#context.device), options, null, null);
  }

  log(): string {
    const log = queryText((...tail) =>
      cl.clGetProgramBuildInfo(this.#handle, this.#context.device, PROGRAM_BUILD_LOG, ...tail),
    );
    return placeLog(log, this.#source);
  }

  #names(): Map<string, string> {
    if (!this.#kernels) {
      const list = queryText((...tail) => cl.clGetProgramInfo(this.#handle, PROGRAM_KERNEL_NAMES, ...tail));
      this.#kernels = new Map(
        list
          .split(';')
          .filter(Boolean)
          .map((name) => [asWritten(name), name]),
      );
    }
    return this.#kernels;
  }

  kernelNames(): string[] {
    return [...this.#names().keys()];
  }

  createKernel(name: string): Kernel {
    return new Kernel(cl.clCreateKernel(this.#handle, this.#names().get(name) ?? name), this.#context.device);
  }

  release(): void {
    cl.clReleaseProgram(this.#handle);
  }
}

export class Kernel {
  readonly handle: Pointer;
  readonly #device: Pointer;

  constructor(handle: Pointer, device: Pointer) {
    this.handle = handle;
    this.#device = device;
  }

  parameterCount(): number {
    return queryNumber((...tail) => cl.clGetKernelInfo(this.handle, KERNEL_NUM_ARGS, ...tail));
  }

  /** Undefined if the driver keeps no argument information, which it shows by an error or by empty names. */
  parameters(): Parameter[] | undefined {
    try {
      const all = Array.from({ length: this.parameterCount() }, (_, index): Parameter => {
        const query =
          (name: number): Query =>
          (...tail) =>
            cl.clGetKernelArgInfo(this.handle, index, name, ...tail);
        return {
          name: asWritten(queryText(query(ARG.NAME))),
          type: queryText(query(ARG.TYPE_NAME)).replace(/^unsigned /, 'u'),
          space: SPACES.get(queryNumber(query(ARG.ADDRESS_QUALIFIER))) ?? 'private',
          readOnly:
            (queryNumber(query(ARG.TYPE_QUALIFIER)) & TYPE_CONST) !== 0 ||
            queryNumber(query(ARG.ACCESS_QUALIFIER)) === ACCESS_READ_ONLY,
        };
      });
      return all.every(({ name, type }) => name && type) ? all : undefined;
    } catch (error) {
      if (error instanceof OpenCLError) return undefined;
      throw error;
    }
  }

  /** Whether a parameter is a pointer. Only those may be set to nothing. */
  takesMemory(index: number): boolean {
    try {
      cl.clSetKernelArg(this.handle, index, BigUint64Array.BYTES_PER_ELEMENT, null);
      return true;
    } catch (error) {
      if (error instanceof OpenCLError) return false;
      throw error;
    }
  }

  #group(name: number): Query {
    return (...tail) => cl.clGetKernelWorkGroupInfo(this.handle, this.#device, name, ...tail);
  }

  /** The three sizes of `reqd_work_group_size`, if the kernel has it. */
  requiredGroup(): number[] | undefined {
    const size = querySizes(this.#group(GROUP.COMPILE_SIZE));
    return size[0] ? size : undefined;
  }

  /** The largest work-group size, as the driver reports it. NVIDIA's driver also runs larger groups. */
  largestGroup(): number {
    return queryNumber(this.#group(GROUP.SIZE));
  }

  /** Bytes of local memory: the kernel's own arrays, and the `local` arguments set so far. */
  localMemory(): number {
    return queryNumber(this.#group(GROUP.LOCAL_MEM_SIZE));
  }

  /** Bytes for each work-item. */
  privateMemory(): number {
    return queryNumber(this.#group(GROUP.PRIVATE_MEM_SIZE));
  }

  /** What the size of a work-group should be a multiple of. */
  groupMultiple(): number {
    return queryNumber(this.#group(GROUP.SIZE_MULTIPLE));
  }

  /** Of all but perhaps the last sub-group in a work-group of this size. */
  subGroupSize(local: number[]): number {
    const [given, size] = [sizes(local), sizes([0])];
    cl.clGetKernelSubGroupInfo(
      this.handle,
      this.#device,
      KERNEL_MAX_SUB_GROUP_SIZE,
      given.byteLength,
      given,
      size.byteLength,
      size,
      null,
    );
    return Number(size[0]);
  }

  setValue(index: number, value: ArrayBufferView): void {
    cl.clSetKernelArg(this.handle, index, value.byteLength, value);
  }

  setResource(index: number, { handle }: Resource): void {
    this.setValue(index, BigUint64Array.of(handle));
  }

  setLocal(index: number, bytes: number): void {
    cl.clSetKernelArg(this.handle, index, bytes, null);
  }

  release(): void {
    cl.clReleaseKernel(this.handle);
  }
}
