import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, DEVICE, scratch, start } from '../support/bench.js';
import { repository } from '../support/git.js';
import {
  childrenOf,
  countingSuite,
  isRunning,
  journalLines,
  resultsIn,
  shared,
  until,
} from '../support/running.js';

/** A run, in a process group of its own, whose third kernel is spinning. */
async function spinning(...flags: string[]) {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2, 3, 4]', 'n == 3') });
  const args = [CLI, 'run', 'suite.yaml', '--out', 'out', '--timeout', '1h', ...DEVICE, ...flags];
  const child = spawn(process.execPath, args, { cwd, detached: true, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const out = join(cwd, 'out');
  await until(() => journalLines(out).some((line) => line.includes('[\\"n\\",2]')));
  await sleep(200);
  return {
    out,
    pid: child.pid as number,
    worker: childrenOf(child.pid)[0] as number,
    ended: once(child, 'exit'),
  };
}

test('Ctrl-C to the whole group, even twice, writes what is done and exits 130', async () => {
  const { out, pid, worker, ended } = await spinning();
  process.kill(-pid, 'SIGINT');
  await until(() => !isRunning(worker));
  process.kill(-pid, 'SIGINT');
  expect(await ended).toEqual([130, null]);
  const { run, cases } = resultsIn(out);
  const partial = {
    status: 'ok',
    rounds: [1],
    warnings: expect.arrayContaining([expect.objectContaining({ code: 'incomplete' })]),
  };
  expect([run?.complete, cases]).toMatchObject([false, [partial, partial]]);
  for (const name of ['report.html', 'report.md'])
    expect(readFileSync(join(out, name), 'utf8')).toContain('incomplete');
  expect(readdirSync(out).filter((name) => /lock|tmp/.test(name))).toEqual([]);
});

test("a scheduler's SIGTERM to each process is not taken for a crash", async () => {
  const { out, pid, worker, ended } = await spinning('--rounds', '1');
  process.kill(worker, 'SIGTERM');
  process.kill(pid, 'SIGTERM');
  expect(await ended).toEqual([130, null]);
  expect(resultsIn(out).cases.map(({ status }) => status)).toEqual(['ok', 'ok']);
});

test('no worker outlives kill -9 of the command while a kernel spins', async () => {
  const { pid, worker } = await spinning();
  onTestFinished(() => void (isRunning(worker) && process.kill(worker, 'SIGKILL')));
  expect(isRunning(worker)).toBe(true);
  process.kill(pid, 'SIGKILL');
  await until(() => !isRunning(worker));
});

test('time spent suspended, as by Ctrl-Z, does not count towards a timeout', async () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2]', 'n == 2') });
  const { child } = start(['run', 'suite.yaml', '--out', 'out', '--timeout', '2s', ...DEVICE], { cwd });
  const lines = () => journalLines(join(cwd, 'out'));
  await until(() => lines().some((line) => line.includes('[\\"n\\",1]')));
  await sleep(100);
  child.kill('SIGSTOP');
  await sleep(2100);
  const before = lines().length;
  child.kill('SIGCONT');
  await sleep(300);
  expect(lines()).toHaveLength(before);
});

test('a full standard output is one line and exit 2, and the run is kept', () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('1') });
  const { status, stderr } = spawnSync(
    process.execPath,
    [CLI, 'run', 'suite.yaml', '--out', 'out', ...DEVICE],
    {
      cwd,
      encoding: 'utf8',
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    },
  );
  expect([status, stderr]).toEqual([2, expect.stringMatching(/standard output: the disk is full\n$/)]);
  expect(resultsIn(join(cwd, 'out')).cases).toMatchObject([{ status: 'ok' }]);
});

test('Ctrl-C during planning exits 130 and touches nothing, even with --force', async () => {
  const suite = `${countingSuite('{ from: 1, to: 100000 }')}    let:\n      slow: sum(j, 100000, sin(j * n))\n`;
  const cwd = scratch({ 'suite.yaml': suite, 'out/results.json': 'earlier' });
  const { child, done } = start(['run', 'suite.yaml', '--out', 'out', '--force'], { cwd });
  // More processor time than starting takes, in hundredths of a second.
  await until(() => Number(readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ')[13]) > 150);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 130, stderr: 'Interrupted before anything ran.\n' });
  expect(readdirSync(join(cwd, 'out'))).toEqual(['results.json']);
});

function copying(file: string) {
  return `benchmarks:
  table:
    let: { zero: device.computeUnits * 0 }
    buffers: { a: { type: float, fill: { file: ${file} } }, b: { type: float, length: count(a) } }
    run: { copy: a, to: b }`;
}

/** Whoever reads the large table to the end reports its last row. `late.yaml` names it only once a device is known. */
const tables = shared(async () => {
  const cwd = repository({
    '0.csv': `${'1\n'.repeat(3e7)}n/a`,
    'small.csv': '1\n2\n',
    'large.yaml': copying('0.csv'),
    'late.yaml': copying('$zero.csv'),
    'small.yaml': copying('small.csv'),
    'edited.yaml': copying('0.csv'),
  });
  writeFileSync(join(cwd, 'edited.yaml'), copying('small.csv'));
  return cwd;
});

describe.each([
  ['SIGINT', [130, null], 'Interrupted before anything ran.\n'],
  ['SIGTERM', [null, 'SIGTERM'], ''],
] as const)('%s stops the reading of a table, and leaves nothing behind', (signal, ended, said) => {
  test.each([
    'run large.yaml --out out',
    'run late.yaml --out out',
    'tune late.yaml --out out',
    'compare large.yaml small.yaml --save out',
    'compare small.yaml late.yaml --save out',
    'compare late.yaml small.yaml --save out',
    'compare --against HEAD edited.yaml --save out',
  ])('in bench %s', async (command) => {
    const [cwd, temporary] = [await tables(), scratch()];
    const before = readdirSync(cwd);
    const { child, done } = start([...command.split(' '), ...DEVICE], { cwd, env: { TMPDIR: temporary } });
    await until(() => Number(readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(' ')[13]) > 150);
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual(ended);
    expect((await done).stderr).toBe(said);
    expect([readdirSync(cwd), readdirSync(temporary)]).toEqual([before, []]);
  });
});

test.each([
  ['SIGINT', 'tune s.yaml'],
  ['SIGTERM', 'tune s.yaml'],
  ['SIGINT', 'compare s.yaml s.yaml'],
  ['SIGTERM', 'compare s.yaml s.yaml'],
])('a %s that arrives just before the suites are read is not lost in bench %s', async (signal, command) => {
  // It sends the signal as soon as the command listens for it.
  const sender = `process.on('newListener', function send(name) {
    if (name !== '${signal}' || !process.argv.includes('s.yaml')) return;
    process.off('newListener', send);
    process.kill(process.pid, name);
  });`;
  const cwd = scratch({ 's.yaml': countingSuite('1'), 'send.cjs': sender });
  const { done } = start([...command.split(' '), ...DEVICE], {
    cwd,
    env: { NODE_OPTIONS: '--require ./send.cjs' },
  });
  expect(await done).toMatchObject({ code: 130, stderr: 'Interrupted before anything ran.\n' });
});
