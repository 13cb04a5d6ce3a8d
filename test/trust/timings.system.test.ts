import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { OWN_WORKERS } from '../support/workers.js';

const ENDLESS = `
benchmarks:
  spin:
    code: "kernel void spin(volatile global int *a) { for (;;) a[0] = 7; }"
    buffers: { a: { type: int, length: 1 } }
    run: { kernel: spin, global: 1 }
    timeout: 1s
`;

test('--timings counts the time of a worker that was lost', async () => {
  const cwd = scratch({ 'endless.yaml': ENDLESS });
  const { code, stderr } = await bench(['run', 'endless.yaml', '--timings', ...DEVICE], {
    cwd,
    backend: OWN_WORKERS,
  });
  const seconds = (activity: string) =>
    Number(new RegExp(`^ +${activity} +([\\d.]+) s`, 'm').exec(stderr)?.[1]);
  expect(code).toBe(1);
  // The timeout is a lower bound, whichever phase it ended.
  expect(seconds('builds') + seconds('checks')).toBeGreaterThanOrEqual(0.9);
});
