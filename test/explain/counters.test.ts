// The parts of `explain --counters` that need no card.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { measure, readSource } from '../../src/worker/profile/counters/nsight.js';
import { portablePtx } from '../../src/worker/profile/counters/portable-ptx.js';
import { scratch, WINDOWS } from '../support/bench.js';

afterEach(() => void vi.unstubAllEnvs());

const HEADS =
  '"Line No","Source","Address","Source","# Samples","L1 Wavefronts Shared","L1 Wavefronts Shared Ideal",' +
  '"L2 Theoretical Sectors Global","L2 Theoretical Sectors Global Ideal","stall_long_sb","stall_mio","stall_mio (Not Issued)"';
const SOURCE = `"File Path","/src/a.cl"
"Function Name","tile"
${HEADS}
"41","tile[k][a] = in[at(k, a)];","-","-","300","64","64","256","32","290","10","9"
"","","0x7f00","LDG.E R0, [R2]","300","0","0","256","32","290","10","9"
"File Path","/src/b.h"
"Function Name","tile"
${HEADS}
"7","return tile[a][k];","-","-","100","2,048","64","0","0","0","100","80"
`;

test("a report's lines have their share of the samples, their main wait and their counts", () => {
  expect(readSource(SOURCE)).toEqual({
    stalls: { 'global memory': 0.725, 'room in the queue to local memory': 0.275 },
    lines: [
      {
        file: '/src/a.cl',
        line: 41,
        samples: 0.75,
        stall: 'global memory',
        sectors: 256,
        leastSectors: 32,
        passes: 64,
        leastPasses: 64,
      },
      {
        file: '/src/b.h',
        line: 7,
        samples: 0.25,
        stall: 'room in the queue to local memory',
        passes: 2048,
        leastPasses: 64,
      },
    ],
  });
});

test("the driver's registers and `local` arguments become part of the PTX", () => {
  const ptx = `.address_size 64
.entry k(.param .u64 .ptr .global .align 4 k_param_0, .param .u64 .ptr .shared .align 16 k_param_1) {
ld.param.u64 \t%rd1, [k_param_0];
ld.param.u64 \t%rd2, [k_param_1];
ld.param.u64 \t%rd3, [kk_param_1];
mov.b32 %r1, %envreg1; mov.b32 %r2, %envreg4; mov.b32 %r3, %envreg7; mov.b32 %r4, %envreg9;
}`;
  const args = [{ kind: 'buffer' }, { kind: 'local', bytes: 96 }];
  expect(portablePtx(ptx, { kernel: 'k', global: [8, 8], offset: [0, 5], args })).toBe(`.address_size 64
.shared .align 128 .b8 bench_local_1[96];
.entry k(.param .u64 .ptr .global .align 4 k_param_0, .param .u64 k_param_1) {
ld.param.u64 \t%rd1, [k_param_0];
mov.u64 %rd2, bench_local_1;
ld.param.u64 \t%rd3, [kk_param_1];
mov.b32 %r1, 0; mov.b32 %r2, 5; mov.b32 %r3, %nctaid.y; mov.b32 %r4, 2;
}`);
});

function withNcu(script?: string) {
  const folder = scratch();
  if (script) writeFileSync(join(folder, 'ncu'), `#!/bin/sh\n${script}\nexit 1`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  return measure(['replay'], '50%.ncu-rep', false);
}

test.skipIf(WINDOWS)('a missing `ncu` and a missing permission each get a plain message', async () => {
  await expect(withNcu()).rejects.toThrow('there is no `ncu` on the PATH');
  await expect(withNcu('echo "==ERROR== ERR_NVGPUCTRPERM - no permission"')).rejects.toThrow('run as root');
});

test.skipIf(WINDOWS)(
  "the card's clocks are left alone, and the report has the name that was asked for",
  async () => {
    await expect(withNcu('echo "==ERROR== $*"')).rejects.toThrow(
      /^--clock-control none .* --export 50%%.ncu-rep replay$/,
    );
  },
);
