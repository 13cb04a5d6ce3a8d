// Programs that come built, and programs for another PTX target.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, ROOT, runSuite } from '../support/bench.js';

const SOURCE = 'kernel void twice(global int *a) { a[get_global_id(0)] = 2 * get_global_id(0); }';

/** The binary of SOURCE for PoCL, or for the only runtime. A process of its own keeps the driver out of this one. */
function buildBinary() {
  const script = `
    import { loadOpenCL } from './api.js';
    import { Context } from './context.js';
    import { describeDevice, listDevices, listPlatforms } from './platform.js';
    import { Program } from './program.js';
    loadOpenCL();
    const platform = listPlatforms().find((each) =>
      listDevices(each).some((device) => describeDevice(each, device).platform.startsWith('Portable'))) ?? listPlatforms()[0];
    const program = Program.fromSource(new Context(platform, listDevices(platform)[0]), process.argv[1]);
    program.build('');
    process.stdout.write(program.binary());`;
  return execFileSync(process.execPath, ['--input-type=module', '-e', script, SOURCE], {
    cwd: join(ROOT, 'dist/worker/opencl'),
  });
}

const suiteOf = (benchmarks: string) => `
defaults:
  buffers: { a: { type: int, length: 64 } }
  run: { kernel: twice, args: [a], global: 64 }
  iterations: 2
  validate: a[i] == 2 * i
benchmarks:${benchmarks}`;

test("a driver's binary runs, and a file that the driver cannot use costs only its case", async () => {
  const binary = buildBinary();
  const files = {
    'good.bin': binary,
    'cut.bin': binary.subarray(0, 24),
    'other.ptx': '.version 8.0\n.target sm_90\n.address_size 64\n.entry twice(.param .u64 a) { ret; }\n',
    'twice.spv': Uint8Array.of(3, 2, 0x23, 7, ...Array(16).fill(0)),
  };
  const suite = suiteOf(`
  loaded:
    parameters: { file: [cut.bin, other.ptx, twice.spv, good.bin] }
    binary: $file`);
  const { cases, code } = await runSuite(suite, { files, args: ['--rounds', '1'] });
  expect(cases).toMatchObject([
    { message: expect.stringMatching(/cut\.bin.* damaged/) },
    { message: expect.stringMatching(/other\.ptx.* damaged.* built for another device/) },
    { message: expect.stringContaining('twice.spv') },
    { status: 'ok', validated: true },
  ]);
  expect(code).toBe(1);
});

test("a PTX target skips its case on another vendor's driver, and an empty one is no target", async () => {
  const suite = suiteOf(`
  built:
    code: "${SOURCE}"
    parameters: { arch: [sm_90a, ''] }
    target: $arch`);
  expect((await runSuite(suite)).cases).toMatchObject([
    { status: 'skipped', message: "the PTX target sm_90a needs NVIDIA's driver" },
    { status: 'ok' },
  ]);
});

test('`requires` gives its reason, and --ignore-requires tries the case, also when resumed', async () => {
  const suite = suiteOf(`
  picky:
    code: "${SOURCE}"
    let: { wanted: 99 }
    requires: { check: device.computeCapability >= wanted, reason: needs a card of generation $wanted }`);
  const skipped = await runSuite(suite);
  expect(skipped.cases).toMatchObject([{ status: 'skipped', message: 'needs a card of generation 99' }]);
  const refused = await bench(['run', '--resume', 'out', '--ignore-requires', ...DEVICE], skipped);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('--ignore-requires')]);

  const tried = await runSuite(suite, { args: ['--ignore-requires'] });
  expect(tried.cases).toMatchObject([{ status: 'ok', validated: true }]);
  expect((await bench(['run', '--resume', 'out'], tried)).code).toBe(0);
});

test('bfloat16 values are filled, passed, rounded and checked as the upper halves of floats', async () => {
  const suite = `
x-exact: &exact { abs: 0 }
defaults:
  code: |
    kernel void widen(global const ushort *in, global float *out, global ushort *back, ushort by) {
      int i = get_global_id(0);
      out[i] = as_float((uint)in[i] << 16);
      back[i] = as_uint(as_float((uint)by << 16) * out[i]) >> 16;
    }
  buffers: { out: { type: float, length: n }, back: { type: bfloat16, length: n } }
  parameters: { n: [100, 1Mi] }
  run: { kernel: widen, args: [in, out, back, { type: bfloat16, value: 2 }], global: n }
  iterations: 1
  validate:
    - { check: "out[i] == in[i]", tolerance: *exact }
    - { check: "back[i] == 2 * in[i]", tolerance: *exact }
benchmarks:
  random: { buffers: { in: { type: bfloat16, length: n, fill: random } } }
  formula:
    buffers: { in: { type: bfloat16, length: n, fill: i / 3 }, back: { type: bfloat16, length: n, scratch: true } }
    validate: { check: "out[i] == bfloat16(i / 3)", tolerance: *exact }`;
  const { cases } = await runSuite(suite, { args: ['--rounds', '1'] });
  expect(cases.map(({ validated, message }) => message ?? validated)).toEqual([true, true, true, true]);
});
