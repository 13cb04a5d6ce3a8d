// Tells a kernel that this device cannot have from one that is wrong. Drivers say which only in their own words.

import type { Failure } from '../../core/protocol/messages.js';
import { listNames } from '../../core/protocol/wording.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { OpenCLError } from '../opencl/errors.js';

/** Clang's words for the type and for its vectors and conversions, and those of Intel's compiler for GPUs. */
const NO_DOUBLES =
  /requires (cl_khr|__opencl_c)_fp64|(unknown type name|undeclared \w+|declaration of function) '(convert_|as_)?double(\d+)?(_rt[enpz])?'|\b(double|fp64)\b[\w -]*\bnot supported/i;

/** NVIDIA's words, and AMD's older and newer ones. Each gives the kernel's name. */
const TOO_MUCH_LOCAL_MEMORY = [
  /function '(\w+)' uses too much shared data/g,
  /local memory limit exceeded \(\d+\) in (?:function )?'?(\w+)/g,
  /local memory \(\d+\) exceeds limit \(\d+\) in (?:function )?'?(\w+)/g,
];

export const EMPTIED = '_opencl_bench_emptied';

/** The kernels for whose local memory a build failed. */
export function oversizedKernels(log: string): string[] {
  const names = TOO_MUCH_LOCAL_MEMORY.flatMap((words) => [...log.matchAll(words)].map(([, name]) => name));
  return [...new Set(names as string[])];
}

export function lackOfLocalMemory(kernels: string[], { localMemory }: DeviceFacts): Failure {
  const needs = kernels.length > 1 ? 'need' : 'needs';
  return {
    status: 'skipped',
    message: `${listNames(kernels)} ${needs} more local memory than the device's ${localMemory} bytes`,
  };
}

/** Only the first error counts: later ones may follow from it, and warnings and quoted lines prove nothing. */
export function lackOfDoubles(log: string, { doubles }: DeviceFacts): Failure | undefined {
  const [, firstError = ''] = /\berror\s*:(.*)/i.exec(log) ?? [];
  return !doubles && NO_DOUBLES.test(firstError)
    ? { status: 'skipped', message: 'the kernel uses doubles, which the device does not support' }
    : undefined;
}

/**
 * Intel's and Apple's drivers for GPUs build a kernel that has too much local memory, and then refuse to create
 * it, with no more than a code. Apple's code has other causes too.
 */
export function refusalToCreate(
  name: string,
  { code }: OpenCLError,
  source: string,
  device: DeviceFacts,
): Failure {
  const message = `the driver cannot create \`${name}\` (${code})`;
  return ['CL_OUT_OF_RESOURCES', 'CL_INVALID_KERNEL'].includes(code) && /\b(__)?local\s/.test(source)
    ? {
        status: 'skipped',
        message: `${message}, as when a kernel needs more local memory than the device's ${device.localMemory} bytes`,
      }
    : { status: 'error', message };
}

/**
 * The source with these kernels made to return at once, so that the compiler drops their arrays. They are renamed
 * too, so that a kernel which calls one cannot build. Nothing where that would leave no other, or cannot be done.
 */
export function withKernelsEmptied(source: string, names: string[]): string | undefined {
  const all = source.match(/kernel\s+(void|__attribute__)\b/g) ?? [];
  if (all.length <= names.length || names.some(isEmptied)) return undefined;
  const definitions = new RegExp(`\\b(void\\s+(?:${names.join('|')}))(\\s*\\([^{;]*\\{)`, 'g');
  const emptied = source.replace(definitions, `$1${EMPTIED}$2 return;`);
  return emptied === source ? undefined : emptied;
}

export function isEmptied(name: string): boolean {
  return name.endsWith(EMPTIED);
}
