// What NVIDIA's driver and NVML add to a run, with stand-ins for both over a real runtime.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { shared } from '../support/running.js';
import { POCL_CACHE_DIR } from './support.js';

const UUID = 'GPU-01234567-89ab-cdef-0123-456789abcdef';
const BUILD_LOG = `<kernel>:3:2: warning: mind this
(): Warning: Function twice is a kernel, so overriding noinline attribute. The function may be inlined when called.
ptxas info    : Compiling entry function 'twice' for 'sm_90'
ptxas info    : Function properties for twice
ptxas         .     24 bytes stack frame, 48 bytes spill stores, 40 bytes spill loads
ptxas info    : Used 255 registers, used 0 barriers`;

const SUITE = `
benchmarks:
  twice:
    code: |
      kernel void twice(global const float *in, global float *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
    buffers: { in: { type: float, length: 64Ki, fill: random, access: read }, out: { type: float, length: 64Ki } }
    run: { kernel: twice, global: 64Ki, local: 128 }
    items: 64Ki
    iterations: 3
    validate: out[i] == 2 * in[i]
`;

const libraries = shared(async () => {
  const folder = scratch();
  const compile = (source: string, library: string, ...flags: string[]) =>
    execFileSync('cc', [
      '-shared',
      '-fPIC',
      ...flags,
      join(ROOT, 'test/explain', source),
      '-o',
      join(folder, library),
    ]);
  for (const name of ['new', 'old']) mkdirSync(join(folder, name));
  compile('pretend-card.c', 'layer.so');
  compile('nvml.c', 'new/libnvidia-ml.so.1');
  compile('nvml.c', 'old/libnvidia-ml.so.1', '-DOLD');
  return folder;
});

/** Gives the function that runs a command on a machine whose caches start empty. */
async function machine(suite = SUITE) {
  const [folder, cwd, compiled, cache] = [
    await libraries(),
    scratch({ 'suite.yaml': suite }),
    scratch(),
    scratch(),
  ];
  const run = async ([command, ...args]: string[], env = {}, nvml = 'new') => {
    const ended = await bench([command, 'suite.yaml', '--json', '--rounds', '1', ...DEVICE, ...args], {
      cwd,
      env: {
        ...{ OPENCL_LAYERS: join(folder, 'layer.so'), LD_LIBRARY_PATH: join(folder, nvml) },
        ...{
          CXX: 'false',
          COMPILED: compiled,
          XDG_CACHE_HOME: cache,
          POCL_CACHE_DIR,
          BUILD_LOG,
          CARD: UUID,
          ...env,
        },
      },
    });
    expect(ended.code, ended.stderr).toBe(0);
    const results = JSON.parse(ended.stdout);
    return { ...ended, results, result: results.cases[0] };
  };
  return { run, cache, compilations: () => readdirSync(compiled).length };
}

const messagesOf = ({ warnings }, wanted: string) =>
  warnings.filter(({ code }) => code === wanted).map(({ message }) => message);

test("registers, spills and warnings outlast the driver's cache, and cost a second build only where they were lost", async () => {
  const { run, cache, compilations } = await machine();
  const expectFacts = ({ result }, builds: number) => {
    expect(result.kernels).toMatchObject([
      { registers: 255, spillStores: 48, spillLoads: 40, privateMemory: 24 },
    ]);
    expect(messagesOf(result, 'spill')).toEqual([
      expect.stringContaining('`twice` spills out of its 255 registers'),
    ]);
    expect(messagesOf(result, 'compiler')).toEqual(['suite.yaml:5:2: mind this']);
    expect(compilations()).toBe(builds);
  };
  // No run waits for NVML, and this one never starts.
  const cold = await run(['run'], { STUCK: '1' });
  expectFacts(cold, 1);
  expect(cold.result.sensors).toBeUndefined();

  // NVML has no card of this UUID or address.
  const warm = await run(['explain'], { CARD: '00000000:3c:00.0' });
  expectFacts(warm, 1);
  expect(warm.result.sensors).toBeUndefined();
  expect(warm.stderr).not.toMatch(/nvml|sensor/i);

  rmSync(join(cache, 'opencl-bench'), { recursive: true });
  const lost = await run(['explain']);
  expectFacts(lost, 2);
  expect(lost.result.sensors).toEqual({
    clockMHz: 1980,
    maxClockMHz: 1980,
    memoryClockMHz: 2619,
    watts: 200,
    sustained: true,
    celsius: 55,
  });
  expect(lost.result.energy).toBeUndefined();
  expect(lost.result.explain.occupancy).toEqual([
    { kernel: 'twice', share: 0.125, groups: 2, limitedBy: 'registers' },
  ]);
});

test('a card is found by its PCI address, an old library gives what it has, and throttling is named', async () => {
  const { run } = await machine();
  const { result, stderr } = await run(
    ['run', '--energy'],
    { CARD: '00000000:3b:00.0', THROTTLES: '0x25' },
    'old',
  );
  expect(result.sensors).toMatchObject({ clockMHz: 1500, watts: 190, throttled: ['power cap', 'heat'] });
  expect(messagesOf(result, 'throttled')).toEqual([
    'the device lowered its clock to 1500 MHz, from 1980 (power cap, heat)',
  ]);
  expect(Object.keys(result.metrics)).toEqual(['items']);
  expect(stderr).toContain('does not tell its energy');
});

test('energy is an objective, and a term of metrics', async () => {
  const { run } = await machine(`${SUITE}    metrics: { millijoules: { value: 1000 * energy } }\n`);
  const { results, result } = await run(['tune', '--metric', 'items/J']);
  const { joules, watts } = result.energy;
  // A busy machine is late to see the counter move.
  expect(Math.abs(watts / 200 - 1)).toBeLessThan(0.2);
  expect(joules).toBeGreaterThan(0);
  expect(joules).toBeLessThan(watts / 10);
  expect(result.metrics).toMatchObject({
    energy: { value: joules, unit: 'J', better: 'lower' },
    'items/J': { value: expect.closeTo(65536 / joules / 1e9), unit: 'Gitems/J', better: 'higher' },
    millijoules: { value: expect.closeTo(1000 * joules) },
  });
  expect(results.searches).toMatchObject([{ objective: 'items/J', winners: [{}] }]);
});
