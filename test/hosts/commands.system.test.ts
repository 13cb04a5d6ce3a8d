// Each command through a real sshd.

import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import * as library from '../../src/index.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { git, repository } from '../support/git.js';
import { countingSuite, resultsIn, shared } from '../support/running.js';
import { anotherMachine, hosts } from './sshd.js';

const two = shared(async () =>
  hosts({ one: { preload: anotherMachine('one') }, two: { preload: anotherMachine('two') } }),
);

/** It reads a header beside its source, one beside that, one through each kind of `-I`, and data. */
function filesOf(folder: string, length = 4) {
  return {
    's.yaml': `
name: s
benchmarks:
  add:
    source: k.cl
    options: -I near -I ${folder}/far
    buffers:
      a: { type: uchar, length: ${length}, fill: { file: "a $$(b) 'c'.bin", format: raw } }
      b: { type: int, length: ${length} }
    run: { kernel: add, args: [a, b], global: ${length} }
    validate: b[i] == a[i] + 111 && a[i] == 7
    iterations: 2
    warmup: 0
`,
    'k.cl': `#include "inc/first.h"
#include <tens.h>
#include <hundreds.h>
kernel void add(global const uchar *a, global int *b) {
  b[get_global_id(0)] = a[get_global_id(0)] + ONES + TENS + HUNDREDS;
}`,
    'inc/first.h': '#include "second.h"\n',
    'inc/second.h': '#define ONES 1\n',
    'near/tens.h': '#define TENS 10\n',
    'far/hundreds.h': '#define HUNDREDS 100\n',
    "a $(b) 'c'.bin": new Uint8Array(length).fill(7),
    'secret.txt': 'no suite reads this',
  };
}

function project(length?: number, make = scratch) {
  const cwd = make(filesOf('FOLDER', length));
  writeFileSync(join(cwd, 's.yaml'), filesOf(cwd, length)['s.yaml']);
  return cwd;
}

test('two hosts and this machine are in one report', async () => {
  const [{ env }, cwd] = [await two(), project()];
  const on = ['--on', 'local', '--on', 'one', '--on', 'two'];
  const { code, stdout, stderr } = await bench(['run', 's.yaml', ...on, ...DEVICE, '-o', 'out'], {
    cwd,
    env,
  });
  expect(code, stderr).toBe(0);
  const { devices, cases, run } = resultsIn(join(cwd, 'out'));
  const [{ id, name }] = devices;
  expect(devices.map((each) => [each.id, each.name, each.host?.name])).toEqual([
    [id, name, undefined],
    [`${id}@one`, name, 'one'],
    [`${id}@two`, name, 'two'],
  ]);
  expect(cases).toMatchObject(
    [run.host.name, 'one', 'two'].map((host) => ({ host, status: 'ok', validated: true })),
  );
  for (const host of ['local', 'one', 'two']) expect(stderr).toMatch(new RegExp(`^${host}: \\[100%\\]`, 'm'));
  expect(stdout).toContain(`Best on ${name} of two`);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain(`${id}@two`);
  expect((await bench(['report', 'out', '--format', 'csv'], { cwd })).code).toBe(0);
});

test('a host gets just what the suites read, once for each content, and forgets it after a month', async () => {
  const [{ env, cache, kept, passed }, cwd] = [hosts({ one: {} }), project(3 * 2 ** 20)];
  const run = async () => {
    const { code, stderr } = await bench(['run', 's.yaml', '--on', 'one', '--rounds', '1', ...DEVICE], {
      cwd,
      env,
    });
    expect(code, stderr).toBe(0);
    return passed('one').up;
  };
  expect(await run()).toBeGreaterThan(4e6);
  const first = kept('one');
  const files = first.filter((name) => name.startsWith('file-'));
  expect(files).toHaveLength(Object.keys(filesOf('')).length - 1);
  for (const name of files)
    expect(readFileSync(join(cache('one'), name), 'latin1')).not.toContain('no suite');
  expect(await run()).toBeLessThan(50_000);
  expect(kept('one')).toEqual(first);

  for (const name of first) utimesSync(join(cache('one'), name), 0, 0);
  writeFileSync(join(cwd, 'inc/second.h'), '#define ONES (2 - 1)\n');
  expect(await run()).toBeLessThan(50_000);
  expect(first.filter((name) => !kept('one').includes(name))).toEqual([
    expect.stringMatching(/^file-/),
    expect.stringMatching(/^tree-/),
  ]);
});

test('a long source crosses the link once, however many rounds there are', async () => {
  const suite = countingSuite('1').replace('iterations: 2', 'iterations: 20');
  const cwd = scratch({ 's.yaml': suite.replace('kernel void', `/* ${'long '.repeat(20_000)} */ $&`) });
  const { env, passed } = await two();
  for (const _ of ['sends the files', 'sends only the job'])
    expect(
      (await bench(['run', 's.yaml', '--on', 'one', '--rounds', '20', ...DEVICE], { cwd, env })).code,
    ).toBe(0);
  expect(passed('one').up).toBeLessThan(150_000);
});

test("a fault on a host names the user's own files", async () => {
  const [{ env, root }, cwd] = [await two(), project()];
  writeFileSync(join(cwd, 'inc/second.h'), 'nonsense here;\n');
  const { code, stdout } = await bench(['run', 's.yaml', '--on', 'one', '--json', ...DEVICE], { cwd, env });
  const [{ message }] = JSON.parse(stdout).cases;
  expect([code, message]).toEqual([1, expect.stringContaining(`${cwd}/inc/second.h:1`)]);
  expect(message).not.toContain(root);
});

