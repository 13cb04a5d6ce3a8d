// A mutant of a shipped kernel must lose its figure or its validation, unless it leaves every output as it was.
// A few are drawn from a seed. MUTANTS=1000 tries them all, which takes several minutes.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom, shuffled, take } from '../../src/commands/tune/random.js';
import { ROOT, scratch } from '../support/bench.js';
import { kernelIn, mutantsOf } from './mutants.js';
import { run } from './support.js';

/** A suite, one of its benchmarks, a file under `kernels/`, and kernels in that which the benchmark runs. */
const SUBJECTS = `
  atomics global atomics.cl add_global
  atomics local atomics.cl add_local
  bandwidth read bandwidth.cl read
  bandwidth write bandwidth.cl write
  bandwidth copy bandwidth.cl copy
  bandwidth triad bandwidth.cl triad
  bandwidth dot bandwidth.cl dot_parts
  bfs search examples/bfs.cl reach
  blur box examples/blur.cl blur
  cache read cache.cl read_wrapped
  compute fp32 compute.cl chains
  compute int32 compute.cl chains
  elementwise * elementwise.cl blend
  fft radix-2 examples/fft.cl fft
  image read image.cl read_pixels
  image copy image.cl copy_pixels
  image-vs-buffer * image-vs-buffer.cl copy_buffer copy_image
  latency chase latency.cl chase
  launch-overhead * launch-overhead.cl copy
  local-memory read local-memory.cl read_local
  matmul naive matmul.cl naive
  matmul-tuning tiled matmul.cl tiled
  n-body step examples/n-body.cl advance
  peak read streams.cl read
  reduction * reduction.cl reduce
  roofline fp32 roofline.cl iterate
  scan inclusive examples/scan.cl total scan
  sort bitonic examples/sort.cl merge_far merge_near
  vector-add * vector-add.cl add_wrapped add_scalar`;

const all = SUBJECTS.trim()
  .split('\n')
  .flatMap((row) => {
    const [suite, benchmark, name, ...names] = row.trim().split(' ');
    const file = `kernels/${name}`;
    return names
      .map((each) => kernelIn(readFileSync(join(ROOT, file), 'utf8'), each))
      .flatMap((kernel) =>
        mutantsOf(kernel).map((mutant) => ({ suite, benchmark, file, kernel, ...mutant })),
      );
  });
const drawn = take(shuffled(all, seededRandom(1)), Number(process.env.MUTANTS ?? 10));

async function outcome({ suite, benchmark }: (typeof all)[number], edit?: string[]) {
  const folder = scratch();
  const { cases } = await run(suite, ['--filter', benchmark, '--dump', folder, '--timeout', '20s'], edit);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.npy'),
  );
  return { cases, files, read: (path: string) => readFileSync(join(folder, path)) };
}

test.for(drawn)('$slip in $suite $benchmark: $line', async (mutant, { annotate }) => {
  const { cases, files, read } = await outcome(mutant, [mutant.file, mutant.kernel, mutant.text]);
  expect(cases.filter(({ message }) => message?.includes('the build failed'))).toEqual([]);
  if (
    cases.some(
      ({ status, validated, benchmark }) => status !== 'skipped' && !validated && benchmark !== 'empty',
    )
  )
    return;
  const original = await outcome(mutant);
  expect(files.filter((path) => !read(path).equals(original.read(path)))).toEqual([]);
  expect(files).not.toEqual([]);
  await annotate('changes no output');
});
