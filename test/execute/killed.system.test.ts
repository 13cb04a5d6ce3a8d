// With real processes and signals. resume.test.ts cuts a run off at many more moments, against a script.

import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bench, DEVICE, scratch, start } from '../support/bench.js';
import { countingSuite, journalLines, resultsIn, until } from '../support/running.js';

const CASES = 60;
const ROUNDS = 5;

test('60 cases, killed at 4 seeded moments and resumed, end with each case exactly once', async () => {
  const suite = countingSuite(`{ from: 1, to: ${CASES} }`).replace('iterations: 2', 'iterations: 10');
  const cwd = scratch({ 'suite.yaml': suite });
  const out = join(cwd, 'out');
  const args = ['run', 'suite.yaml', '--resume', 'out', ...DEVICE];
  // A moment is a length of the journal, so that it falls within the run on a machine of any speed.
  const moments = fc.sample(fc.noBias(fc.nat(0.9 * CASES * ROUNDS)), { seed: 1, numRuns: 3 });
  for (const moment of [0, ...moments.sort((a, b) => a - b)]) {
    const before = journalLines(out).length;
    const { child, done } = start(args, { cwd });
    await until(
      () => moment === 0 || child.exitCode !== null || journalLines(out).length > Math.max(moment, before),
    );
    child.kill('SIGKILL');
    expect((await done).stderr).not.toContain('error');
  }
  const kept = journalLines(out);
  expect(kept.length).toBeGreaterThan(Math.max(...moments));

  expect((await bench(['run', '--resume', 'out'], { cwd })).code).toBe(0);
  expect(resultsIn(out).cases).toMatchObject(
    Array.from({ length: CASES }, (_, at) => ({
      parameters: { n: at + 1 },
      status: 'ok',
      rounds: [2, 2, 2, 2, 2],
    })),
  );
  // Nothing was dropped, and no round was measured twice: a header, a launch floor, and a line for each.
  expect(journalLines(out).slice(0, kept.length)).toEqual(kept);
  expect(journalLines(out)).toHaveLength(2 + CASES * ROUNDS);
});
