import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { checkKernel, markOf } from './support.js';

const FAULT = 'error: the result depends on uninitialized memory';

test.each([
  'padding',
  'three_of_four',
  'part_of_vector',
  'copy_of_unset',
  'masked',
  'filled',
  'image',
  'view',
  'pointer_result',
  'calls_a_kernel',
])('%s is right, and raises no alarm', async (name) => {
  expect((await checkKernel('unset', name)).stdout).toMatch(/: passed\n1 passed\n$/);
});

test.each(['sum', 'maximum', 'times_zero', 'flag', 'variable', 'array', 'headed', 'pasted'])(
  '%s reads unset memory, and is told the line',
  async (name) => {
    const { code, errors } = await checkKernel('unset', name);
    expect(errors).toEqual([expect.stringMatching(`^${markOf('unset', name)}\\d+: ${FAULT}`)]);
    expect(code).toBe(1);
  },
);

test("a failure of Oclgrind's trace costs only the line", async () => {
  const { code, errors } = await checkKernel('unset', 'untraceable');
  expect(errors).toEqual([expect.stringContaining(FAULT)]);
  expect(code).toBe(1);
});

test('a branch on unset memory that changes no result is a warning', async () => {
  const { code, stdout } = await checkKernel('unset', 'remembered');
  expect(stdout).toContain(`passed\n${markOf('unset', 'remembered')} warning: a branch`);
  expect(code).toBe(0);
});

function checkWithoutChecks(out: string, files: Record<string, string>) {
  const suite = `benchmarks:
  b:
    source: k.cl
    buffers: { out: { length: 64, ${out} }, count: { type: int, length: 1, fill: 0 } }
    run: { kernel: k, global: 64, local: 4 }`;
  return bench(['check', 's.yaml'], { cwd: scratch({ 's.yaml': suite, ...files }) });
}

const kernel = (type: string, body: string) =>
  `kernel void k(global ${type} *out, global int *count) {
  size_t i = get_global_id(0), l = get_local_id(0);
  local int tile[4];
  ${body};
}`;

test.each([
  ['an output', 'type: int', kernel('int', 'out[i] = ++tile[l]'), 1],
  ['scratch', 'type: int, scratch: true', kernel('int', 'out[i] = ++tile[l]'), 0],
  ['padding', 'type: int3', kernel('int4', 'out[i] = (int4)(1, 2, 3, ++tile[l])'), 0],
  ['no output, whose order varies', 'type: int', kernel('int', 'out[atomic_inc(count)] = i'), 0],
])('without checks, unset memory that reaches %s', async (_, out, source, code) => {
  const ended = await checkWithoutChecks(out, { 'k.cl': source });
  expect(ended.code, ended.stdout).toBe(code);
});

test('a kernel in a header, whose local memory cannot be filled, gets a warning', async () => {
  const files = { 'k.cl': '#include "k.h"', 'k.h': kernel('int', 'out[i] = ++tile[l]') };
  expect((await checkWithoutChecks('type: int', files)).stdout).toContain(
    'warning: reads of uninitialized memory may be missed, since `k` is not defined in',
  );
});
