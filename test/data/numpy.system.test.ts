// Arrays of other types and orders than the buffer's, as NumPy itself writes them.

import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';

/** Each row is an array in Python, the buffer's type, and a check of `b`, a copy of the buffer that it fills. */
function folderOf(rows: string[][]) {
  const benchmarks = rows.map(
    ([, type, check], at) =>
      `  b${at}: { buffers: { a: { type: ${type}, fill: { file: ${at}.npy } }, b: { type: ${type}, length: sizeof(a) / sizeof(${type}) } }, validate: { check: ${JSON.stringify(check)}, tolerance: { abs: 0 } } }`,
  );
  const cwd = scratch({
    'suite.yaml': `defaults:
  iterations: 1
  warmup: 0
  structs: { S: { z: float2, id: uchar, v: short3, on: int } }
  run: { copy: a, to: b }
benchmarks:
${benchmarks.join('\n')}`,
  });
  const code = `import numpy as np
F = np.asfortranarray
def records(*shape):
    k = np.arange(np.prod(shape)).reshape(shape)
    a = np.zeros(shape, [('on', '?'), ('id', '>i8'), ('v', 'i4', 3), ('z', 'c16')])
    a['on'], a['id'], a['v'], a['z'] = k % 2, k % 300, k[..., None] + [0, 1, 2], k + 0.5j
    return a
${rows.map(([array], at) => `np.save('${at}.npy', ${array})`).join('\n')}`;
  execFileSync('/usr/bin/python3', ['-c', code], { cwd });
  return cwd;
}

async function outcomesIn(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await bench(
    ['run', 'suite.yaml', '--json', '--rounds', '1', ...DEVICE, ...args],
    { cwd },
  );
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout).cases.map(({ status, message }) => message ?? status);
}

test('arrays fill buffers of any type that holds their values', async () => {
  const rows = [
    [
      'np.array([0.1, -1e-60, np.inf, 3.4028235e38])',
      'float',
      'b == [float(0.1), 0, inf, float(3.4028235e38)]',
    ],
    ['np.array([np.nan])', 'float', 'isnan(b[i])'],
    ['np.array([1 / 3, 65504])', 'half', 'b == [1365 / 4096, 65504]'],
    ['np.array([1 / 3])', 'bfloat16', 'b[i] == 171 / 512'],
    ["np.array([0x3f80, 0xc020], '>u2')", 'bfloat16', 'b == [1, -2.5]'],
    ["np.array([0.5, -2], '>f2')", 'double', 'b == [0.5, -2]'],
    ['np.arange(600_000) - 300_000', 'int3', 'b[i] == i - 300000'],
    ['np.arange(600_000) / 4', 'float', 'b[i] == i / 4'],
    ['np.array([0, 255])', 'uchar', 'b == [0, 255]'],
    ['np.array([2 ** 24, -2 ** 62])', 'float', 'b == [2 ** 24, -2 ** 62]'],
    ['np.array([3.0, -4.0])', 'long', 'b == [3, -4]'],
    ['np.array([2 ** 63 - 1, 7])', 'ulong', 'b == [2 ** 63 - 1, 7]'],
    ["F(np.array([[2 ** 64 - 1, 1], [2, 3]], '>u8'))", 'ulong', 'b == [2 ** 64 - 1, 1, 2, 3]'],
    ["np.array([-2, 70000], '>i4')", 'int', 'b == [-2, 70000]'],
    ['np.array([True, False])', 'char', 'b == [1, 0]'],
    ["F(np.arange(24, dtype='f4').reshape(2, 3, 4))", 'float4', 'b[i] == i'],
    ['F(np.arange(700_000).reshape(700, 1, 1000))', 'uint', 'b[i] == i'],
    ['np.array([1 + 2j, 3 - 4j])', 'double2', 'b == [1, 2, 3, -4]'],
    ["np.array([1 + 2j, 3 - 4j], '>c8')", 'float2', 'b == [1, 2, 3, -4]'],
    ['F(np.arange(12.0).view(complex).reshape(2, 3))', 'float2', 'b[i] == i'],
    ...['records(200)', 'F(records(20, 10))'].flatMap((array) => [
      [array, 'S', 'b.id[i] == i && b.on[i] == i % 2'],
      [array, 'S', 'b.z[i] == if(i % 2 == 0, i / 2, 0.5)'],
      [array, 'S', 'b.v[i] == floor(i / 3) + i % 3'],
    ]),
  ];
  expect(await outcomesIn(folderOf(rows))).toEqual(rows.map(() => 'ok'));
});

test('a value that does not fit is named with its index, before anything runs', async () => {
  const rows = [
    ['np.array([[1, 2], [300, 4]])', 'uchar', 'at [1, 0], 300, outside the range of `uchar`'],
    ['F(np.array([[1, 2, 3], [-1, 4, 5]]))', 'ulong', 'at [1, 0], -1, outside the range of `ulong`'],
    ["np.array([2 ** 63], 'u8')", 'long', 'at [0], 9223372036854775808, outside'],
    ['np.append(np.zeros(400_000), 1e39)', 'float', 'at [400000], 1e+39, outside the range of `float`'],
    ['np.array([2 ** 24 + 1])', 'float', '16777217, which `float` cannot hold exactly'],
    ['np.array([2 ** 53 + 1])', 'double', '9007199254740993, which `double` cannot hold exactly'],
    ['np.array([1.5])', 'int', '1.5, but `int` holds whole numbers'],
    ['np.array([np.nan])', 'int', 'nan, but `int` holds whole numbers'],
    ['records(300)', 'S', 'at [256] in `id`, 256, outside'],
    ['np.array([1j])', 'float', 'holds complex numbers'],
    ["np.array(['a'])", 'int', "holds '<U1'"],
    ["np.zeros(2, [('id', 'u1'), ('name', object)])", 'S', 'Python objects'],
  ];
  const cwd = folderOf(
    rows.map(([array, type]) => [array, type, type === 'S' ? 'b.id[0] == 0' : 'b[0] == 0']),
  );
  const { code, stderr } = await bench(['plan', 'suite.yaml'], { cwd });
  const errors = stderr.split('\n').filter((line) => line.includes('error:'));
  expect([code, errors]).toEqual([2, rows.map(([, , message]) => expect.stringContaining(message))]);
});

test("a program may leave NumPy's default types", async () => {
  const cwd = scratch({
    'make.py': `import json, numpy as np
first = json.load(open('parameters.json'))['first']
np.save('a.npy', first + np.arange(6).reshape(3, 2).T)
np.save('z.npy', np.fft.fft([1, 2]))`,
    'suite.yaml': `benchmarks:
  made:
    parameters: { first: [0, 251] }
    buffers: { a: { type: uchar, length: 6 }, b: { type: uchar, length: 6 }, z: &pair { type: float2, length: 2 }, w: *pair }
    setup: { program: [/usr/bin/python3, make.py], out: [a, z] }
    run: [{ copy: a, to: b }, { copy: z, to: w }]
    iterations: 1
    validate: ["b == [0, 2, 4, 1, 3, 5]", "w == [3, 0, -1, 0]"]`,
  });
  expect(await outcomesIn(cwd, '--allow-programs')).toEqual([
    'ok',
    expect.stringContaining('left a.npy, which has, at [1, 2], 256, outside the range of `uchar`'),
  ]);
});