test('a comparison against git builds each side from its own headers', async () => {
  const [{ env }, cwd] = [await two(), project(4, repository)];
  git(cwd, 'commit', '-am', 'paths');
  const compare = async () => {
    const line = 'compare --against HEAD s.yaml --on one --on two --time 100ms --save kept --force';
    const { stderr } = await bench([...line.split(' '), ...DEVICE], { cwd, env });
    return ['base', 'new'].map((side) => {
      expect(stderr).not.toContain('error:');
      return resultsIn(join(cwd, 'kept', side)).cases.map(
        (each) => `${each.host} ${each.status} ${'pairing' in each}`,
      );
    });
  };
  const sound = ['one ok true', 'two ok true'];
  expect(await compare()).toEqual([sound, sound]);
  writeFileSync(join(cwd, 'far/hundreds.h'), '#define HUNDREDS 200\n');
  expect(await compare()).toEqual([sound, ['one invalid false', 'two invalid false']]);
});

test('a search on two hosts gives one header, by the names that the drivers tell', async () => {
  const suite = `${countingSuite('[1, 2, 3]')}    metrics: { size: { value: n, better: higher } }\n`;
  const [{ env }, cwd] = [await two(), scratch({ 's.yaml': suite })];
  const line = 'tune s.yaml --on one --on two -o out'.split(' ');
  const { code, stdout, stderr } = await bench([...line, ...DEVICE], { cwd, env });
  expect(code, stderr).toBe(0);
  const { searches, devices } = resultsIn(join(cwd, 'out'));
  expect(searches).toMatchObject(devices.map(({ id }) => ({ device: id, winners: [{ n: 3 }] })));
  expect(stdout).toMatch(/ of one: 3 of 3 cases tried[\s\S]* of two: 3 of 3 cases tried/);
  const header = await bench(['report', 'out', '--format', 'header'], { cwd });
  expect(header.stdout).toContain(`{"${devices[0].name}", 3,`);
});

test('`explain` profiles on the host, and its dumps and assembly come back', async () => {
  const [{ env }, cwd] = [await two(), project(2 ** 19)];
  const line = 'explain s.yaml --on one --rounds 1 --dump dump --assembly asm -o out'.split(' ');
  const { code, stderr } = await bench([...line, ...DEVICE], {
    cwd,
    env: { ...env, XDG_CACHE_HOME: scratch() },
  });
  expect(code, stderr).toBe(0);
  const { cases, devices } = resultsIn(join(cwd, 'out'));
  expect(cases).toMatchObject([{ profiles: [{ simulation: { lines: expect.any(Array) } }] }]);
  expect(JSON.stringify(cases)).toContain('ONES + TENS');
  expect(devices[0].limits).toBeDefined();
  const under = (folder: string, name: string) => {
    const all = readdirSync(join(cwd, folder), { recursive: true, encoding: 'utf8' });
    return readFileSync(
      join(
        cwd,
        folder,
        all.find((path) => path.endsWith(name)),
      ),
    );
  };
  expect(under('asm', 'add.bin').length).toBeGreaterThan(0);
  const values = new Int32Array(2 ** 19).fill(118);
  expect(under('dump', 'b.npy').subarray(128).equals(Buffer.from(values.buffer))).toBe(true);
});

test('a `program` step runs on the host, with the files that it names', async () => {
  const { env } = await two();
  const cwd = scratch({
    'copy.sh': 'test -n "$TEST_HOST" && test "$(cat "$(echo "$1" | cut -d= -f2-)")" = yes && cp b.npy c.npy',
    'word.txt': 'yes',
    's.yaml': `
name: s
benchmarks:
  one:
    code: "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"
    buffers: { a: { type: int, length: 4 }, b: { type: int, length: 4, fill: 1 }, c: { type: int, length: 4 } }
    reference: { program: [sh, copy.sh, --word=word.txt], in: b, out: c }
    run: { kernel: k, args: [a], global: 4 }
    validate: a[i] == c[i]
    iterations: 2
`,
  });
  const line = 'run s.yaml --on one --allow-programs --json'.split(' ');
  const { stdout } = await bench([...line, ...DEVICE], { cwd, env });
  expect(JSON.parse(stdout).cases).toMatchObject([{ status: 'ok' }]);
});

test('`devices` and `doctor` tell of each host, also where another has no device', async () => {
  const { env } = hosts({ good: {}, empty: { login: 'export BENCH_OPENCL_LIBRARY=/nowhere' } });
  const on = ['--on', 'good', '--on', 'empty'];
  expect(await bench(['devices', ...on], { env })).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/id +\S+@good\n +machine +good, Linux/),
    stderr: expect.stringMatching(/empty: no OpenCL device was found\n.*`bench doctor --on empty`/),
  });
  expect(await bench(['doctor', ...on], { env })).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^ok: good: [\s\S]*^problem: empty: BENCH_OPENCL_LIBRARY names \/nowhere/m),
  });
});

test('the library takes `on`, and leaves nothing running', async ({ onTestFinished }) => {
  const { env, processes } = await two();
  vi.stubEnv('PATH', env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const plan = library.plan(library.load(join(scratch({ 's.yaml': countingSuite('1') }), 's.yaml')));
  const { cases, run } = await library.run(plan, { on: ['two'], devices: [DEVICE[1]] });
  expect([cases, run]).toMatchObject([
    [{ status: 'ok', host: 'two' }],
    { complete: true, host: { name: 'two' } },
  ]);
  expect(processes('two')).toEqual([]);
});
