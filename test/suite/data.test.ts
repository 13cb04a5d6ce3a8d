// The faults of structs, fills, files, checks' functions and program steps that need no device.

import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { benchmark, boundOf, faultsOf, planOf } from './support.js';

const red = PNG.sync.write({ width: 2, height: 1, data: Buffer.from([9, 0, 0, 255, 9, 0, 0, 255]) } as PNG);
const files = { 'red.png': red, 'cut.png': red.subarray(0, 45), 't.csv': 'x,y\n1,2\n', 'a.jpg': 'x' };

const S = 'structs: { S: { at: float2, mass: float } }';
const structs = (rest: string, fill = 'random') =>
  `${S}\nbuffers: { s: { type: S, length: 4, fill: ${fill} } }\n${rest}`;
const passing = (value: string) =>
  `${S}\nrun: { kernel: k, args: [{ type: S, value: ${value} }], global: 1 }`;
const buffer = (keys: string) => `buffers: { b: { ${keys} } }`;
const checking = (lets: string, check = 'a[i] == x') => `validate: { let: { ${lets} }, check: "${check}" }`;

test.each([
  ['structs: { S: { x: flaot } }', 'not an OpenCL scalar or vector type', '`float`'],
  ['structs: { S: { x: unsigned int } }', 'not an OpenCL scalar', 'write `uint`'],
  ['structs: { S: { x: bool } }', 'not an OpenCL scalar', 'as a `uchar`'],
  ['structs: { S: { x: struct T } }', 'not an OpenCL scalar', 'write `T` alone'],
  ['structs: { S: { x: "float *" } }', 'not an OpenCL scalar', 'an index in place of a pointer'],
  ['validate: a[i] == native_exp(1)', 'no function `native_exp`', 'the exact value, `exp`'],
  ['run: { kernel: k, args: ["if(n > 1, a, null)"], global: 1 }', '`null` is not defined', 'with `when`'],
  ['run: { for: { t: 2 }, while: "a[0] > 0", do: { fill: a, with: 0 } }', 'unknown key `while`', '`until`'],
  ['run: { until: "a[0] > 0", do: { fill: a, with: 0 } }', 'has no `for`', 'the most iterations allowed'],
  ['items: turns', '`turns` is not defined', 'a loop with `until`'],
  ['structs: { S: { x: T }, T: { y: S } }', 'contains itself: S → T → S', 'index'],
  ['structs: { S: {} }', 'has no fields', 'in order'],
  ['structs: { S: { "x[3]": int } }', 'not a name in OpenCL C', '"float[3]"'],
  ['structs: { S: { x: "int[0]" } }', "an array's size"],
  ['structs: { S: { x: "int[20k]" } }', 'the limit is 65536', 'buffers of their own'],
  ['structs: { S: { x: int, aligned: 12 } }', 'a power of two'],
  ['structs: { float4: { x: int } }', "OpenCL's own", 'another name'],
  [structs('', '{ fields: { mas: 1 } }'), 'has no field `mas`', '`mass`'],
  [structs('', '[1, 2]'), 'several fields at once', 'fields'],
  [structs('', '{ fields: { at: { file: t.csv } } }'), 'has 2 components, but that field has 8'],
  [structs('validate: a[i] == s[i]'), 'read by field', '`s.at[i]`'],
  [structs('validate: a[i] == s[i].mass'), 'a component has no members', '`a.mass[k]`'],
  [structs('validate: a[i] == s.mas[i]'), 'has no field `mas`', '`mass`'],
  [structs('validate: a[i] == s.at[i]'), '`s.at` has 8'],
  [structs('run: { kernel: k, args: [s.mass], global: 1 }'), 'not a buffer of its own', 'all of `s`'],
  [structs('setup: { fill: s, with: 1 }'), 'fills only with 0', 'copy them'],
  [passing('{ at: 1 }'), 'no value for `mass`', 'every field'],
  [passing('{ at: [1, 2, 3], mass: 1 }'), 'one value or 2, but is given 3'],
  [passing('{ at: 1, mass: 1, mast: 2 }'), 'no field `mast`', '`mass`'],
  [buffer('type: int, length: 4, fill: { fields: { x: 1 } }'), 'only a buffer of structs', '`structs`'],
  [buffer('type: int, length: 4, fill: normal'), 'gives floats', '`round`'],
  [buffer('type: float, length: 4, fill: { normal: [0, -1] }'), 'a standard deviation'],
  [buffer('type: uchar, length: 300, fill: permutation'), 'only to 255', 'wider'],
  [buffer('type: int, length: 4, fill: permutaton'), 'is not defined', '`permutation`'],
  [buffer('type: int, length: 2, fill: { random: [0, 1], file: t.csv }'), 'has both', 'keep one'],
  [buffer('type: uchar, fill: { file: red.png }'), 'is in colour'],
  [buffer('type: char4, fill: { file: red.png }'), '8-bit channels'],
  [buffer('type: uchar4, fill: { file: cut.png }'), 'is damaged'],
  [
    buffer('type: uchar4, image: [1, 2], fill: { file: red.png }'),
    'is 2×1, but the buffer is 1×2',
    'image: true',
  ],
  [buffer('type: uchar4, image: true'), 'a list of sizes', '`file`'],
  [buffer('type: uchar4, fill: { file: a.jpg }'), '`format: raw`'],
  [buffer('type: int, fill: { file: t.csv, columns: z }'), 'has no column `z`'],
  [buffer('type: int, fill: { file: t.csv, format: csv }'), 'csv'],
  [checking('x: y, y: 1'), '`y` is not defined'],
  [checking('n: 1', 'a[i] == n'), '`n`', 'another name'],
  [checking('x: "1 +"'), ''],
  ['validate: a == sort(n)', 'a buffer is needed'],
  ['setup: { program: [x] }', '`out`'],
  ['setup: { program: [x], out: [aa] }', '`aa` is not defined', '`a`'],
  ['setup: { program: [x], out: [a], depends: [m] }', 'not a parameter'],
])('%s', (lines, message, hint = undefined) => {
  const [first, ...others] = faultsOf(benchmark(lines), { files });
  expect(first?.message).toContain(message);
  expect(first.at.line).toBeGreaterThanOrEqual(8);
  if (hint) expect(first.hint).toContain(hint);
  expect(others.filter((other) => other.message === first.message)).toEqual([]);
});

