// Data files in, `--dump` out, and suites as people save them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, runSuite, scratch } from '../support/bench.js';

const bytesOf = ({ buffer }: ArrayBufferView) => Buffer.from(buffer);

/** As `numpy.save` writes it. */
function npy(type: string, shape: string, data: ArrayBufferView) {
  const header = `${`{'descr': '${type}', 'fortran_order': False, 'shape': ${shape}, }`.padEnd(117)}\n`;
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'), bytesOf(data)]);
}

test('files fill buffers, and --dump saves each checked buffer as .npy', async () => {
  const halves = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0x7c00, 0x8000);
  const longs = new BigInt64Array(300_000).map((_, at) => -(2n ** 62n) - BigInt(at));
  const suite = `
defaults: { iterations: 1, warmup: 0, run: { copy: a, to: b } }
benchmarks:
  numpy:
    buffers:
      a: { type: half3, fill: { file: halves.npy } }
      b: { type: half3, length: 2 }
    validate: { check: "b == [1, -2.5, 2 ** -24, 65504, inf, 0]", tolerance: { abs: 0 } }
  raw:
    buffers:
      a: { type: long, fill: { file: longs.bin } }
      b: { type: long, length: 300k }
    validate: b[i] == -2 ** 62 - i
  image:
    buffers:
      a: { type: uchar4, length: 6, fill: i }
      b: { type: uchar4, image: [3, 2] }
    validate: b[i] == 0`;
  const files = { 'halves.npy': npy('<f2', '(2, 3)', halves), 'longs.bin': bytesOf(longs) };
  const { cases, cwd, code } = await runSuite(suite, { files, args: ['--dump', 'dump'] });
  expect([code, ...cases.map(({ status }) => status)]).toEqual([1, 'ok', 'ok', 'invalid']);
  const dumped = readdirSync(join(cwd, 'dump'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.npy'),
  );
  const read = (name: string) =>
    readFileSync(join(cwd, 'dump', dumped.find((path) => path.endsWith(join(name, 'b.npy'))) ?? ''));
  expect(dumped).toHaveLength(3);
  expect(read('numpy')).toEqual(npy('<f2', '(2, 3,)', halves));
  expect(read('raw').equals(npy('<i8', '(300000,)', longs))).toBe(true);
  expect(read('image')).toEqual(
    npy(
      '<u1',
      '(2, 3, 4,)',
      new Uint8Array(24).map((_, at) => at),
    ),
  );
});

test('--dump saves what the run may write, although no check reads it', async () => {
  const suite = `
benchmarks:
  b:
    code: "kernel void k(global const int *in, global int *out) { out[get_global_id(0)] = in[0]; }"
    buffers: { in: { type: int, length: 1, fill: 7 }, out: { type: int, length: 2 } }
    run: { kernel: k, global: 2 }
    iterations: 1`;
  const { cwd } = await runSuite(suite, { args: ['--dump', 'dump', '--rounds', '1'] });
  const dumped = readdirSync(join(cwd, 'dump'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.npy'),
  );
  expect(dumped).toEqual([expect.stringMatching(/out\.npy$/)]);
  expect(readFileSync(join(cwd, 'dump', dumped[0]))).toEqual(npy('<i4', '(2,)', Int32Array.of(7, 7)));
});

test('CRLF, a byte-order mark, non-ASCII text, spaces in paths and .yml change nothing', async () => {
  const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const cwd = scratch({
    'my suites/größe test.yml': saved(`# Größe
defaults:
  parameters: { größe: 4 }
  buffers: { 出力: { type: int, length: größe } }
  run: { kernel: put, args: [出力], global: größe }
  validate: 出力[i] == 3 * i + 4
  defines: { SIZE: $größe }
  iterations: 1
benchmarks:
  fichier é:
    source: ../my kernels/put é.cl
  inline:
    code: |
      #include "../my kernels/thrice é.h"
      kernel void put(global int *a) { a[get_global_id(0)] = THRICE(get_global_id(0)) + SIZE; }
`),
    'my kernels/put é.cl': saved(`#include "thrice é.h"
kernel void put(global int *a) { a[get_global_id(0)] = THRICE(get_global_id(0)) + SIZE; } // é`),
    'my kernels/thrice é.h': saved('// ×3\n#define THRICE(x) \\\n  (3 * (x))\n'),
  });
  const { stdout, stderr } = await bench(['run', 'my suites/größe test.yml', '--json', ...DEVICE], { cwd });
  expect(stdout, stderr).not.toBe('');
  const expected = { suite: 'größe test', parameters: { größe: 4 }, status: 'ok', validated: true };
  expect(JSON.parse(stdout).cases.map(({ message }) => message)).toEqual([undefined, undefined]);
  expect(JSON.parse(stdout).cases).toMatchObject([{ ...expected, benchmark: 'fichier é' }, expected]);
});

test('a faulty suite exits with 2 and all its faults, and nothing runs', async () => {
  const cwd = scratch({
    'blur.yaml': `benchmarks:
  blur:
    code: kernel void blur() {}
    parameters: { n: 1Ki, width: [2, 3] }
    run:
      kernel: blur
      global: n / width
    timr: host
`,
  });
  expect(await bench(['run', 'blur.yaml'], { cwd })).toEqual({
    code: 2,
    stdout: '',
    stderr: `blur.yaml:7:15: error: \`n / width\` is 341.33, but a global size is a whole number
    7 |       global: n / width
      |               ^^^^^^^^^
  in the case n=1024 width=3
  hint: add \`where: [n % width == 0]\`, or write \`ceil_div(n, width)\`

blur.yaml:8:5: error: unknown key \`timr\` in \`blur\`
    8 |     timr: host
      |     ^^^^
  hint: did you mean \`timer\`?
`,
  });
  expect(readdirSync(cwd)).toEqual(['blur.yaml']);
});

test('a case without checks is not validated, and --seed changes random data', async () => {
  const suite = `
defaults:
  buffers: { a: { type: uint, length: 1, fill: random }, b: { type: uint, length: 1 } }
  run: { copy: a, to: b }
  iterations: 1
benchmarks:
  unchecked:
  seeded: { validate: "b[0] == 2766087233" }`;
  const { cases } = await runSuite(suite, { args: ['--seed', '7'] });
  expect(cases).toMatchObject([
    { status: 'ok', validated: false },
    { status: 'ok', validated: true },
  ]);
});
