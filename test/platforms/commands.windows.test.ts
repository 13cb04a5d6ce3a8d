// Each command that applies to Windows, in a process of its own, in a folder with a space and an accent in its path.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEVICE, scratch, start } from '../support/bench.js';
import { countingSuite, resultsIn, until } from '../support/running.js';

const SUITE = `
benchmarks:
  'twice: "a" <b>?':
    source: kernels/twice.cl
    parameters: { group: [1, 2, 4] }
    buffers: { a: { type: int, length: 64, fill: random, access: read }, b: { type: int, length: 64 } }
    run: { kernel: twice, global: 64, local: group }
    validate: b[i] == int(2 * a[i])
    warmup: 1
    iterations: 3`;

const KERNEL = `#include "twice.h"
kernel void twice(global const int *a, global int *b) { b[get_global_id(0)] = TWICE(a[get_global_id(0)]); }`;

function project(more: Record<string, string> = {}) {
  const files = {
    'suite.yaml': SUITE,
    'kernels/twice.cl': KERNEL,
    'kernels/twice.h': '#define TWICE(x) (2 * (uint)(x))',
    ...more,
  };
  const inside = Object.entries(files).map(([name, text]) => [`my café/${name}`, text]);
  const cwd = join(scratch(Object.fromEntries(inside)), 'my café');
  const begin = (...args: string[]) => start(args, { cwd, env: { XDG_CACHE_HOME: join(cwd, 'cache') } });
  const command = async (...args: string[]) => {
    const { code, stdout, stderr } = await begin(...args).done;
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  return { cwd, begin, command };
}

const RIGHT = Array(3).fill({ status: 'ok', validated: true });

test('`devices`, `doctor` and `plan`', async () => {
  const { command } = project();
  const [{ name }] = JSON.parse(await command('devices', '--json'));
  expect(await command('doctor')).toContain(`ok: ${name}`);
  expect(await command('plan', '.\\suite.yaml')).toContain('3 cases');
});

test('`run` in shards, `merge`, `report`, and `compare` of results', async () => {
  const { cwd, command } = project();
  for (const shard of ['1', '2'])
    await command(
      'run',
      'suite.yaml',
      '--shard',
      `${shard}/2`,
      '-o',
      `runs\\${shard}`,
      '--dump',
      'dump',
      ...DEVICE,
    );
  await command('merge', 'runs\\1', join(cwd, 'runs/2'), '-o', 'all');
  expect(resultsIn(join(cwd, 'all')).cases).toMatchObject(RIGHT);
  const dumped = readdirSync(join(cwd, 'dump'), { recursive: true, encoding: 'utf8' });
  expect(dumped.filter((path) => path.endsWith('b.npy'))).toHaveLength(3);

  await command('report', 'all', '-o', 'pages\\run.md');
  const [, chart] = /!\[.*\]\((.*)\)/.exec(readFileSync(join(cwd, 'pages/run.md'), 'utf8')) ?? [];
  expect(readdirSync(join(cwd, 'pages'))).toContain(chart);
  expect(JSON.parse(await command('compare', 'all', 'all\\results.json', '--json')).cases).toHaveLength(3);
});

test('`compare` of suites, and `tune`', async () => {
  const { command } = project();
  const compared = await command('compare', 'suite.yaml', 'suite.yaml', '--time', '1ms', '--json', ...DEVICE);
  expect(JSON.parse(compared).cases).toHaveLength(3);
  expect(JSON.parse(await command('tune', 'suite.yaml', '--json', ...DEVICE)).cases).toMatchObject(RIGHT);
});

test('`explain`', async () => {
  const args = [
    'suite.yaml',
    '--set',
    'group=4',
    '--rounds',
    '1',
    '--assembly',
    'built',
    '--json',
    ...DEVICE,
  ];
  const { cases } = JSON.parse(await project().command('explain', ...args));
  expect(cases).toMatchObject([{ validated: true, explain: { bound: expect.any(String) } }]);
});

test('`init` writes paths that serve on every system', async () => {
  const { cwd, command } = project({ 'more/other.cl': KERNEL });
  await command('init', 'more\\other.cl', '-I', '.\\kernels', '-o', 'drafts\\other.yaml', ...DEVICE);
  const draft = readFileSync(join(cwd, 'drafts/other.yaml'), 'utf8');
  expect(draft).toContain('source: [../more/other.cl, ../kernels/]');
  expect(draft).not.toContain('\\');
});

test('`capture` says that it needs Linux', async () => {
  const { code, stderr } = await project().begin('capture', '--', process.execPath).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining('only on Linux')]);
});

function exists(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('a killed run takes its worker along and is resumed, and a kernel that hangs costs only its case', async () => {
  const noting = `setup: { program: [${JSON.stringify(process.execPath)}, note.cjs, $n], in: [a], out: [a] }`;
  const { cwd, begin } = project({
    'suite.yaml': countingSuite('[1, 2]', 'n == 2').replace('run:', `${noting}\n    run:`),
    'note.cjs':
      "require('node:fs').writeFileSync(__dirname + '/at ' + process.argv[2], String(process.ppid));",
  });
  const worker = () => existsSync(join(cwd, 'at 2')) && Number(readFileSync(join(cwd, 'at 2'), 'utf8'));
  const first = begin('run', 'suite.yaml', '-o', 'out', '--allow-programs', '--rounds', '1', ...DEVICE);
  await until(() => worker() || first.child.exitCode !== null);
  expect(first.child.exitCode, first.output.stderr).toBeNull();
  const pid = Number(worker());
  expect(exists(pid)).toBe(true);
  first.child.kill('SIGKILL');
  await until(() => !exists(pid));

  const { stderr } = await begin('run', '--resume', 'out', '--allow-programs', '--timeout', '2s').done;
  const statuses = resultsIn(join(cwd, 'out')).cases.map(({ status }) => status);
  expect(statuses, stderr).toEqual(['ok', 'timeout']);
});
