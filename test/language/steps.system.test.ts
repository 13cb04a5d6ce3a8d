import { expect, test } from 'vitest';
import { testOutcomes } from './outcomes.js';

const casesOf = testOutcomes('steps.yaml');
/** Under Wine the driver is a library of Linux, and what a kernel prints passes Windows's pipes by. */
const printing = test.skipIf(process.env.BENCH_TEST_WINE);

printing('every run finds the starting contents of a buffer with `reset`', async () => {
  const [{ output }] = await casesOf('reset restores a buffer before every run');
  expect(output).toMatch(/^(100 ){4,}$/);
});

printing('a round has the whole warm-up, and each sample a batch of runs', async () => {
  const [{ output }] = await casesOf('without reset a buffer keeps its contents');
  // The checked run, the warm-up, the first round's two batches, and one run for the check of later runs.
  const runs = 1 + 3 + 2 * 5 + 1;
  const found = output
    .trim()
    .split(' ')
    .map((printed) => printed - 100);
  expect(found.slice(0, found.indexOf(0, 1))).toEqual([...Array(runs).keys()]);
});
