import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { usableCores } from '../../src/pipeline/devices/threads.js';
import { shareOut } from '../../src/worker/timing/driver-threads.js';
import { CLI, DEVICE, runSuite, scratch, start } from '../support/bench.js';
import { childrenOf, countingSuite, journalLines, until } from '../support/running.js';

const coresOf = (task: string) => /Cpus_allowed_list:\s*(.*)/.exec(readFileSync(`${task}/status`, 'utf8'))[1];

/** The cores of those of a worker's threads that do not have all of its own. */
async function pinnedIn(env = {}) {
  const cwd = scratch({ 's.yaml': countingSuite('[1, 2]', 'n == 2') });
  const { child, done } = start(['run', 's.yaml', '--out', 'out', ...DEVICE], { cwd, env });
  await until(() => journalLines(join(cwd, 'out')).some((line) => line.includes('"visited"')));
  const all = coresOf(`/proc/${child.pid}`);
  const threads = childrenOf(child.pid).flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((task) => coresOf(`/proc/${pid}/task/${task}`)),
  );
  child.kill('SIGINT');
  await done;
  return threads.filter((cores) => cores !== all);
}

test("each of a CPU device's threads has a core of its own, unless the user says otherwise", async () => {
  const pinned = await pinnedIn();
  expect(new Set(pinned).size).toBe(availableParallelism() > 1 ? usableCores() : 0);
  expect(pinned).toHaveLength(new Set(pinned).size);
  expect(await pinnedIn({ POCL_AFFINITY: '0' })).toEqual([]);
});

test('a process that is given one core has a device of one', () => {
  const core = /\d+$/.exec(coresOf('/proc/self'))[0];
  const devices = JSON.parse(
    execFileSync('taskset', ['-c', core, process.execPath, CLI, 'devices', '--json'], { encoding: 'utf8' }),
  );
  expect(devices.find(({ platform }) => platform.startsWith('Portable')).computeUnits).toBe(1);
});

test('a case records the cores that it kept busy', async () => {
  const { cases, results } = await runSuite(countingSuite('1'));
  expect(cases[0].cores).toBeLessThanOrEqual(results.devices[0].computeUnits);
});

test("a container's quota limits the cores, in either form", () => {
  const usable = (files) => usableCores(scratch(files));
  expect([
    usable({ 'cpu.max': '150000 100000\n' }),
    usable({ 'cpu/cpu.cfs_quota_us': '50000\n', 'cpu/cpu.cfs_period_us': '100000\n' }),
    usable({ 'cpu.max': 'max 100000\n' }),
    usable({ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }),
  ]).toEqual([1, 1, availableParallelism(), availableParallelism()]);
});

test('threads share out just the cores that the process was given', () => {
  const cores = [2, 3, 6, 7];
  expect([4, 2, 8].map((threads) => shareOut(cores, threads).join(' '))).toEqual([
    '2 3 6 7',
    '2,3 6,7',
    '2 2 3 3 6 6 7 7',
  ]);
});
