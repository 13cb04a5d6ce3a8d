import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { expect, test } from 'vitest';
import { bench, ROOT } from '../support/bench.js';

/** Sizes that are quick to simulate, and mostly still give several work-groups. */
const SMALL: Record<string, string> = {
  access: 'size=4Ki hops=65 shift=1',
  atomics: 'n=512',
  bandwidth: 'size=32Ki width=2 group=256',
  bfs: 'n=512',
  blur: 'picture=../test/check/small.png',
  cache: 'total=16Ki size=16Ki depth=2',
  compute: 'n=512 width=2 loops=2 unroll=3',
  elementwise: 'n=1Ki',
  fft: 'n=1Ki size=128',
  image: 'w=64 h=64',
  'image-vs-buffer': 'side=32',
  inference: 'tokens=2 rows=8 columns=256 width=512 heads=4 shared=1 context=256 span=128 group=128',
  instructions: 'n=256 steps=8',
  latency: 'hops=65',
  'launch-overhead': 'n=1Ki',
  'local-memory': 'n=256 loops=2',
  matmul: 'n=32 block=2 rows=4',
  'matmul-tuning': 'n=32 across=8 down=4 columns=2 rows=4',
  matrix: 'rounds=4',
  'n-body': 'n=64 group=32',
  overlap: 'size=1Ki chunks=4',
  peak: 'n=16Ki size=64Ki side=64 loops=1 unroll=1',
  reduction: 'n=5000',
  roofline: 'n=8Ki',
  scan: 'n=1Ki group=8',
  sort: 'n=64 group=8',
  transfer: 'size=1Ki',
  'vector-add': 'n=16Ki',
};

/** `limits` has no kernel but those of `peak` and `cache`. */
const names = readdirSync(join(ROOT, 'suites'))
  .map((file) => parse(file).name)
  .filter((name) => name !== 'limits');

test.each(names)('the shipped suite %s has no fault that the simulator finds', async (name) => {
  expect(SMALL, 'a new suite needs small sizes in this table').toHaveProperty(name);
  const flags = (SMALL[name] ?? '').split(' ').flatMap((setting) => ['--set', setting]);
  const { code, stdout, stderr } = await bench(['check', name, ...flags]);
  expect(code, stdout + stderr).toBe(name === 'matrix' ? 3 : 0);
  expect(stdout).not.toContain('warning');
  const skips = Array.from(stdout.matchAll(/: skipped\n(.*)/g), ([, why]) => why);
  expect(skips.filter((why) => !why?.trim().startsWith('needs '))).toEqual([]);
});
