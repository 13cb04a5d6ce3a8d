import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bench, scratch } from '../support/bench.js';
import { capture, cases, compiled, HERE, verdicts } from './support.js';

test('a program runs as without a capture, and its kernels are held to what it computed', async () => {
  const cwd = compiled('varied.c');
  const command = ['./program', join(HERE, 'include')];
  const alone = spawnSync(command[0], command.slice(1), { cwd, encoding: 'utf8' });
  // At the second launch, the outputs hold the right result already.
  const { code, stdout, stderr, table } = await capture(cwd, '--launch', '2', '--', ...command);
  expect([code, stdout], stderr).toEqual([7, alone.stdout]);
  expect(table).toEqual({
    scale: '3 validated',
    nudge: '2 validated',
    total: '2 validated',
    sample: '2 validated',
    count: '100 validated',
  });

  renameSync(join(cwd, 'captured'), join(cwd, 'moved here'));
  const [suite, source] = ['moved here/suite.yaml', join(cwd, 'moved here/kernels.cl')];
  expect(readdirSync(join(cwd, 'moved here'))).toEqual([
    'capture.json',
    'data',
    'kernels.cl',
    'real.h',
    'suite.yaml',
    'twice.h',
  ]);
  const { scale, nudge, total } = parse(readFileSync(join(cwd, suite), 'utf8'), {
    intAsBigInt: true,
  }).benchmarks;
  expect(scale).toMatchObject({
    parameters: { BIAS: 0.5, FLAG: 1n, ODD: `a:#$\{b}` },
    options: '-cl-mad-enable',
    let: { by: 0.1, time_: 2n ** 64n - 1n },
    run: { global: 192n, offset: 64n },
  });
  expect([nudge.run.args, nudge.buffers.data.reset]).toEqual([['data', 'data'], true]);
  expect(total.buffers.sums).toEqual({ type: 'float', length: 16n });

  const swept = await cases(cwd, suite, '--filter', 'scale', '--set', 'BIAS=0.5,0.75', '--set', 'group=8,64');
  expect(swept.map(({ status, validated }) => validated || status)).toEqual([
    true,
    true,
    'invalid',
    'invalid',
  ]);

  // Each edit is small, or leaves a part of the output unwritten.
  const edits = [
    ['  out[i] = TWICE', '  if (i != 99) out[i] = TWICE'],
    ['1e-4f', '2e-4f'],
    ['get_local_id(0) == 0', 'get_global_id(0) == 0'],
    ['3, 4)', '3, 4.01f)'],
    ['].z', '].z + 1'],
  ];
  writeFileSync(
    source,
    edits.reduce((text, [old, edited]) => text.replace(old, edited), readFileSync(source, 'utf8')),
  );
  expect((await cases(cwd, suite)).map(({ status }) => status)).toEqual(Array(5).fill('invalid'));
});

test('structs keep their fields, and each field is checked by itself', async () => {
  const cwd = compiled('structs.c');
  const { stderr, table } = await capture(cwd, '--launch', '2', './program');
  expect(table, stderr).toEqual({ move: '2 validated', bound: '2 validated' });
  const { move } = parse(readFileSync(join(cwd, 'captured/suite.yaml'), 'utf8')).benchmarks;
  expect(move.structs.Body).toEqual({ at: 'float3', speed: 'float', ids: 'short[3]' });
  const boxes = [
    { low: [1, 2], high: [3, 4] },
    { low: [5, 6], high: [7, 8.5] },
  ];
  expect(move.run.args).toEqual([
    'bodies',
    { type: 'Settings', value: { tag: 7, boxes, count: -9 } },
    'step',
    null,
  ]);

  // The first edit stays within the floats' tolerance. The second leaves what the earlier launch wrote.
  const source = join(cwd, 'captured/kernels.cl');
  const edited = readFileSync(source, 'utf8')
    .replace('step *', '1.000001f * step *')
    .replace('boxes[i] =', 'if (i) $&');
  writeFileSync(source, edited);
  expect((await cases(cwd, 'captured/suite.yaml')).map(({ status }) => status)).toEqual(['ok', 'invalid']);
});

