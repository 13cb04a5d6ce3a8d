import { expect, test } from 'vitest';
import { bench, runSuite, scratch } from '../support/bench.js';
import { testOutcomes } from './outcomes.js';

const casesOf = testOutcomes('functions.yaml');

test('`groups` counts work-groups, and `where` can call a function', async () => {
  const cases = await casesOf(
    'a function serves in sizes, conditions, fills and arguments, and takes buffers',
  );
  expect(cases.map(({ sizes }) => `${sizes.launches[0].global}`)).toEqual(['16', '32', '16', '32']);
});

const suite = (
  keys: string,
  run = 'global: 8',
  check = 'y[i] == 2 * x[i]',
  source = '2 * x[get_global_id(0)]',
) => `
benchmarks:
  b:
    code: "kernel void k(global const float *x, global float *y) { y[get_global_id(0)] = ${source}; }"
    buffers: { x: { type: float, length: 8, fill: normal }, y: { type: float, length: 8 } }
    run: { kernel: k, ${run} }
    iterations: 2
    validate: ${check}
    ${keys}`;

const doubling = (depth: number) =>
  `functions:\n      f(v): v + v\n    let: { n: "${'f('.repeat(depth)}1${')'.repeat(depth)}" }`;

test.each([
  ["`f` is not a function's name with its parameters", suite('functions: { f: 1 }')],
  ['`f` has two parameters named `a`', suite('functions: { "f(a, a)": a }')],
  ['`f` takes 1 argument, but is given 0', suite('functions: { f(a): a }', 'global: f()')],
  [
    'a function may call only those before it',
    suite('functions: { again(a): again(a) }', 'global: again(8)'),
  ],
  ['pass it as an argument', suite('functions: { f(): "x[i]" }', 'global: 8', 'y[i] == f()')],
  ['s.yaml:9:', suite('functions: { unused(a): a + }')],
  ['use each other more than 2000 times', suite(doubling(40))],
  ['`max(k, 0, k)` is over no values', suite('', 'global: "max(k, 0, k)"')],
  ['`widht` is not defined', suite('', 'global: "max(widht, 4, 8)"')],
  ['has no `local`', suite('', 'groups: 2')],
  ['has no `global`', suite('', 'local: 2')],
  ['`global` and `groups` are both given', suite('', 'groups: 2, global: 8, local: 4')],
  ['`local` has 1 dimensions, but `groups` has 2', suite('', 'groups: [2, 1], local: 4')],
  ['a local size is at least 1', suite('', 'groups: 2, local: 0')],
  [
    'a `norm` is that of one `==`',
    suite('', 'global: 8', '{ check: "y[i] < x[i]", tolerance: { norm: 0.1 } }'),
  ],
])('the plan says: %s', async (message, text) => {
  const { code, stderr } = await bench(['plan', 's.yaml'], { cwd: scratch({ 's.yaml': text }) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a norm that lets zeros by proves little', async () => {
  const { cases } = await runSuite(
    suite('', 'global: 8', '{ check: "y[i] == 2 * x[i]", tolerance: { norm: 1 } }'),
  );
  expect(cases[0].validated).toBe(false);
  expect(cases[0].warnings).toContainEqual(expect.objectContaining({ code: 'weak-check' }));
});

test.each([
  ['-7 * x[k]', 1e-4, '-1e9', ['weak-check']],
  ['x[k] / 8', 1e-4, '-1e9', []],
  ['x[k] / 8 + 0.005f * x[4095 - k]', 0.05, '0.1', []],
])(
  'under a norm, %s beside a mask is doubted only if its values are lost',
  async (value, norm, mask, doubts) => {
    const { cases } = await runSuite(`
benchmarks:
  b:
    code: "kernel void k(global const float *x, global float *y) { int k = get_global_id(0); y[k] = k % 4 ? ${value} : ${mask}; }"
    buffers: { x: { type: float, length: 4Ki, fill: normal }, y: { type: float, length: 4Ki } }
    run: { kernel: k, global: 4Ki }
    iterations: 2
    validate: { check: "y[i] == if(i % 4 > 0, x[i] / 8, ${mask})", tolerance: { norm: ${norm} } }`);
    expect(cases[0].warnings.map(({ code }) => code).filter((code) => code === 'weak-check')).toEqual(doubts);
  },
);

test("a check's record changes with the body of a function that it calls", async () => {
  const recorded = async (body: string) =>
    (await runSuite(suite(`functions: { f(v): "${body}" }`, 'global: 8', 'y[i] == f(x[i])'))).cases[0].problem
      .checks;
  expect(await recorded('2 * v')).not.toEqual(await recorded('v + v'));
});

test('work-groups that do not divide the launch run where the language and the driver allow them', async () => {
  const uneven = async (options: string) =>
    (await runSuite(suite(`options: ${options}`, 'global: 8, local: 3'))).cases[0];
  const reason = 'the local size 3 does not divide the global size 8';
  expect(await uneven('-cl-std=CL1.2')).toMatchObject({ status: 'skipped', message: reason });
  expect(await uneven('-cl-std=CL3.0')).toMatchObject(
    process.env.TAKES_UNEVEN_GROUPS
      ? { validated: true }
      : { status: 'skipped', message: `${reason}, which the driver does not allow for \`k\`` },
  );
});

test("a kernel's sub-groups have the size that its result states, within the device's", async () => {
  const { cases, results } = await runSuite(`
benchmarks:
  b:
    code: "kernel void k(global int *size) { size[get_global_id(0)] = get_max_sub_group_size(); if (!get_global_id(0)) printf(\\"%d \\", size[0]); }"
    options: -cl-std=CL3.0
    requires: device.maxSubGroupSize > 0
    buffers: { size: { type: int, length: 64 } }
    run: { kernel: k, groups: 2, local: 32 }
    iterations: 2
    validate: device.minSubGroupSize <= size[i] && size[i] <= device.maxSubGroupSize`);
  const [found] = cases;
  expect(found.status).toBe(
    results.devices[0].extensions.includes('cl_khr_subgroups') ||
      results.devices[0].extensions.includes('cl_intel_subgroups')
      ? 'ok'
      : 'skipped',
  );
  if (found.status === 'ok') expect(found.kernels[0].subGroupSize).toBe(Number.parseInt(found.output, 10));
});
