import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { caseKey } from '../../src/core/stored/identity.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, DEVICE, runSuite, scratch, start } from '../support/bench.js';
import { countingSuite, journalLines, until } from '../support/running.js';
import { Cluster } from './cluster.js';

const cluster = new Cluster();
beforeAll(() => cluster.start());
afterEach(() => cluster.clear());
afterAll(() => cluster.stop());

const SUITE = `my "suite's" $(file).yaml`;
const OUT = `it's 100%j "out" #1`;
/** The first task gets n = 1, 3 and 5, and the second 2, 4 and 6. */
const SIX = '{ from: 1, to: 6 }';

/** Inherited, the first would make sbatch fail, and the second would take a task's errors out of its log. */
const USERS_DEFAULTS = { SBATCH_CLUSTERS: 'elsewhere', SBATCH_ERROR: '/dev/null' };

function submit(suite: string, ...flags: string[]) {
  const where = { cwd: scratch({ [SUITE]: suite }), env: { ...cluster.env, ...USERS_DEFAULTS } };
  const out = join(where.cwd, OUT);
  const inTasks = (...names: string[]) => {
    const tasks = existsSync(out) && readdirSync(out).find((name) => name.startsWith('slurm-'));
    return join(out, tasks || 'none', ...names);
  };
  return { where, out, inTasks, ...start(['run', SUITE, '--slurm', '--out', OUT, ...flags], where) };
}

/** The second task stalls at its second case, and so is certain to be midway. */
async function stalled() {
  const run = submit(countingSuite(SIX, 'n == 4'), '--shards', '2', '--timeout', '1h', ...DEVICE);
  await until(() => journalLines(run.inTasks('shard-2')).length === 3);
  return run;
}

test('a task that is cancelled midway is named, and --resume gives the cases of a local run', async () => {
  const { where, out, inTasks, done } = await stalled();
  const task = cluster.queue().find((id) => id.endsWith('_2')) as string;
  cluster.call('scancel', task);
  const first = await done;
  expect(first.stderr).toContain('shared file system');
  expect(first.stderr).toContain(`task 2/2 did not finish (job ${task}: CANCELLED)`);
  expect([first.code, readResults(out).run?.complete]).toEqual([1, false]);

  const finishedLog = readFileSync(inTasks('shard-1.log'), 'utf8');
  const keptLines = journalLines(inTasks('shard-2'));
  const second = await bench(['run', '--resume', OUT, '--timeout', '10s', '--json'], where);
  expect(second.stderr).toMatch(/Submitted job \d+: 1 of 2 tasks/);
  expect(readFileSync(inTasks('shard-1.log'), 'utf8')).toBe(finishedLog);
  expect(journalLines(inTasks('shard-2')).slice(0, 3)).toEqual(keptLines);

  const merged = readResults(out);
  const local = await runSuite(countingSuite(SIX));
  expect(JSON.parse(second.stdout)).toEqual(merged);
  expect(merged.cases.map(caseKey)).toEqual(local.cases.map(caseKey));
  expect(merged.cases.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'timeout', 'ok', 'ok']);
  expect([merged.run?.complete, merged.devices]).toMatchObject([true, [{ computeUnits: 1 }]]);
});

test('after kill -9, --resume waits for the tasks that still run; Ctrl-C cancels those and no others', async () => {
  const { where, out, child, done } = await stalled();
  const other = cluster.call('sbatch', '--parsable', '--hold', '--output=/dev/null', '--wrap=true');
  child.kill('SIGKILL');
  await done;
  const again = start(['run', '--resume', OUT], where);
  await until(() => again.output.stderr.includes('tasks ended'));
  again.child.kill('SIGINT');
  const { code, stderr } = await again.done;
  expect(stderr).not.toContain('Submitted');
  expect([code, cluster.queue(), readResults(out).run?.complete]).toEqual([130, [other], false]);
});

test.each([
  ['--partition', 'one,two', ['one', 'two']],
  ['--nodelist', 'n[1-2]', ['n1', 'n2']],
])('%s %s runs the whole suite on each, and gives one report', async (flag, list, names) => {
  const comment = `a "b" 'c' \\ #d`;
  const { out, inTasks, done } = submit(countingSuite('[1, 2]'), flag, list, `--sbatch=--comment=${comment}`);
  expect((await done).code).toBe(0);
  const { devices, cases } = readResults(out);
  expect([devices.map(({ id }) => id.split('@')[1]), cases.length]).toEqual([names, 4]);
  for (const name of names) {
    expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain(`${name}: `);
    expect(readResults(inTasks(`on-${name}`)).cases).toHaveLength(2);
  }
  const jobs = cluster.call('squeue', '-h', '-t', 'all', '-S', 'i', '-o', '%F|%N|%k').split('\n');
  const last = jobs.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10)).slice(-2);
  expect(last.map((line) => line.replace(/^\d+\|/, ''))).toEqual([`n1|${comment}`, `n2|${comment}`]);
});

test('a task that finds no device is named, with the end of its log', async () => {
  const { code, stderr } = await submit(countingSuite('1'), '--device', 'gpu', '--constraint', 'f2').done;
  expect(code).toBe(1);
  expect(stderr).toMatch(/task 1\/1 did not finish .*FAILED.*\n.*no device matches `gpu`/);
});

test("sbatch's refusal is passed on, and leaves no job behind", async () => {
  const { code, stderr } = await submit(countingSuite('1', 'true'), '--partition', 'one,nowhere').done;
  expect([code, stderr]).toEqual([2, expect.stringMatching(/sbatch failed: .*nowhere/)]);
  await until(() => cluster.queue().length === 0);
});
