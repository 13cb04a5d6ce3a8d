// What every real runtime must do, beside the language tests.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, ROOT, runSuite } from '../support/bench.js';
import { TWO_SAMPLES } from '../support/workers.js';
import { LOCAL_SUITE, localKernels } from './kernels.js';

const ONE_ROUND = ['--rounds', '1'];

test('a small `peak` is validated or says what the device lacks, and no figure is beyond the device', async () => {
  const small = ['n=16Ki', 'size=64Ki', 'side=64'].flatMap((setting) => ['--set', setting]);
  const { stdout, stderr, code } = await bench(['run', 'peak', '--json', ...ONE_ROUND, ...small], {
    backend: TWO_SAMPLES,
  });
  expect(stdout, stderr).not.toBe('');
  const { cases } = JSON.parse(stdout);
  const others = cases.filter(({ validated, status }) => !validated && status !== 'skipped');
  expect(others.map(({ benchmark, message }) => [benchmark, message])).toEqual([]);
  for (const { message = 'needs ' } of cases) expect(message).toMatch(/needs |doubles/);
  expect(cases.flatMap(({ warnings = [] }) => warnings).filter(({ code }) => code === 'impossible')).toEqual(
    [],
  );
  expect([code, cases.find(({ benchmark }) => benchmark === 'fp32').validated]).toEqual([0, true]);
});

test("`peak`'s fp32 is validated at its own size, within its own timeout", async () => {
  const { stdout, stderr } = await bench(['run', 'peak', '--filter', 'fp32', '--json', ...ONE_ROUND]);
  expect(stdout, stderr).not.toBe('');
  expect(JSON.parse(stdout).cases).toMatchObject([{ status: 'ok', validated: true }]);
});

// Rusticl's private memory has no address that tells threads apart.
test.skipIf(process.env.RUSTICL_ENABLE)('a thread for each compute unit takes work-groups', async () => {
  const { cases } = await runSuite(
    `
benchmarks:
  stacks:
    code: |
      kernel void stacks(global ulong *stack) {
        volatile uint spun = 0;
        while (spun < 1 << 20) spun = spun + 1;
        stack[get_global_id(0)] = (ulong)&spun >> 21;
      }
    let: { n: 64 * device.computeUnits }
    buffers: { stack: { type: ulong, length: n } }
    setup: &launch { kernel: stacks, global: n, local: 1 }
    run: *launch
    iterations: 2
    validate: sum(j, n, if(sum(k, j, if(stack[k] == stack[j], 1, 0)) == 0, 1, 0)) >= device.computeUnits`,
    { args: ONE_ROUND },
  );
  expect(cases).toMatchObject([{ status: 'ok' }]);
});

test('too much local memory skips only the kernels that need it', async () => {
  const { cases } = await runSuite(LOCAL_SUITE, {
    files: { 'local.cl': localKernels('(1 << 23)') },
    args: ONE_ROUND,
  });
  const skipped = { status: 'skipped', message: expect.stringContaining('local memory') };
  expect(cases).toMatchObject([skipped, { validated: true }, skipped]);
});

test('a kernel with doubles runs or is skipped, and a mistake beside the word is an error', async () => {
  const suite = `
defaults:
  buffers: { a: { type: float, length: 1, fill: 3, reset: true } }
  run: { kernel: halve, global: 1 }
  iterations: 2
  validate: a == [1.5]
benchmarks:
  scalar: { code: "kernel void halve(global float *a) { double x = *a; *a = x / 2; }" }
  vector: { code: "kernel void halve(global float *a) { double2 x = *a; *a = x.y / 2; }" }
  typo: { code: "kernel void halve(global float *a) { *a = b / 2; /* no double here */ }" }`;
  const { cases, results } = await runSuite(suite, { args: ONE_ROUND });
  const expected = results.devices[0].doubles
    ? { validated: true }
    : { status: 'skipped', message: expect.stringContaining('doubles') };
  expect(cases).toMatchObject([expected, expected, { status: 'error' }]);
});

test('a wait lasts until the commands have ended, also when all were flushed', () => {
  const script = `
    import { cl, loadOpenCL, queryNumber } from './api.js';
    import { Context } from './context.js';
    import { listDevices, listPlatforms } from './platform.js';
    import { Queue } from './queue.js';
    loadOpenCL();
    const [platform] = listPlatforms();
    const context = new Context(platform, listDevices(platform)[0]);
    const [queue, bytes, EXECUTION_STATUS] = [Queue.create(context, false), 2 ** 26, 0x11d3];
    const event = queue.newEvent();
    queue.copy(context.createBuffer(bytes), context.createBuffer(bytes), bytes)(event);
    queue.flush();
    queue.finish();
    console.log(queryNumber((...tail) => cl.clGetEventInfo(event.cell[0], EXECUTION_STATUS, ...tail)) ? 'running' : 'ended');`;
  const options = { cwd: join(ROOT, 'dist/worker/opencl'), encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], options)).toBe('ended\n');
});

/** `kernel void twice(global int *a) { a[get_global_id(0)] = 2 * get_global_id(0); }` */
const SPIRV = `
          OpCapability Addresses
          OpCapability Kernel
          OpCapability Int64
          OpMemoryModel Physical64 OpenCL
          OpEntryPoint Kernel %twice "twice" %ids
          OpDecorate %ids BuiltIn GlobalInvocationId
          OpDecorate %ids Constant
  %void = OpTypeVoid
   %int = OpTypeInt 32 0
  %size = OpTypeInt 64 0
 %size3 = OpTypeVector %size 3
 %input = OpTypePointer Input %size3
%global = OpTypePointer CrossWorkgroup %int
  %type = OpTypeFunction %void %global
   %ids = OpVariable %input Input
 %twice = OpFunction %void None %type
     %a = OpFunctionParameter %global
 %entry = OpLabel
   %all = OpLoad %size3 %ids
    %id = OpCompositeExtract %size %all 0
     %i = OpUConvert %int %id
   %sum = OpIAdd %int %i %i
 %place = OpInBoundsPtrAccessChain %global %a %id
          OpStore %place %sum Aligned 4
          OpReturn
          OpFunctionEnd
`;

test('a SPIR-V program runs where the runtime takes it, and is skipped elsewhere', async () => {
  const binary = execFileSync('spirv-as', ['--target-env', 'spv1.0', '-o', '-', '-'], { input: SPIRV });
  const suite = `
benchmarks:
  twice:
    binary: twice.spv
    buffers: { a: { type: int, length: 64 } }
    run: { kernel: twice, args: [a], global: 64 }
    iterations: 2
    validate: a[i] == 2 * i`;
  const { cases } = await runSuite(suite, { files: { 'twice.spv': binary }, args: ONE_ROUND });
  expect(cases).toMatchObject([
    process.env.TAKES_SPIRV
      ? { validated: true }
      : { status: 'skipped', message: 'twice.spv is SPIR-V, which the driver does not take' },
  ]);
});

test.runIf(process.env.RUSTICL_ENABLE)('the doctor knows that Rusticl must be enabled', async () => {
  const { stdout, code } = await bench(['doctor'], { env: { RUSTICL_ENABLE: undefined } });
  expect([code, stdout]).toEqual([3, expect.stringMatching(/RUSTICL_ENABLE, which is not set.*llvmpipe/)]);
});
