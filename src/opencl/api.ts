// The C API, bound through koffi. Only OpenCL 1.2 is used, which every driver has.

import { OpenCLError } from './errors.js';
import { koffi } from './ffi.js';

/** A C pointer. */
export type Pointer = bigint;
type Word = Pointer | ArrayBufferView | number | string | string[] | null;

const LIBRARY =
  (
    { win32: 'OpenCL.dll', darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL' } as Record<
      string,
      string
    >
  )[process.platform] ?? 'libOpenCL.so.1';

const TYPES: Record<string, string> = {
  p: 'void *',
  u: 'uint32_t',
  q: 'uint64_t',
  z: 'size_t',
  s: 'const char *',
  S: 'const char **',
};

/** Functions that return a status. Parameters: p pointer, u 32 bits, q 64 bits, z size, s string, S strings. */
const CALLS = {
  clGetPlatformIDs: 'upp',
  clGetPlatformInfo: 'puzpp',
  clGetDeviceIDs: 'pqupp',
  clGetDeviceInfo: 'puzpp',
  clGetSupportedImageFormats: 'pquupp',
  clBuildProgram: 'pupspp',
  clGetProgramInfo: 'puzpp',
  clGetProgramBuildInfo: 'ppuzpp',
  clGetKernelInfo: 'puzpp',
  clGetKernelArgInfo: 'puuzpp',
  clGetKernelWorkGroupInfo: 'ppuzpp',
  clGetEventProfilingInfo: 'puzpp',
  clSetKernelArg: 'puzp',
  clEnqueueNDRangeKernel: 'ppupppupp',
  clEnqueueReadBuffer: 'ppuzzpupp',
  clEnqueueWriteBuffer: 'ppuzzpupp',
  clEnqueueCopyBuffer: 'pppzzzupp',
  clEnqueueFillBuffer: 'pppzzzupp',
  clEnqueueReadImage: 'ppuppzzpupp',
  clEnqueueWriteImage: 'ppuppzzpupp',
  clEnqueueCopyImage: 'ppppppupp',
  clEnqueueFillImage: 'pppppupp',
  clEnqueueCopyImageToBuffer: 'pppppzupp',
  clEnqueueCopyBufferToImage: 'pppzppupp',
  clEnqueueUnmapMemObject: 'pppupp',
  clFinish: 'p',
  clReleaseEvent: 'p',
  clReleaseKernel: 'p',
  clReleaseMemObject: 'p',
  clReleaseProgram: 'p',
  clReleaseSampler: 'p',
} as const;

/** Functions that return a pointer, and their status through one more parameter. */
const CONSTRUCTORS = {
  clCreateContext: 'puppp',
  clCreateCommandQueue: 'ppq',
  clCreateBuffer: 'pqzp',
  clCreateImage: 'pqppp',
  clCreateSampler: 'puuu',
  clCreateProgramWithSource: 'puSp',
  clCreateKernel: 'ps',
  clEnqueueMapBuffer: 'ppuqzzupp',
  clEnqueueMapImage: 'ppuqppppupp',
} as const;

type Arguments<S extends string> = S extends `${string}${infer Rest}` ? [Word, ...Arguments<Rest>] : [];

/** Each function throws an `OpenCLError` for a status other than success. */
type Api = { [K in keyof typeof CALLS]: (...args: Arguments<(typeof CALLS)[K]>) => void } & {
  [K in keyof typeof CONSTRUCTORS]: (...args: Arguments<(typeof CONSTRUCTORS)[K]>) => Pointer;
};

/** Filled by `loadOpenCL`. */
export const cl = {} as Api;

export function loadOpenCL(): void {
  if (Object.keys(cl).length > 0) return;
  const library = koffi.load(LIBRARY);
  const bind = (name: string, result: string, letters: string): ReturnType<typeof library.func> =>
    library.func(
      name,
      result,
      [...letters].map((letter) => TYPES[letter] as string),
    );
  const functions = cl as unknown as Record<string, (...args: Word[]) => unknown>;
  for (const [name, letters] of Object.entries(CALLS)) {
    const native = bind(name, 'int32_t', letters);
    functions[name] = (...args) => {
      const status: number = native(...args);
      if (status !== 0) throw new OpenCLError(name, status);
    };
  }
  const status = new Int32Array(1);
  for (const [name, letters] of Object.entries(CONSTRUCTORS)) {
    const native = bind(name, 'void *', `${letters}p`);
    functions[name] = (...args) => {
      const pointer: Pointer = native(...args, status);
      if (status[0]) throw new OpenCLError(name, status[0]);
      return pointer;
    };
  }
}

export function sizes(values: readonly number[]): BigUint64Array {
  return new BigUint64Array(values.map(BigInt));
}

/** The tail that every `clGet…Info` function shares. */
export type Query = (size: number, value: ArrayBufferView | null, written: BigUint64Array | null) => void;

function queryBytes(query: Query): ArrayBuffer {
  const size = new BigUint64Array(1);
  query(0, null, size);
  const bytes = new Uint8Array(Number(size[0]));
  if (bytes.length > 0) query(bytes.length, bytes, null);
  return bytes.buffer;
}

export function queryText(query: Query): string {
  return new TextDecoder().decode(queryBytes(query)).replaceAll('\0', '').trim();
}

/** For an answer of 32 or 64 bits. */
export function queryNumber(query: Query): number {
  const bytes = queryBytes(query);
  return Number(bytes.byteLength === 4 ? new Uint32Array(bytes)[0] : new BigUint64Array(bytes)[0]);
}

export function querySizes(query: Query): number[] {
  return Array.from(new BigUint64Array(queryBytes(query)), Number);
}
