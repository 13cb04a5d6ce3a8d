import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, CLI, DEVICE, scratch, start } from '../support/bench.js';
import { countingSuite, journalLines, resultsIn, until } from '../support/running.js';

const RUN = ['run', 'suite.yaml', '--out', 'out', ...DEVICE];

test('a folder that a run is using takes no second run and no resume', async () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('1', 'true') });
  const { child } = start([...RUN, '--timeout', '1h'], { cwd });
  await until(() => journalLines(join(cwd, 'out')).length === 2);
  const before = journalLines(join(cwd, 'out'));
  for (const args of [
    [...RUN, '--force'],
    ['run', '--resume', 'out'],
  ]) {
    const { code, stderr } = await bench(args, { cwd });
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining(`in use by another run (process ${child.pid} `),
    ]);
  }
  expect(journalLines(join(cwd, 'out'))).toEqual(before);
});

test('a write that fails midway is a clear error, leaves whole files, and can be resumed', async () => {
  const suite = `
benchmarks:
  copy:
    parameters: { n: { from: 1, to: 40 } }
    buffers: { a: { type: int, length: n, fill: i }, b: { type: int, length: n } }
    run: { copy: a, to: b }
    iterations: 1
`;
  const cwd = scratch({ 'suite.yaml': suite });
  const out = join(cwd, 'out');
  // A limit on the size of files stands in for a full disk.
  const cramped = (args: string[]) =>
    spawnSync('sh', ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, CLI, ...args], {
      cwd,
      encoding: 'utf8',
    });
  const failed = {
    status: 2,
    stderr: expect.stringMatching(/cannot write to out: .*largest size.*\n.*--resume\n$/),
  };
  expect(cramped(RUN)).toMatchObject(failed);
  expect(readdirSync(out)).toEqual(['journal.jsonl']);

  expect((await bench(['run', '--resume', 'out'], { cwd })).code).toBe(0);
  const [results, files] = [resultsIn(out), readdirSync(out)];
  expect(results.cases).toHaveLength(40);
  expect(cramped(['run', '--resume', 'out'])).toMatchObject(failed);
  expect([resultsIn(out), readdirSync(out)]).toEqual([results, files]);
});
