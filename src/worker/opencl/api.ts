// The C API, bound through koffi. Only SPIR-V and sub-groups need more than OpenCL 1.2, which every driver has.

import { libraryNames } from '../../core/protocol/system.js';
import { OpenCLError } from './errors.js';
import { koffi } from './ffi.js';
import { PROTOTYPES, TYPEDEFS } from './prototypes.js';

/** A C pointer. */
export type Pointer = bigint;

type Prototype = (typeof PROTOTYPES)[number];

type NameOf<P> = P extends `${string}${' ' | '*'}cl${infer Name}(${string}` ? `cl${Name}` : never;

/** What TypeScript may pass for one C parameter. */
type Argument<C> = C extends `const char **${string}`
  ? string[]
  : C extends `const char *${string}`
    ? string
    : C extends `${string}*${string}`
      ? Pointer | ArrayBufferView | null
      : C extends `${'size_t' | 'cl_uint' | 'cl_bool' | 'cl_bitfield' | 'address'} ${string}`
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

const errcode = new Int32Array(1);

function checked(name: string, native: (...args: unknown[]) => unknown, hasErrcode: boolean): unknown {
  if (hasErrcode) {
    return (...args: unknown[]): unknown => {
      const pointer = native(...args, errcode);
      if (errcode[0]) throw new OpenCLError(name, errcode[0]);
      return pointer;
    };
  }
  return (...args: unknown[]): void => {
    const status = native(...args) as number;
    if (status !== 0) throw new OpenCLError(name, status);
  };
}

type Library = ReturnType<typeof koffi.load>;

let chosen: Library | undefined;

/**
 * The first library that has a platform, or else the first that loads: a phone may have a loader that knows
 * nothing of its driver. Where none loads, it throws the error of the first, which is the usual name.
 */
function chooseLibrary(): Library {
  const [errors, empty] = [[] as unknown[], [] as Library[]];
  for (const name of libraryNames()) {
    try {
      const [library, count] = [koffi.load(name), new Uint32Array(1)];
      const status = library.func('int clGetPlatformIDs(uint32_t, void *, void *)')(0, null, count);
      if (status === 0 && count[0]) return library;
      empty.push(library);
    } catch (error) {
      errors.push(error);
    }
  }
  if (!empty[0]) throw errors[0];
  return empty[0];
}

/** For calls that koffi does not make itself. */
export function addressOfFunction(name: keyof typeof cl): Pointer {
  chosen ??= chooseLibrary();
  return chosen.symbol(name, 'void *');
}

export function loadOpenCL(): void {
  if (Object.keys(cl).length > 0) return;
  chosen ??= chooseLibrary();
  const library = chosen;
  for (const [name, type] of Object.entries(TYPEDEFS)) koffi.alias(name, type);
  for (const prototype of PROTOTYPES) {
    const name = /\bcl[A-Z]\w+/.exec(prototype)?.[0] as string;
    // Each is looked up at its first use, since an old library lacks the later ones.
    const get = (): unknown => {
      const value = checked(name, library.func(prototype), prototype.endsWith('errcode_ret)'));
      Object.defineProperty(cl, name, { value });
      return value;
    };
    Object.defineProperty(cl, name, { get, configurable: true, enumerable: true });
  }
}

/** For a parameter of type `address`. Android tags pointers in their top bits, which a number cannot hold. */
export function addressOf(target: Pointer | ArrayBuffer): number | bigint {
  const pointer = typeof target === 'bigint' ? target : koffi.address(target);
  return pointer <= Number.MAX_SAFE_INTEGER ? Number(pointer) : pointer;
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
