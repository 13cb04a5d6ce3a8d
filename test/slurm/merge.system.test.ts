import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';

test('real shards, an empty one too, merge into the cases of the plan', async () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2]') });
  for (const index of '123') {
    const args = ['run', 'suite.yaml', '--shard', `${index}/3`, '--out', index, ...DEVICE];
    expect((await bench(args, { cwd })).code).toBe(0);
  }
  const { code, stdout } = await bench(['merge', '3', '2/results.json', '1', '--out', 'all', '--json'], {
    cwd,
  });
  const merged = readResults(join(cwd, 'all'));
  expect([code, JSON.parse(stdout)]).toEqual([0, merged]);
  expect(merged.cases).toMatchObject([1, 2].map((n) => ({ parameters: { n }, status: 'ok' })));
  expect(merged.run?.command).not.toContain('--shard');

  const toFile = ['merge', '1', '2', '3', '--out', 'all.json'];
  expect((await bench(toFile, { cwd })).code).toBe(0);
  expect(readResults(join(cwd, 'all.json'))).toEqual(merged);
  for (const args of [toFile, ['merge', '1', '2', '3', '--out', '1'], ['merge', '1', '2']])
    expect((await bench(args, { cwd })).code).toBe(2);
});
