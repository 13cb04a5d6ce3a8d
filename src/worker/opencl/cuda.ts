// As much of the CUDA driver as launches one kernel. Only the replay for Nsight Compute loads it.

import { koffi } from './ffi.js';

const PROTOTYPES = [
  'cuInit(uint flags)',
  'cuDeviceGetByPCIBusId(void *device, const char *address)',
  'cuDevicePrimaryCtxRetain(void *context, int device)',
  'cuCtxSetCurrent(uint64_t context)',
  'cuModuleLoadData(void *module, const char *ptx)',
  'cuModuleGetFunction(void *kernel, uint64_t module, const char *name)',
  'cuMemAlloc_v2(void *address, size_t bytes)',
  'cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t bytes)',
  'cuMemcpyDtoH_v2(void *to, uint64_t from, size_t bytes)',
  'cuLaunchKernel(uint64_t kernel, uint gx, uint gy, uint gz, uint lx, uint ly, uint lz, uint shared, void *stream, void *parameters, void *extra)',
  'cuCtxSynchronize()',
] as const;

type Name = (typeof PROTOTYPES)[number] extends `${infer Before}(${string}` ? Before : never;

export class Cuda {
  readonly #library = koffi.load(process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1');

  /** Throws unless it succeeds. */
  call(name: Name, ...args: unknown[]): void {
    const prototype = PROTOTYPES.find((each) => each.startsWith(`${name}(`));
    const status = this.#library.func(`int ${prototype}`)(...args);
    if (status !== 0) throw new Error(`${name} failed with CUDA's error ${status}`);
  }

  /** For a function whose first parameter takes its answer. */
  get(name: Name, ...args: unknown[]): bigint {
    const answer = new BigUint64Array(1);
    this.call(name, answer, ...args);
    return answer[0] as bigint;
  }
}

/** The array of pointers that a launch takes. The values must stay alive until then. */
export function pointersTo(values: Uint8Array[]): BigUint64Array {
  return BigUint64Array.from([...values.map((value) => koffi.address(value.buffer)), 0n]);
}
