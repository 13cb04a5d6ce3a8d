import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { SHARED_WORKER } from '../support/workers.js';
import { POCL_CACHE_DIR } from './support.js';

const SUITE = `
defaults:
  code: |
    #warning mind the gap
    kernel void halve(global float *x) { for (int k = 0; k < 200; k++) x[get_global_id(0)] = x[get_global_id(0)] / 2 + 1; }
  buffers:
    x: { type: float, length: 64Ki, fill: random }
  iterations: 3
  warmup: 0
  validate: x[i] == 2
benchmarks:
  counted:
    run: { kernel: halve, global: 64Ki, local: 64 }
    flops: 400 * 64Ki
  steps:
    run:
      - { fill: x, with: 7, name: clear }
      - for: { turn: [1, 2, 3] }
        do: { kernel: halve, global: 64Ki, local: 64 }
  wrong:
    run: { kernel: halve, global: 32Ki, local: 64 }
`;

beforeAll(() => {
  vi.stubEnv('POCL_CACHE_DIR', POCL_CACHE_DIR);
  // The simulator has tests of its own.
  vi.stubEnv('CXX', 'false');
  vi.stubEnv('XDG_CACHE_HOME', scratch());
});
afterAll(() => void vi.unstubAllEnvs());

async function command(name: string, ...args: string[]) {
  const cwd = scratch({ 'suite.yaml': SUITE });
  const flags = ['--json', '--rounds', '1', ...DEVICE, ...args];
  const ended = await bench([name, 'suite.yaml', ...flags], { cwd, backend: SHARED_WORKER });
  expect(ended.stdout, ended.stderr).not.toBe('');
  return { ...ended, cwd, ...JSON.parse(ended.stdout) };
}

test('each case gets its bound, from limits that are probed once and then serve every run', async () => {
  const { cases, devices, code, stderr, cwd } = await command('explain', '--assembly', 'built');
  const [counted, steps, wrong] = cases;
  const { limits } = devices[0];
  expect(stderr).toMatch(/Measuring the limits of .* \(fp32, launch\)/);
  expect(counted.explain).toMatchObject({
    bound: 'arithmetic',
    share: expect.closeTo(counted.metrics.flops.value / limits.arithmetic.fp32, 6),
  });
  expect(counted.kernels).toMatchObject([{ name: 'halve', global: [65536], local: [64], localMemory: 0 }]);
  expect(counted.warnings.filter((each) => each.code === 'compiler')).toEqual([
    { code: 'compiler', message: 'suite.yaml:4:2: mind the gap' },
  ]);
  expect(counted.sensors).toBeUndefined();

  expect(steps.explain.bound).toBe('unknown');
  const { steps: parts, gaps } = steps.timeline;
  expect(parts).toMatchObject([
    { name: 'clear', count: 1 },
    { name: 'halve', count: 3 },
  ]);
  expect(parts[0].share + parts[1].share + gaps.share).toBeCloseTo(1);

  expect([code, wrong.status, wrong.explain]).toEqual([1, 'invalid', undefined]);
  expect(wrong.message).toContain('compiler warning: suite.yaml:4:2: mind the gap');

  const saved = readdirSync(join(cwd, 'built'), { recursive: true }).filter((file) =>
    file.endsWith('halve.bin'),
  );
  expect(saved.map((file) => statSync(join(cwd, 'built', file)).size > 0)).toEqual([true, true]);

  for (const name of ['explain', 'run']) {
    const later = await command(name, '--filter', 'counted');
    expect(later.stderr).not.toMatch(/limits|sensor|nvml/i);
    expect(later.devices[0].limits).toEqual(limits);
  }
});

test('a search for the least energy is refused on a device that does not tell it', async () => {
  const cwd = scratch({ 'suite.yaml': SUITE });
  const { code, stderr } = await bench(
    ['tune', 'suite.yaml', '--filter', 'counted', '--metric', 'flops/J', ...DEVICE],
    { cwd },
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('`flops/J` needs the energy of a run')]);
});
