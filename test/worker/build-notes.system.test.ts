import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';

test("a compiler's warning names its own file, although the driver has cached the same code under another", async () => {
  for (const file of ['one.cl', 'two.cl']) {
    const cwd = scratch({
      [file]: 'kernel void moved(global int *out) { *out = 1 / 0; }\n',
      's.yaml': `
benchmarks:
  k:
    source: ${file}
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: moved, global: 1 }
    iterations: 2
`,
    });
    // A process of its own, since a shared worker would keep the first program.
    const { stdout } = await bench(['run', 's.yaml', '--json', ...DEVICE], { cwd, env: {} });
    expect(JSON.parse(stdout).cases[0].warnings).toContainEqual({
      code: 'compiler',
      message: `${file}:1:47: division by zero is undefined`,
    });
  }
});