test.each([
  'run: { program: [x], out: [a] }',
  'run: { together: [{ program: [x], out: [a] }] }',
  'after: { program: [x], out: [a] }',
])('%s is one fault', (lines) => {
  expect(faultsOf(benchmark(lines))).toMatchObject([
    {
      message: 'a `program` stands only in `setup` or `reference`',
      hint: expect.stringContaining('never timed'),
    },
  ]);
});

test('structs merge from the defaults, and their arrays and sizes serve in expressions', () => {
  const suite = benchmark(`structs: { T: { s: "S[n]", tag: char } }
let: { bytes: sizeof(T) }`).replace('defaults:', 'defaults:\n  structs: { S: { x: float3 } }');
  expect(boundOf(suite).job.constants).toContainEqual(['bytes', 80n]);
});

test("a file that a program's argument names is given by its full path, and is part of the plan", () => {
  const suite = benchmark('setup: { program: [python3, make.py, --n=$n], out: [a] }');
  const [{ command }] = boundOf(suite, { files: { 'make.py': '' } }).job.setup;
  expect(command).toEqual(['python3', expect.stringMatching(/^(\/|\w:).*[/\\]make\.py$/), '--n=4']);
  const [system] = boundOf(suite.replace('python3', JSON.stringify(process.execPath))).job.setup;
  expect(system.hashes).toEqual([]);
  const hashWith = (text: string) => planOf(suite, { files: { 'make.py': text } }).hash;
  expect(hashWith('a')).toBe(hashWith('a'));
  expect(hashWith('a')).not.toBe(hashWith('b'));
});

test("a file beside the suite gets its full path as an option's value too, and one of the scratch folder does not", () => {
  const suite = benchmark('setup: { program: [make, --table=t.csv, --out=a.npy, -n=3], out: [a] }');
  const [step] = boundOf(suite, { files: { ...files, 'a.npy': '' } }).job.setup;
  expect(step).toMatchObject({
    command: ['make', expect.stringMatching(/^--table=.+[\\/]t\.csv$/), '--out=a.npy', '-n=3'],
    hashes: [expect.any(String)],
  });
});
