// How the drivers of GPUs refuse builds, kernels and fills.

import { expect, test } from 'vitest';
import { LOCAL_SUITE, localKernels } from './kernels.js';
import { benchWith, runWith } from './quirks.js';

const files = { 'local.cl': localKernels('16384') };

test.each(['amd', 'intel', 'apple'])(
  '%s: too much local memory skips only the kernels that need it',
  async (driver) => {
    const { cases } = await runWith(driver, LOCAL_SUITE, files);
    const skipped = (name: string) => ({
      status: 'skipped',
      message: expect.stringMatching(`\`${name}\`.* more local memory than the device's 32768 bytes`),
    });
    expect(cases).toMatchObject({
      large: skipped('large'),
      small: { validated: true },
      larger: skipped('larger'),
    });
  },
);

test('a kernel that calls one with too much local memory never runs without it', async () => {
  const caller = '\nkernel void small(global int *a) { large(a); }';
  const source = files['local.cl'].replace('void small', 'void other') + caller;
  const { cases } = await runWith('amd', LOCAL_SUITE, { 'local.cl': source });
  expect(cases.small).toMatchObject({ status: 'skipped', message: expect.stringContaining('local memory') });
});

test('bench init leaves out a kernel that cannot be created, and says why', async () => {
  const { stdout, stderr } = await benchWith('intel', ['init', 'local.cl'], files);
  expect(stdout + stderr).toMatch(/large is left out: the driver cannot create `large`/);
  expect(stdout + stderr).not.toMatch(/small is left out/);
});

test('apple: options have single spaces, fills have events, and doubles are as the device says', async () => {
  const suite = `
defaults:
  code: "kernel void add(global int *a) { a[get_global_id(0)] += 1; }"
  buffers: { a: { type: int, length: 1Mi, fill: 6, reset: true } }
  run: { kernel: add, global: 1Mi }
  iterations: 2
  validate: a[i] == 7
benchmarks:
  plain: {}
  spaces: { let: { none: "''" }, options: " -DA=1   $none -DB=2 $none" }
  step:
    timer: host
    run: [{ fill: a, with: 8 }, { kernel: add, global: 1Mi }]
    validate: a[i] == 9
  doubles: { buffers: { a: { type: double, length: 1Mi } } }
  typo: { code: "kernel void add(global int *a) { a[0] = double_buffer; }" }`;
  const { device, cases } = await runWith('apple', suite);
  expect(device).toMatchObject({ platform: 'Apple', doubles: false });
  expect(cases).toMatchObject({
    plain: { validated: true },
    spaces: { validated: true },
    step: { validated: true },
    doubles: { status: 'skipped', message: expect.stringContaining('doubles') },
    typo: { status: 'error', message: expect.stringContaining('double_buffer') },
  });
});
