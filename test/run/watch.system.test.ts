import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { DEVICE, scratch, start } from '../support/bench.js';
import { git } from '../support/git.js';

const FILES = {
  'suite.yaml': `
defaults: { iterations: 2, run: { kernel: k, global: 2 }, buffers: { out: { type: int, length: 2 } } }
benchmarks:
  adds: { source: adds.cl, validate: "out == [1, 2]" }
  copies:
    code: 'kernel void k(global int *out, global const int *x) { out[get_global_id(0)] = x[get_global_id(0)]; }'
    buffers: { x: { type: int, length: 2, fill: { file: x.csv } } }
    validate: out == [5, 6]
`,
  'adds.cl':
    '#include "one.h"\nkernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0) + ONE; }',
  'one.h': '#define ONE 1\n',
  'x.csv': '5\n6\n',
};

function watching(cwd: string, ...args: string[]) {
  const { child, output, done } = start([...args, '--watch', ...DEVICE], { cwd });
  /** Saves as many editors do, by renaming, and gives what the turn prints. */
  const turn = async (file?: string, text?: string) => {
    Object.assign(output, { stdout: '', stderr: '' });
    if (file) {
      writeFileSync(join(cwd, 'saving'), text);
      renameSync(join(cwd, 'saving'), join(cwd, file));
    }
    await vi.waitUntil(() => output.stderr.includes('Watching for edits') || child.exitCode !== null, 60_000);
    return output;
  };
  const end = async () => child.kill('SIGINT') && (await done).code;
  return { turn, end, output };
}

test('a watch does again what a saved file touches, and outlasts broken edits', async () => {
  const { turn, end } = watching(
    scratch(FILES),
    'run',
    'suite.yaml',
    '--json',
    '--rounds',
    '1',
    '--out',
    'out',
  );
  const statuses = async (file?: string, text?: string) => {
    const { stdout, stderr } = await turn(file, text);
    return stdout
      ? JSON.parse(stdout).cases.map(({ benchmark, status }) => `${benchmark} ${status}`)
      : stderr;
  };
  expect(await statuses()).toEqual(['adds ok', 'copies ok']);
  expect(await statuses('one.h', '#define ONE 2\n')).toEqual(['adds invalid']);
  expect(await statuses('x.csv', '5\n7\n')).toEqual(['copies invalid']);
  expect(await statuses('one.h', '#define ONE )\n')).toEqual(['adds error']);
  expect(await statuses('suite.yaml', 'benchmarks: [')).toMatch(/suite.yaml:1.*error/);
  expect(await statuses('one.h', FILES['one.h'])).toMatch(/suite.yaml:1.*error/);
  expect(await statuses('suite.yaml', FILES['suite.yaml'])).toEqual(['adds ok', 'copies invalid']);
  expect(await end()).toBe(130);
});

test('a watched comparison names a wrong edit and an unbuildable one', async () => {
  const cwd = scratch(FILES);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(cwd, ...args);
  const { turn, end } = watching(cwd, 'compare', '--against', 'HEAD', 'suite.yaml', '--time', '1ms');
  expect((await turn()).stdout).toContain('of 2 cases judged');
  expect((await turn('one.h', '#define ONE 2\n')).stdout).toMatch(
    /^ +invalid +suite\/adds.*1 of 1 case judged/ms,
  );
  expect((await turn('one.h', '#define ONE )\n')).stdout).toMatch(/^ +unbuildable +suite\/adds/m);
  expect(await end()).toBe(130);
});

test('a watched gate judges the whole suite, whatever was saved', async () => {
  const cwd = scratch(FILES);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) git(cwd, ...args);
  const { turn, end } = watching(
    cwd,
    'compare',
    '--against',
    'HEAD',
    'suite.yaml',
    '--time',
    '1ms',
    '--strict',
  );
  await turn();
  expect((await turn('one.h', '#define ONE (1)\n')).stdout).toContain('of 2 cases judged');
  expect(await end()).toBe(130);
});

test('the simulator that a watch keeps judges each edit by itself', async () => {
  const kernel = (more: string) =>
    `kernel void k(global int *out) { volatile local int t[2]; int i = get_global_id(0); ${more}; out[i] = i; }`;
  const suite = (source: string) =>
    `benchmarks: { k: { source: ${source}, run: { kernel: k, global: 2, local: 2 }, buffers: { out: { type: int, length: 2 } }, validate: "out[i] == i" } }`;
  const cwd = scratch({
    'old.yaml': suite('old.cl'),
    'new.yaml': suite('new.cl'),
    'old.cl': kernel(''),
    'new.cl': kernel('t[i] = 1'),
  });
  const { turn, end } = watching(cwd, 'compare', 'old.yaml', 'new.yaml', '--time', '1ms');
  const races = async (edit?: string) => {
    const { stdout } = await turn(edit && 'new.cl', kernel(edit));
    expect(stdout).toContain('of 1 case judged');
    return stdout.includes('data race');
  };
  expect([await races(), await races('t[0] = i'), await races('t[i] = 2')]).toEqual([false, true, false]);
  expect(await end()).toBe(130);
});

test('a watched explanation is given anew', async () => {
  const { turn, end } = watching(scratch(FILES), 'explain', 'suite.yaml', '--json', '--rounds', '1');
  await turn();
  const { cases } = JSON.parse((await turn('one.h', '#define ONE (2 - 1)\n')).stdout);
  expect(cases).toMatchObject([{ benchmark: 'adds', explain: expect.anything() }]);
  expect(await end()).toBe(130);
});

test('a watch sees a file that was missing or unreadable come right', async () => {
  const { 'one.h': header, ...others } = FILES;
  const { turn, end } = watching(
    scratch({ ...others, 'x.csv': '5\nsix\n' }),
    'run',
    'suite.yaml',
    '--rounds',
    '1',
  );
  expect((await turn()).stderr).toContain('six');
  expect((await turn('x.csv', FILES['x.csv'])).stdout).toContain('1 ok, 1 error');
  expect((await turn('x.csv', '5\n6\n\n')).stdout).toMatch(/1 ok/);
  expect((await turn('x.csv', '5\n7\n')).stderr).toContain('still failing: `adds`');
  const { stdout, stderr } = await turn('one.h', header);
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('1 ok'),
    expect.stringContaining('still failing: `copies`'),
  ]);
  expect(await end()).toBe(130);
});

test('a save ends the turn of a kernel that hangs', async () => {
  const cwd = scratch({ ...FILES, 'one.h': '#define ONE 1; while (*(volatile global int *)out) {}\n' });
  const { turn, end, output } = watching(cwd, 'run', 'suite.yaml', '--rounds', '1', '--timeout', '10m');
  await vi.waitUntil(() => existsSync(join(cwd, 'results')), 60_000);
  expect(output.stderr).not.toContain('Watching');
  const { stdout, stderr } = await turn('one.h', FILES['one.h']);
  expect([stdout.match(/Best on .*/g), stderr.includes('Interrupted')]).toEqual([
    [expect.stringContaining('2 ok')],
    false,
  ]);
  expect(await end()).toBe(130);
});

test('a watch ends where no edit can help', async () => {
  const cwd = scratch({ ...FILES, 'out/results.json': '{}' });
  expect((await start(['run', 'suite.yaml', '--watch', '--out', 'out', ...DEVICE], { cwd }).done).code).toBe(
    2,
  );
});
