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
    'k.cl:2: data race in global memory',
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
