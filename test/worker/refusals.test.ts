import { expect, test } from 'vitest';
import { OpenCLError } from '../../src/worker/opencl/errors.js';
import {
  lackOfDoubles,
  oversizedKernels,
  refusalToCreate,
  withKernelsEmptied,
} from '../../src/worker/programs/refusals.js';

const device = { doubles: false, localMemory: 32768 };

test.each([
  "ptxas error   : Entry function 'tile' uses too much shared data (0x10000 bytes, 0xc000 max)",
  'error: local memory limit exceeded (131072) in tile',
  "lld: error: local memory (131072) exceeds limit (65536) in function 'tile'",
  "error: <unknown>:0:0: local memory (131072) exceeds limit (65536) in 'tile'",
])('too much local memory: %s', (log) => {
  expect(oversizedKernels(`${log}\n${log}`)).toEqual(['tile']);
});

test.each([
  [true, "k.cl:1:1: error: use of type 'double' requires cl_khr_fp64 support"],
  [true, "k.cl:1:1: error: use of type 'double' requires cl_khr_fp64 and __opencl_c_fp64 support"],
  [true, "error: k.cl:1:1: unknown type name 'double4'; did you mean 'double'?"],
  [true, "k.cl:1:1: error: use of undeclared identifier 'double2'"],
  [true, "k.cl:1:1: error: implicit declaration of function 'convert_double4' is invalid in OpenCL"],
  [true, 'error: Double type is not supported on this platform.'],
  [false, "k.cl:1:1: error: use of undeclared identifier 'double_buffer'"],
  [false, "double.cl:1:1: error: expected ';'\n  x = 2 * y // double it"],
  [false, "k.cl:1:1: warning: double precision constant requires cl_khr_fp64\nk.cl:2:1: error: expected ';'"],
  [
    false,
    "k.cl:1:1: error: expected ';'\nk.cl:2:1: error: use of type 'double' requires cl_khr_fp64 support",
  ],
])('for lack of doubles is %s: %s', (expected, log) => {
  expect(lackOfDoubles(log, device)?.status).toBe(expected ? 'skipped' : undefined);
  expect(lackOfDoubles(log, { ...device, doubles: true })).toBeUndefined();
});

test('a kernel that cannot be created is an error, unless local memory may be why', () => {
  const statusOf = (code: number, source: string) =>
    refusalToCreate('k', new OpenCLError('clCreateKernel', code), source, device).status;
  const local = '__local float a[N];';
  expect([statusOf(-48, local), statusOf(-48, 'get_local_id(0)'), statusOf(-47, local)]).toEqual([
    'skipped',
    'error',
    'error',
  ]);
});

test('a kernel is emptied on its own lines, and only where that leaves another', () => {
  const large =
    'kernel __attribute__((reqd_work_group_size(8, 1, 1)))\nvoid tile(global int *a)\n{ local int b[N]; }';
  const other = '\nkernel void tiles() {}';
  expect(withKernelsEmptied(large + other, ['tile'])).toBe(
    large.replace('tile', 'tile_opencl_bench_emptied').replace('{', '{ return;') + other,
  );
  expect(withKernelsEmptied(large, ['tile'])).toBeUndefined();
  expect(withKernelsEmptied(large + other, ['made_by_a_macro'])).toBeUndefined();
});
