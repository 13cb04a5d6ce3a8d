import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { TWO_SAMPLES } from '../support/workers.js';

/** Small sizes, and one shape of each benchmark. */
const SMALL = {
  atomics: 'n=4Ki targets=32',
  bandwidth: 'size=1Mi width=4 group=256',
  bfs: 'n=4Ki degree=2',
  blur: 'radius=1',
  cache: 'total=1Mi size=16Ki,256Ki state=warm',
  compute: 'n=256 width=4',
  elementwise: 'n=4Ki group=1',
  fft: 'n=1Ki size=128',
  image: 'w=64 h=64',
  'image-vs-buffer': 'side=32',
  latency: 'size=4Ki,1Mi',
  'launch-overhead': 'batch=1,8 per_item=4',
  limits: 'n=16Ki size=64Ki total=1Mi',
  'local-memory': 'n=512 width=2 group=64',
  matmul: 'n=64 side=8 block=4',
  'matmul-tuning': 'n=64 across=8 down=4 columns=2 rows=4 depth=8 pad=4',
  matrix: 'rounds=4',
  'n-body': 'n=256 group=64',
  overlap: 'size=64Ki chunks=4',
  peak: 'n=16Ki size=64Ki side=64',
  reduction: 'n=100003 group=64 depth=4',
  roofline: 'n=16Ki fmas=64',
  scan: 'n=32Ki group=64',
  sort: 'n=1Ki group=64',
  transfer: 'size=4Ki',
  'vector-add': 'n=64Ki',
};

/** Runs a copy of a shipped suite, with one text in one of its files replaced. */
async function run(name: string, args: string[] = [], [file, from, to]: string[] = []) {
  const cwd = scratch();
  for (const folder of ['suites', 'kernels'])
    cpSync(join(ROOT, folder), join(cwd, folder), { recursive: true });
  if (file) {
    const text = readFileSync(join(cwd, file), 'utf8');
    expect(text).toContain(from);
    writeFileSync(join(cwd, file), text.replaceAll(from, to));
  }
  const sets = SMALL[name].split(' ').flatMap((setting) => ['--set', setting]);
  const { stdout, stderr, code } = await bench(
    ['run', `suites/${name}.yaml`, '--json', '--rounds', '1', ...DEVICE, ...sets, ...args],
    { cwd, backend: TWO_SAMPLES },
  );
  expect(stdout, stderr).not.toBe('');
  return { code, cases: JSON.parse(stdout).cases };
}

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
  ['fft', ['forward'], 'kernels/examples/fft.cl', 'span *= 2', 'span *= 4'],
  ['blur', ['box'], 'kernels/examples/blur.cl', 'down <= RADIUS;', 'down <= 0;'],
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
