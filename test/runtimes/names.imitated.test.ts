// Drivers that do not describe a kernel's parameters.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { benchWith, runWith } from './quirks.js';

const SCALE = `
typedef float real;
// kernel void scale(int old)
__kernel void scale(__global const real *restrict in, /* the result */ global float out[], const real by, unsigned n) {
  if (get_global_id(0) < n) out[get_global_id(0)] = by * in[get_global_id(0)];
}`;

const SUITE = `
defaults:
  let: { by: 3, n: 64 }
  buffers: { in: { type: float, length: n, fill: random }, out: { type: float, length: n } }
  iterations: 2
  validate: out[i] == 3 * in[i]
benchmarks:
  named: { source: scale.cl, run: { kernel: scale, global: n } }
  swapped: { source: scale.cl, run: { kernel: scale, args: [in, by, out, n], global: n } }
  hidden: { source: hidden.cl, run: { kernel: scale, global: n } }
  listed:
    source: hidden.cl
    run: { kernel: scale, args: [in, out, { type: float, value: by }, { type: uint, value: n }], global: n }
`;

test.each(['no-names', 'empty-names', 'refused-names'])(
  'with %s, parameters are read from the source, or the message says what to write',
  async (quirk) => {
    const hidden = `#define POINTER global float *\n${SCALE.replace('global float out[]', 'POINTER out')}`;
    const { cases } = await runWith(quirk, SUITE, { 'scale.cl': SCALE, 'hidden.cl': hidden });
    expect(cases).toMatchObject({
      named: { validated: true },
      swapped: { status: 'error', message: expect.stringContaining('`global float* out`') },
      hidden: { status: 'error', message: expect.stringContaining('write `args` as a list') },
      listed: { validated: true },
    });
  },
);

test('`init` drafts the same suite as with a driver that gives names', async () => {
  const draft = async (quirks: string) => {
    const { cwd, code, stderr } = await benchWith(quirks, ['init', 'scale.cl'], { 'scale.cl': SCALE });
    expect(code, stderr).toBe(0);
    return readFileSync(join(cwd, 'scale.yaml'), 'utf8');
  };
  const described = await draft('');
  expect(described).toContain('kernel: scale');
  expect(await draft('no-names')).toBe(described);
});
