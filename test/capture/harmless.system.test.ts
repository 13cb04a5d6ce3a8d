// Whatever a program does, it must run under the library as it does alone.

import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { bench, ROOT, scratch } from '../support/bench.js';
import { capture, compiled, HERE } from './support.js';

const PRINTED = 'next is found\nx 265984\n';
const BOTH = /first +1 .*later +1 |later +1 .*first +1 /s;

test.each(['gcc', 'clang'])(
  'RTLD_NEXT, a user event and a callback work with a library built by %s',
  async (CC) => {
    const cwd = compiled('waits.c');
    const env = { CC, POCL_MAX_PTHREAD_COUNT: '1' };
    const { code, stdout, stderr } = await bench(['capture', './program'], { cwd, env });
    expect([code, stdout], stderr).toEqual([0, PRINTED]);
    expect(stderr.match(/validated/g)).toHaveLength(2);
  },
);

test('a sanitizer starts behind a library built by Clang', async () => {
  // A driver that throws, as Mesa's does, stops the sanitizer unless C++'s runtime is there from the start.
  const cwd = compiled('waits.c', [
    '-fsanitize=address',
    '-lOpenCL',
    '-Wl,--no-as-needed',
    '-l:libstdc++.so.6',
  ]);
  const env = { CC: 'clang', ASAN_OPTIONS: 'detect_leaks=0' };
  const { code, stdout, stderr } = await bench(['trace', './program'], { cwd, env });
  expect([code, stdout], stderr).toEqual([0, PRINTED]);
  expect(stderr).toMatch(BOTH);
});

test('a launch that another library passes on is seen once', async () => {
  const library = join(scratch(), 'libforwarder.so');
  execFileSync('cc', [join(HERE, 'forwarder.c'), '-shared', '-fPIC', '-o', library]);
  const { code, stdout, stderr, table } = await capture(
    compiled('waits.c', [library, '-lOpenCL']),
    './program',
  );
  expect([code, stdout, table], stderr).toEqual([0, PRINTED, { first: '1 validated', later: '1 validated' }]);
});

test('a damaged library is built again, also in a cache with a space in its path', async () => {
  const [cwd, cache] = [compiled('waits.c'), join(scratch(), 'my cache')];
  const trace = () => bench(['trace', './program'], { cwd, env: { XDG_CACHE_HOME: cache } });
  expect((await trace()).stderr).toMatch(BOTH);
  const built = readdirSync(cache, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /capture-[^.]*$/.test(name),
  );
  expect(built).toHaveLength(1);
  truncateSync(join(cache, built[0]), 5000);
  expect(await trace()).toMatchObject({ code: 0, stdout: PRINTED });
});

test('the program ends with a killed capture, and the next one takes its folder', async () => {
  const cwd = compiled('waits.c');
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'capture', './program', 'pid'], {
    cwd,
    stdio: 'ignore',
  });
  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').trim() : '');
  await vi.waitUntil(() => read(join(cwd, 'pid')), 60_000);
  child.kill('SIGKILL');
  await vi.waitUntil(() => !read(`/proc/${read(join(cwd, 'pid'))}/cmdline`), 30_000);
  expect((await capture(cwd, './program')).code).toBe(0);
});

test('every one of many brief launches runs and is counted, whichever of them are timed', async () => {
  const { stdout, stderr } = await bench(['trace', './program'], { cwd: compiled('many.c'), env: {} });
  expect(stdout).toBe('x 5000\n');
  expect(stderr).toMatch(/^ +count +5,000 /m);
  expect(stderr).not.toContain('no time for');
});
