// A device that has no fused instruction emulates `fma`, so the shipped kernels must not call it there.

import { expect, test } from 'vitest';
import { run } from './support.js';

const FIRST_LINE = '#define PASTE_(a, b)';
/** With this, a kernel that calls `fma` gives a wrong result. */
const WRONG_FMA = '#undef fma\n#define fma(x, a, b) (x)\n#undef FP_FAST_FMAF\n';

async function statuses(name: string, macros: string) {
  const edit = ['kernels/vector.h', FIRST_LINE, WRONG_FMA + macros + FIRST_LINE];
  const { cases } = await run(name, ['--filter', 'fp32'], edit);
  return cases.map(({ status }) => status);
}

test.each(['compute', 'peak', 'roofline'])(
  '%s calls fma only where FP_FAST_FMAF is defined',
  async (name) => {
    expect(await statuses(name, '')).toEqual(['ok']);
    expect(await statuses(name, '#define FP_FAST_FMAF 1\n')).toEqual(['invalid']);
  },
);
