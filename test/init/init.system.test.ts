import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import type { Results } from '../../src/core/stored/results.js';
import { bench, DEVICE, scratch } from '../support/bench.js';

const SHAPES = readFileSync(new URL('shapes.cl', import.meta.url), 'utf8');

/** Runs a suite as it stands, but for sampling it once. */
async function statuses(suite: string, cwd: string, ...flags: string[]) {
  const path = join(cwd, suite);
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace('defaults:', 'defaults:\n  iterations: 1\n  warmup: 0'),
  );
  const ran = await bench(['run', suite, '--json', '--rounds', '1', ...DEVICE, ...flags], { cwd });
  expect(ran.code, ran.stderr + ran.stdout.match(/"message":".*?"/g)).toBe(0);
  return (JSON.parse(ran.stdout) as Results).cases;
}

test('kernels of every shape get a suite that runs, and stays within its buffers', async () => {
  const cwd = scratch({ 'shapes.cl': SHAPES });
  const { code, stdout } = await bench(['init', 'shapes.cl', ...DEVICE], { cwd });
  expect(code).toBe(0);
  const { benchmarks } = parse(readFileSync(join(cwd, 'shapes.yaml'), 'utf8'));
  const names =
    'scalars vectors typedefs structs reduce images matmul rows gather volume null bounded nothing'.split(
      ' ',
    );
  expect(Object.keys(benchmarks)).toEqual(names);
  expect(Object.values(benchmarks.scalars.run.args)).toEqual(['y', 'x', 0.5, 1, 'n']);
  expect(benchmarks.typedefs.buffers).toMatchObject({
    out: { type: 'float' },
    in: { type: 'ushort' },
    totals: { type: 'long' },
  });
  expect(Object.values(benchmarks.typedefs.run.args).slice(2, 4)).toEqual([1, 0.5]);
  expect(Object.values(benchmarks.bounded.run.args)).toEqual(['out', 'n', 'n - 1', 0, 1]);
  expect(benchmarks.structs).toMatchObject({
    structs: { point: { x: 'float', y: 'float', z: 'float' }, span: { from: 'int', to: 'int' } },
    buffers: { points: { type: 'point', length: 'n' } },
  });
  expect(Object.values(benchmarks.structs.run.args)).toEqual([
    'points',
    { type: 'span', value: { from: 1, to: 1 } },
  ]);
  expect(benchmarks.images.buffers).toMatchObject({
    from: { type: 'float4' },
    to: { type: 'uint4', image: ['n', 'n'] },
  });
  expect([benchmarks.reduce.parameters.n[0], benchmarks.matmul.parameters.n[0]]).toEqual(['16Ki', 32]);
  expect(stdout).toContain('scratch is local memory for group elements');
  expect(stdout).toContain('impossible is left out: for `by`, its 12 bytes are no plain struct');

  const small = ['--set', 'n=48', '--set', 'group=16', '--set', 'gx=8', '--set', 'gy=8'];
  const cases = await statuses('shapes.yaml', cwd, ...small);
  expect(cases.map(({ benchmark, status }) => [benchmark, status])).toEqual(
    names.map((name) => [name, 'ok']),
  );
  const checked = await bench(['check', 'shapes.yaml', ...small], { cwd });
  expect(checked.stdout).toContain(`\n${names.length} passed\n`);
});

test('a file as saved on Windows, with a header and missing macros, in a folder with an odd name', async () => {
  const kernel =
    '\uFEFF#include "twice.h"\r\nkernel void k(global T *a) {\r\n  a[get_global_id(0)] *= TWICE(GAIN);\r\n}\r\n';
  const cwd = scratch({ 'a$b#c/my: k.cl': kernel, 'a$b#c/twice.h': '#define TWICE(x) (2 * (x))' });
  const { stdout } = await bench(['init', 'a$b#c/my: k.cl', '-o', 'suites/k.yaml', ...DEVICE], { cwd });
  expect(stdout).toContain('T, which the file does not define, is float');
  const cases = await statuses('suites/k.yaml', cwd);
  expect(cases.map(({ status }) => status)).toEqual(Array(9).fill('ok'));
  expect(cases[0]).toMatchObject({
    parameters: { T: 'float', GAIN: 16, n: 16384, group: 64 },
    validated: false,
  });
});

