import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { TWO_SAMPLES } from '../support/workers.js';

/** Small sizes, and one shape of each benchmark. */
const SMALL = {
  access: 'size=64Ki shift=1',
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
  inference: 'tokens=4 rows=16 context=1Ki group=128',
  instructions: 'n=256 steps=64 ways=4',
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
export async function run(name: string, args: string[] = [], [file, from, to]: string[] = []) {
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