test('what a suite cannot hold is named and left out, and the rest outlasts a crash', async () => {
  const cwd = compiled('awkward.c');
  const { code, stderr, table } = await capture(cwd, '--max-data', '1Mi', '--kernel', '[!u]*', './program');
  expect(code).toBe(128 + 9);
  expect(table).toEqual({
    plain: '1 validated',
    unchosen: '1 not chosen',
    large: '1 left out',
    virtual_memory: '1 left out',
    overlapping: '1 left out',
    gated: '1 validated',
    address: '1 unvalidated',
    shuffled: '1 validated',
    idle: '1 unvalidated',
  });
  for (const said of [
    /ended by SIGKILL/,
    /large is left out: .* limit of 1MiB\n/,
    /hint: --max-data \dMi is enough for all/,
    /virtual_memory is left out: `out` is shared virtual memory/,
    /overlapping is left out: it writes where `out` and `in` overlap/,
    /address: `out` differs from run to run, so it has no check\n.*`scratch: true`/,
    /shuffled: `out` differs from run to run, so its values are checked/,
    /idle: the launch changed no buffer/,
  ])
    expect(stderr).toMatch(said);
  const { benchmarks } = parse(readFileSync(join(cwd, 'captured/suite.yaml'), 'utf8'));
  expect(Object.keys(benchmarks)).toEqual(['plain', 'address', 'shuffled', 'idle', 'gated']);
  expect(benchmarks.shuffled.validate).toEqual(['sort(out) == sort(out_expected)']);
});

test('a program that opens the loader by name is seen, also behind a script', async () => {
  const cwd = compiled('by-name.c', ['-ldl']);
  expect(execFileSync('ldd', ['program'], { cwd, encoding: 'utf8' })).not.toContain('OpenCL');
  const { code, stdout, table } = await capture(cwd, '--', 'sh', '-c', './program && ./program');
  expect([code, stdout, table]).toEqual([0, 'square 7606\n'.repeat(2), { square: '2 validated' }]);
});

test("flags after the program's name are the program's, also without --", async () => {
  const flags = ['-x', '-o', 'picture.png', '--help', '-V'];
  const { code, stdout, stderr } = await capture(scratch(), '--launch', '2', 'printf', '%s ', ...flags);
  expect([code, stdout], stderr).toEqual([1, `${flags.join(' ')} `]);
});

test('a PyOpenCL script gives a validated suite, although its results hold NaN', async () => {
  const cwd = scratch();
  const { code, stderr, table } = await capture(cwd, '--', '/usr/bin/python3', join(HERE, 'arrays.py'));
  expect([code, table], stderr).toEqual([0, { root: '1 validated', axpb: '1 validated' }]);
  const text = readFileSync(join(cwd, 'captured/suite.yaml'), 'utf8');
  expect(parse(text).benchmarks.root.validate).toMatchObject([{ check: 'x[i] == x_expected[i]' }]);
  // The trials also saved what the output held before the launch.
  expect(new Set(readdirSync(join(cwd, 'captured/data')))).toEqual(new Set(text.match(/[\w.-]+\.npy/g)));

  // A NaN that the program computed must be computed again, and poison does not pass for it.
  const source = join(cwd, 'captured/axpb.cl');
  writeFileSync(source, readFileSync(source, 'utf8').replace('z[i] =', 'if (!isnan(x[i])) $&'));
  expect(await verdicts(cwd, 'captured/suite.yaml')).toEqual({ root: 'ok', axpb: 'invalid' });
});

test('a mistake or a program without kernels leaves nothing behind, and loses nothing', async () => {
  const cwd = scratch({ 'mine/notes.txt': 'kept' });
  const said = async (...args: string[]) => {
    const { code, stderr } = await bench(['capture', ...args], { cwd });
    return `${code} ${stderr}`;
  };
  expect(await said('--out', 'mine', 'true')).toMatch(/^2 error: mine is not empty/);
  expect(await said('--max-data', 'much', 'true')).toMatch(/^2 .*as in 500Mi/);
  expect(await said('--launch', '0', 'true')).toMatch(/^2 .*as in 1,50,last/);
  expect(await said('--sequence', '--launch', '3', 'true')).toMatch(/^2 .*the first and the last/);
  expect(await said('absent')).toMatch(/^2 error: cannot run absent: there is no such program/);
  expect(await said('false')).toMatch(/^1 \nNothing was captured: the program used no OpenCL/);
  expect([readdirSync(join(cwd, 'mine')), existsSync(join(cwd, 'captured'))]).toEqual([['notes.txt'], false]);
});