test('several files in raw strings, with macros and a folder of headers', async () => {
  const cwd = scratch({
    'common.opencl': '// Not R"(this)".\nR"(\n#include <types.h>\n)"\n',
    'scale.cpp': `const char *source = R"CL(
kernel void scale(global Cell *cells, Tight by) { cells[get_global_id(0)].values[1][2] *= GAIN * by.value; }
)CL" R"(
kernel void other() {}
)";`,
    'my include/types.h': `struct cell {
  REAL values[2][ROWS];
#ifdef DEBUG
  int trace;
#endif
} __attribute__((aligned(64)));
typedef struct cell Cell;
typedef struct __attribute__((packed)) { char tag; int value; } Tight;`,
  });
  const flags = ['-DREAL=unsigned int', '-D', 'ROWS=3', '-DGAIN', '-I', 'my include', '--kernel', 's*'];
  const { stdout, stderr } = await bench(['init', 'common.opencl', 'scale.cpp', ...flags, ...DEVICE], {
    cwd,
  });
  expect(stdout + stderr).toMatch(/^Wrote scale.yaml/);
  const { defaults, benchmarks } = parse(readFileSync(join(cwd, 'scale.yaml'), 'utf8'));
  expect([defaults.source, Object.keys(benchmarks)]).toEqual([
    ['common.opencl', 'scale.cpp', 'my include/'],
    ['scale'],
  ]);
  expect(benchmarks.scale.structs).toEqual({
    Cell: { values: 'uint[2][3]', aligned: 64 },
    Tight: { tag: 'char', value: 'int', packed: true },
  });
  expect(await statuses('scale.yaml', cwd, '--set', 'n=64', '--set', 'group=64')).toMatchObject([
    { status: 'ok' },
  ]);
});

test('a guess that overruns is made again, and where none runs the line to fill in is named', async () => {
  const cwd = scratch({
    'k.cl': `kernel void pairs(global int *out) { int at = get_global_id(0) << 1; out[at] = 1; }
kernel void before(global int *out) { out[(int)get_global_id(0) - 1] = 1; }`,
  });
  const { stdout } = await bench(['init', 'k.cl', ...DEVICE], { cwd });
  const text = readFileSync(join(cwd, 'k.yaml'), 'utf8');
  expect(parse(text).benchmarks.pairs.buffers.out.length).toBe('4 * n');
  expect(stdout.match(/\w+ does not run yet/g)).toEqual(['before does not run yet']);
  const [, line, shown] = /k\.yaml:(\d+): (out: .*)/.exec(stdout);
  expect([text.split('\n')[line - 1].trim(), line > text.split('  before:')[0].split('\n').length]).toEqual([
    shown,
    true,
  ]);
});

test('where the device refuses the launch, the lines of its sizes are named', async () => {
  const cwd = scratch({ 'k.cl': '__attribute__((reqd_work_group_size(65536, 1, 1))) kernel void k() {}' });
  const { stdout } = await bench(['init', 'k.cl', '-o', 'new/k.yaml', ...DEVICE], { cwd });
  const lines = readFileSync(join(cwd, 'new/k.yaml'), 'utf8').split('\n');
  const named = [...stdout.matchAll(/new\/k\.yaml:(\d+): (.*)/g)];
  expect(named.map(([, , shown]) => shown)).toEqual([
    'n: [64Ki, 1Mi, 4Mi]',
    'local: 65536 # as the kernel requires',
  ]);
  for (const [, line, shown] of named) expect(lines[line - 1].trim()).toBe(shown);
});

