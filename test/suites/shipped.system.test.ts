import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/bench.js';
import { run } from './support.js';

test.each(readdirSync(join(ROOT, 'suites')).map((file) => parse(file).name))(
  'every case of %s is validated, or says what the device lacks',
  async (name) => {
    const { code, cases } = await run(name);
    const others = cases.filter(
      ({ validated, benchmark, message }) =>
        !validated && benchmark !== 'empty' && !message?.startsWith('needs '),
    );
    expect(others.map(({ benchmark, status, message }) => [benchmark, status, message])).toEqual([]);
    expect(cases.flatMap(({ warnings = [] }) => warnings).filter((each) => each.code === 'compiler')).toEqual(
      [],
    );
    expect(code).toBe(cases.some(({ status }) => status === 'ok') ? 0 : 3);
  },
);

test.each([
  ['compute', ['fp32', 'int24', 'int8'], 'kernels/compute.cl', 'loop < loops;', 'loop < loops / 2;'],
  ['local-memory', ['read'], 'kernels/local-memory.cl', 'loop < loops;', 'loop < loops / 2;'],
  ['latency', ['chase'], 'kernels/latency.cl', 'hop < hops;', 'hop < hops / 2;'],
  ['roofline', ['fp32'], 'kernels/roofline.cl', 'step < FMAS;', 'step < FMAS / 2;'],
  ['atomics', ['global', 'local'], 'kernels/atomics.cl', 'k < REPEATS;', 'k < REPEATS / 2;'],
  ['cache', ['read'], 'kernels/cache.cl', 'k < DEPTH;', 'k < DEPTH / 2;'],
  ['image', ['read'], 'kernels/image.cl', 'row < ROWS;', 'row < ROWS / 2;'],
  ['bandwidth', ['read', 'write', 'dot'], 'kernels/bandwidth.cl', 'k < DEPTH;', 'k < DEPTH / 2;'],
  ['n-body', ['step'], 'kernels/examples/n-body.cl', 'first < settings.n;', 'first < settings.n / 2;'],
  ['bfs', ['search'], 'kernels/examples/bfs.cl', 'k < DEGREE;', 'k < DEGREE / 2;'],
  ['scan', ['inclusive'], 'kernels/examples/scan.cl', 'k < get_group_id(0);', 'k < get_group_id(0) / 2;'],
  ['sort', ['bitonic'], 'kernels/examples/sort.cl', 'stride /= 2', 'stride /= 4'],
  ['fft', ['radix-2'], 'kernels/examples/fft.cl', 'span *= 2', 'span *= 4'],
  ['fft', ['forward'], 'kernels/examples/fft-radix8.cl', 'k < 8 / LAST;', 'k < 4 / LAST;'],
  ['blur', ['box'], 'kernels/examples/blur.cl', 'down <= RADIUS;', 'down <= 0;'],
  [
    'instructions',
    ['int64', '*-division', 'divergence'],
    'kernels/instructions.cl',
    'k < steps;',
    'k < steps / 2;',
  ],
  ['access', ['local', 'constant', 'image'], 'kernels/access.cl', 'hop < hops;', 'hop < hops / 2;'],
  ['inference', ['product'], 'kernels/inference.cl', 'at < pieces;', 'at < pieces / 2;'],
  ['inference', ['rms-norm', 'softmax'], 'kernels/inference.cl', 'k < GROUP; k += 16', 'k < GROUP; k += 32'],
  ['inference', ['attention'], 'kernels/inference.cl', 'span < spans;', 'span < spans / 2;'],
  ['overlap', ['pipeline'], 'suites/overlap.yaml', 'k < rounds;', 'k < rounds / 2;'],
])('%s fails a kernel that does half the work', async (name, benchmarks, ...edit) => {
  const { code, cases } = await run(
    name,
    benchmarks.flatMap((each) => ['--filter', each]),
    edit,
  );
  expect(new Set(cases.map(({ status }) => status))).toEqual(new Set(['invalid']));
  expect(code).toBe(1);
});

test('image-vs-buffer counts bytes, and times each step', async () => {
  const { cases } = await run('image-vs-buffer', ['--filter', 'image']);
  expect(cases[0].work.bytes).toBe(32 * 32 * 16);
  expect(Object.keys(cases[0].steps)).toEqual(['allocate', 'upload', 'kernel', 'download']);
});

test('a download that is really a second upload is invalid', async () => {
  const slip = ['suites/image-vs-buffer.yaml', 'copy: out, to: result', 'copy: result, to: out'];
  const { cases } = await run('image-vs-buffer', ['--filter', 'image'], slip);
  expect(cases).toMatchObject([{ status: 'invalid' }]);
  expect(cases[0]).not.toHaveProperty('time');
});
