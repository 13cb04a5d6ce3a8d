import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';

const KERNELS = `kernel void race(global int *a) {
  a[0] = get_global_id(0);
}
kernel void beyond(global const int *a, global int *b) {
  size_t i = get_global_id(0);
  b[i] = a[i + 1];
}
kernel void unfenced(global int *b) {
  local int shared[4];
  shared[get_local_id(0)] = get_global_id(0);
  b[get_global_id(0)] = shared[3 - get_local_id(0)];
}
kernel void diverge(global int *b) {
  if (get_local_id(0) < 2) barrier(CLK_LOCAL_MEM_FENCE);
  b[get_global_id(0)] = 1;
}
kernel void sound(global const int *a, global int *b) {
  b[get_global_id(0)] = a[get_global_id(0)];
}
kernel void endless(volatile global int *a) {
  while (a[0] == 0);
}
`;

function check(benchmarks: string, flags: string[] = [], env = {}) {
  const suite = `defaults:
  source: k.cl
  parameters: { n: [4Mi, 8, 64] }
  buffers: { a: { type: int, length: n, fill: i }, b: { type: int, length: n } }
benchmarks:${benchmarks}`;
  return bench(['check', 's.yaml', ...flags], { cwd: scratch({ 's.yaml': suite, 'k.cl': KERNELS }), env });
}

const launch = (kernel: string, more = '') =>
  `\n  ${kernel}: { run: { kernel: ${kernel}, global: n, local: 4 }, ${more} }`;

test("each planted fault is reported once, at the user's file and line", async () => {
  const inline = `
  inline:
    code: |
      kernel void k(global int *a) {
        a[-1] = 2;
      }
    run: { kernel: k, global: 1 }`;
  const planted = ['race', 'beyond', 'unfenced', 'diverge'].map((kernel) => launch(kernel)).join('');
  const { code, stdout } = await check(inline + planted + launch('sound', "validate: ['b[i] == 7']"));
  expect(
    stdout.match(/^\S+: error: .*?(?=, in `)/gm)?.map((line) => line.replace(/:\d+: error/, '')),
  ).toEqual([
    's.yaml:9: out-of-bounds write of 4 bytes in global memory',
    'k.cl:2: data race between work-groups',
    'k.cl:6: out-of-bounds read of 4 bytes in global memory',
    'k.cl:10: data race in local memory, with k.cl:11',
    'k.cl:14: barrier divergence',
  ]);
  expect(stdout).toContain('first by work-item (7,0,0)\n    6 |   b[i] = a[i + 1];');
  expect(stdout).toMatch(/s\/sound n=8: failed\n.*b\[i\] == 7/);
  expect(code).toBe(1);
});

test('a sound kernel and a declared race pass, at the smallest size', async () => {
  const { code, stdout } = await check(
    launch('sound', "validate: ['b == a']") + launch('race', 'expect: [race]'),
  );
  expect(stdout).toBe('s/sound n=8: passed\ns/race n=8: passed\n2 passed\n');
  expect(code).toBe(0);
});

test('a kernel whose optimized form the simulator cannot run is checked all the same', async () => {
  const { stdout } = await check(`
  rotate:
    code: 'kernel void k(global uint *a) { uint x = a[8]; a[0] = x << 5 | x >> 27; }'
    run: { kernel: k, global: 1 }`);
  expect(stdout).toContain('out-of-bounds read');
});

test('a work-group of over 1,024 items is simulated', async () => {
  const { stdout } = await check('\n  wide: { run: { kernel: beyond, global: n, local: n } }', [
    '--set',
    'n=4096',
  ]);
  expect(stdout).toContain('first by work-item (4095,0,0)');
});

test("a suite that takes its sizes from the device gets a usual GPU's", async () => {
  const { stdout } = await check(
    '\n  widest: { run: { kernel: beyond, global: device.maxWorkGroupSize, local: device.maxWorkGroupSize } }',
    ['--set', 'n=1024'],
  );
  expect(stdout).toContain('first by work-item (1023,0,0)');
});

test.each([
  ['CL3.0', 'sqrt((double)a[0])', 'passed'],
  ['CL3.0', 'work_group_reduce_add(1)', 'unchecked'],
  ['CL3.0', 'undeclared', 'failed'],
  ['CLC++', '1', 'unchecked'],
])('under -cl-std=%s, a kernel that stores %s is %s', async (standard, value, status) => {
  const { stdout } = await check(`
  newer:
    code: 'kernel void k(global int *a) { a[0] = ${value}; }'
    options: -cl-std=${standard}
    run: { kernel: k, global: 1 }`);
  expect(stdout).toContain(`s/newer n=8: ${status}\n`);
});

test('a file beside the working folder keeps its path', async () => {
  const suite =
    'benchmarks: { b: { source: k.cl, buffers: { a: { type: int, length: 1 } }, run: { kernel: race, global: 2 } } }';
  const folder = scratch({ 's.yaml': suite, 'k.cl': KERNELS });
  const { stdout } = await bench(['check', join(folder, 's.yaml')]);
  expect(stdout).toContain(`${join(folder, 'k.cl')}:2:`);
  expect(stdout).toContain('a[0] = get_global_id(0);');
});

test('a declared race excuses nothing else', async () => {
  expect((await check(launch('beyond', 'expect: [race]'))).code).toBe(1);
});

test.each([
  ['sound', ['--set', 'n=4Mi'], 'it has 4194304 work-items'],
  ['endless', ['--timeout', '1s'], 'longer than 1 s'],
])('%s %j is too large to simulate, which is no pass', async (kernel, flags, why) => {
  const { code, stdout } = await check(launch(kernel), flags);
  expect(stdout).toMatch(
    new RegExp(`unchecked\ntoo large to simulate: .*${why}.*\n.*--set, which can change n`),
  );
  expect(code).toBe(2);
});

test('without Oclgrind it says how to get it', async () => {
  const { code, stderr } = await check(launch('sound'), [], {
    PATH: scratch(),
    OCL_ICD_VENDORS: scratch(),
    OCL_ICD_FILENAMES: '',
  });
  expect(stderr).toContain('apt-get install oclgrind');
  expect(code).toBe(3);
});
