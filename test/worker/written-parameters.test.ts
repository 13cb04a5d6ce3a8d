import { expect, test } from 'vitest';
import { writtenParameters } from '../../src/worker/programs/written-parameters.js';

const read = (list: string, count = 1, takesMemory = false) =>
  writtenParameters(`kernel void k(${list}) { if (1) {} }`, 'k', count, () => takesMemory);

test.each([
  ['__global const float4* restrict a', 'float4*', 'global', true],
  ['float global *const a', 'float*', 'global', false],
  ['constant struct pair *a', 'struct pair*', 'constant', true],
  ['volatile local unsigned int a[]', 'uint*', 'local', false],
  ['const unsigned long int a', 'ulong', 'private', false],
  ['\n  real /* in, out */ a // last\n', 'real', 'private', false],
  ['image2d_t a', 'image2d_t', 'global', true],
  ['__write_only image3d_t a', 'image3d_t', 'global', false],
  ['sampler_t a', 'sampler_t', 'private', false],
])('`%s` is read as a driver describes it', (text, type, space, readOnly) => {
  expect(read(text)).toEqual([{ name: 'a', type, space, readOnly }]);
});

test.each([
  ['GLOBAL float *a', 1],
  ['FLOATS *a', 1],
  ['global float *RESTRICT a', 1],
  ['BUFFER(a)', 1],
  ['int a MORE', 1],
  ['int a', 2],
  ['\n#if A\nint a,\n#else\nfloat a,\n#endif\nint b', 3],
])('`%s` is not guessed at', (text, count) => {
  expect(read(text, count)).toBeUndefined();
});

test('nor is a type that stands for a pointer, or a kernel with two heads', () => {
  expect(read('floats a', 1, true)).toBeUndefined();
  const twice = '#if A\nkernel void k(int a) {}\n#else\nkernel void k(float a) {}\n#endif';
  expect(writtenParameters(twice, 'k', 1, () => false)).toBeUndefined();
});

test.each(['#define float int\nkernel void k(float a) {}', '#if 0\nkernel void k(float a) {}\n#endif'])(
  'nor is a head that a directive changes: %j',
  (source) => {
    expect(writtenParameters(source, 'k', 1, () => false)).toBeUndefined();
  },
);
