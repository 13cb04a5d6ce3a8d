// The C API, bound through koffi. Only OpenCL 1.2 is used, which every driver has.

import { OpenCLError } from './errors.js';
import { koffi } from './ffi.js';
import { PROTOTYPES, TYPEDEFS } from './prototypes.js';

/** A C pointer. */
export type Pointer = bigint;

const LIBRARY =
  (
    { win32: 'OpenCL.dll', darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL' } as Record<
      string,
      string
    >
  )[process.platform] ?? 'libOpenCL.so.1';

type Prototype = (typeof PROTOTYPES)[number];

type NameOf<P> = P extends `${string}${' ' | '*'}cl${infer Name}(${string}` ? `cl${Name}` : never;

/** What TypeScript may pass for one C parameter. */
type Argument<C> = C extends `const char **${string}`
  ? string[]
  : C extends `const char *${string}`
    ? string
    : C extends `${string}*${string}`
      ? Pointer | ArrayBufferView | null
      : C extends `${'size_t' | 'cl_uint' | 'cl_bool' | 'cl_bitfield'} ${string}`
        ? number | bigint
        : Pointer | null;

type Arguments<List> = List extends `${infer First}, ${infer Rest}`
  ? [Argument<First>, ...Arguments<Rest>]
  : [Argument<List>];

type Signature<P> = P extends `${string}(${infer List}, cl_int *errcode_ret)`
  ? (...args: Arguments<List>) => Pointer
  : P extends `${string}(${infer List})`
    ? (...args: Arguments<List>) => void
    : never;

/**
 * The C functions, once `loadOpenCL` has run. Each throws an `OpenCLError` for a status other than
 * success, so callers leave out `errcode_ret`.
 */
export const cl = {} as { [P in Prototype as NameOf<P>]: Signature<P> };

export function loadOpenCL(): void {
  if (Object.keys(cl).length > 0) return;
  const library = koffi.load(LIBRARY);
  for (const [name, type] of Object.entries(TYPEDEFS)) koffi.alias(name, type);
  const functions = cl as Record<string, unknown>;
  const errcode = new Int32Array(1);
  for (const prototype of PROTOTYPES) {
    const native = library.func(prototype);
    const { name } = native.info;
    functions[name] = prototype.endsWith('errcode_ret)')
      ? (...args: unknown[]): Pointer => {
          const pointer: Pointer = native(...args, errcode);
          if (errcode[0]) throw new OpenCLError(name, errcode[0]);
          return pointer;
        }
      : (...args: unknown[]): void => {
          const status: number = native(...args);
          if (status !== 0) throw new OpenCLError(name, status);
        };
  }
}

export function sizes(values: readonly number[]): BigUint64Array {
  return new BigUint64Array(values.map(BigInt));
}

/** A call of a `clGet…Info` function, given the last three parameters, which they all share. */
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
