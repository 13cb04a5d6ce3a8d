import { expect, test } from 'vitest';
import { DEVICE, scratch } from '../support/bench.js';
import { tune } from '../tune/support.js';

// By `cost`, the case that does half of the work is the best, and the one that claims too much is next.
const SUITE = `
benchmarks:
  copy:
    code: kernel void copy(global uint *out, global const uint *a) { out[get_global_id(0)] = a[get_global_id(0)]; }
    parameters: { way: [1, 2, 3, 4] }
    let: { n: 256, done: "if(way == 1, n / 2, n)" }
    buffers:
      a: { type: uint, length: n, fill: random, access: read }
      out: { type: uint, length: n }
    run: { kernel: copy, global: done, local: 1 }
    items: n
    ops: if(way == 2, 1e15, 1)
    iterations: 2
    metrics: { cost: { value: way, better: lower } }
    validate: { check: "out[i] == a[i]", for: { i: done } }
`;

async function winners(...flags: string[]) {
  const cwd = scratch({ 's.yaml': SUITE });
  const { searches, stdout } = await tune(['--metric', 'cost', ...DEVICE, ...flags], { cwd });
  return { ways: searches()[0].winners.map(({ way }) => way), stdout };
}

test('neither an unproven case nor an impossible rate wins a search while a sound case can', async () => {
  expect((await winners()).ways).toEqual([3]);
});

test('where no sound case can win, the winner is said to be unvalidated', async () => {
  expect(await winners('--set', 'way=1,2')).toEqual({
    ways: [1],
    stdout: expect.stringContaining('the winner is unvalidated'),
  });
});