test('the advice on checks names a second output, and gives a validated suite once it is followed', async () => {
  const cwd = scratch({
    'k.cl': `kernel void k(global const float *in, global float *tmp, global float *out) {
  int i = get_global_id(0); tmp[i] = 1; out[i] = 2 * in[i]; }`,
  });
  await bench(['init', 'k.cl', ...DEVICE], { cwd });
  const text = readFileSync(join(cwd, 'k.yaml'), 'utf8');
  expect(text).toMatch(/# The kernel may also write `tmp`.*`scratch: true`/);
  const followed = text.replace(/# (validate:| {2}- )/g, '$1').replace('tmp: {', '$& scratch: true,');
  writeFileSync(join(cwd, 'k.yaml'), followed);
  expect(await statuses('k.yaml', cwd, '--set', 'n=1Ki', '--set', 'group=64')).toMatchObject([
    { validated: true },
  ]);
});

test('with no file it writes a validated example, whose schema line leads to the schema', async () => {
  const cwd = scratch();
  await bench(['init'], { cwd });
  const schema = /^# yaml-language-server: \$schema=(\S+)/.exec(
    readFileSync(join(cwd, 'example.yaml'), 'utf8'),
  );
  expect(existsSync(resolve(cwd, decodeURI(schema?.[1] ?? 'none')))).toBe(true);
  expect(await statuses('example.yaml', cwd, '--set', 'n=1Ki', '--set', 'group=64')).toMatchObject([
    { validated: true },
  ]);
});

test.each([
  ['k.cl', { 'k.cl': 'kernel void k() {}', 'k.yaml': 'mine' }, 'k.yaml already exists'],
  ['k.cl', { 'k.cl': '\nkernel void k() { oops; }' }, /k\.cl:2:\d+.*oops/],
  ['k.cl', { 'k.cl': 'int helper() { return 1; }' }, 'k.cl has no kernel'],
  ['missing.cl', {}, 'there is no file missing.cl'],
  ['k.cl --kernel j', { 'k.cl': 'kernel void k() {}' }, 'there are k'],
  ['k.cl -I absent', { 'k.cl': 'kernel void k() {}' }, 'there is no folder absent'],
  ['k.cl', { 'k.cl': '#include "absent.h"' }, 'with -I'],
])('%s among %j is refused, and nothing is written', async (file, files: Record<string, string>, message) => {
  const cwd = scratch(files);
  const { code, stderr } = await bench(['init', ...file.split(' '), ...DEVICE], { cwd });
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
  expect(
    Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')])),
  ).toEqual(files);
});

test('a pointer with an offset gets a view of signed data, and so does an image over a buffer', async () => {
  const cwd = scratch({
    'k.cl': `
      #if __OPENCL_C_VERSION__ < 300
      #error too old
      #endif
      kernel void k(global const char *src, ulong offset0, global float *dst, int dst_off, read_only image1d_buffer_t bias) {
        int at = get_global_id(0);
        dst[dst_off + at] = GAIN * ((global const float *)(src + offset0))[at] + read_imagef(bias, at).x;
      }`,
  });
  const { code, stderr } = await bench(['init', 'k.cl', '--options', '-cl-std=CL3.0 -DGAIN=2', ...DEVICE], {
    cwd,
  });
  expect(code, stderr).toBe(0);
  const text = readFileSync(join(cwd, 'k.yaml'), 'utf8');
  const { defaults, benchmarks } = parse(text);
  expect(defaults).toMatchObject({ options: '-cl-std=CL3.0', parameters: { GAIN: 2 } });
  expect(benchmarks.k).toMatchObject({
    let: { offset0: 0, dst_off: 0 },
    buffers: {
      src_arena: { type: 'uchar' },
      src: { view: 'src_arena', at: 'offset0', type: 'float', fill: { random: [-1, 1] } },
      dst_arena: { type: 'float' },
      bias: { view: 'bias_data', type: 'float4' },
    },
    run: {
      args: { src: 'src_arena', offset0: 'offset0', dst: 'dst_arena', dst_off: 'dst_off', bias: 'bias' },
    },
  });
  writeFileSync(join(cwd, 'k.yaml'), `${text}    validate: dst[i] == GAIN * src[i] + bias_data[4 * i]\n`);
  const moved = ['n=256', 'group=64', 'offset0=12', 'dst_off=5'].flatMap((each) => ['--set', each]);
  expect(await statuses('k.yaml', cwd, ...moved)).toMatchObject([{ validated: true }]);
});

test("a macro that only one kernel needs is guessed, and a kernel with another vendor's built-in is left out", async () => {
  const cwd = scratch({
    'k.cl': `
      kernel void tiled(global int *y) { y[get_global_id(0)] = TILE; }
      kernel void foreign(global int *y) { y[get_global_id(0)] = acme_lane(); }
      kernel void plain(global int *y) { y[get_global_id(0)] = 1; }`,
  });
  const { stdout } = await bench(['init', 'k.cl', ...DEVICE], { cwd });
  const { defaults, benchmarks } = parse(readFileSync(join(cwd, 'k.yaml'), 'utf8'));
  expect([defaults.parameters, Object.keys(benchmarks)]).toEqual([{ TILE: 16 }, ['tiled', 'plain']]);
  expect(stdout).toMatch(/foreign is left out: .*acme_lane/);
});

test('offsets in bytes are told under any spelling of the cast, and a macro of the file is redefined', async () => {
  const cwd = scratch({
    'k.cl': `
      #define GAIN 4
      #ifndef BIAS
      #define BIAS 0
      #endif
      kernel void k(global const float *x, ulong offs, global float *y, ulong offd) {
        x = (global const float *)((global char const *)x + offs);
        y = (global float *)((global char *)(y) + offd);
        y[get_global_id(0)] = GAIN * x[get_global_id(0)] + BIAS;
      }`,
  });
  await bench(['init', 'k.cl', '-D', 'GAIN=2', '-D', 'BIAS=8', ...DEVICE], { cwd });
  const text = readFileSync(join(cwd, 'k.yaml'), 'utf8');
  expect(parse(text).defaults).toMatchObject({ defines: ['BIAS'], redefines: ['GAIN'] });
  writeFileSync(join(cwd, 'k.yaml'), `${text}    validate: y[i] == 2 * x[i] + 8\n`);
  const moved = ['n=256', 'group=64', 'offs=12', 'offd=20'].flatMap((each) => ['--set', each]);
  expect(await statuses('k.yaml', cwd, ...moved)).toMatchObject([{ validated: true }]);
});
