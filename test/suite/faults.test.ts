import { expect, test } from 'vitest';
import { benchmark, faultsOf } from './support.js';

function expectOne(suite: string, text: string, line?: number) {
  const faults = faultsOf(suite, { files: { 'three.bin': 'abc', 'bad.npy': 'abcd' } });
  expect(faults.map(({ message, hint }) => `${message}; ${hint}`)).toEqual([expect.stringContaining(text)]);
  if (line) expect(faults[0].at.line).toBe(line);
}

/** A benchmark's lines, with one slip on the last of them, and a part of the one message that it must get. */
const SLIPS = [
  // YAML's traps
  ['run: { kernel: k, global: [round_up(n, 16), 4] }', 'quote the expression'],
  ['run: { kernel: k, global: min(n, max(1, 2)), local: 1 }', 'quote the expression'],
  ['buffers: { c: { type: int, length: min(n, 2) } }', 'quote the expression'],
  ['buffers: { c: { type: float, length: 4, fill: a[i] } }', 'quote the expression'],
  ['validate: [a[i] == 1]', 'quote the expression'],
  ['requires: ! done', 'quote the expression'],
  ['requires: !done', 'quote the expression'],
  ['requires: !(n > 9)', 'quote the expression'],
  ['requires: !has(1) && true', 'quote the expression'],
  ['bytes: !!int 4', 'suites have no tags'],
  ['bytes: n > 1 ? 2 : 3', 'if(c, a, b)'],
  ['code: kernel void k(global float *a) { a[0] = a[1] > 0 ? 1 : 2; }', 'write `code: |`'],
  ['validate: a[a[i]] == a[0] > 0 ? 1 : 2', 'if(c, a, b)'],
  ['validate:\n  - a[i] == n > 1 ? 2 : 3', 'if(c, a, b)'],
  ['validate:\n  - [1, 2, 3, 4] == a', 'quote the expression'],
  ["requires: 'gpu' == device.type", 'quote the expression'],
  [`defines: { T: float\${n} }`, 'quote the text'],
  ['bytes: 1\nbytes: 2', 'stands twice'],
  ['bytes: *nothing', 'no anchor'],
  ['let: &x { y: *x }', 'holds itself'],
  ['run: { kernel:k, global: 4 }', 'a space after the colon'],
  ['bytes:4', 'a space after the colon'],
  ['let:\n\tx: 1', 'indented with a tab'],
  ['bytes:\u00a04\nflops: 1', 'no-break space', 8],
  ['bytes: n\u00a0+ 1', 'U+00A0, as in text pasted'],
  ['bytes: n \u2212 1', 'U+2212, as in text pasted'],
  // Decimal commas
  ['bytes: 1,5', 'decimal comma'],
  ['parameters: { x: 1,5 }', 'decimal comma'],
  ['parameters:\n  x: 1,5', 'decimal comma'],
  ['parameters: { x: [0,5, 1,5] }', 'decimal comma'],
  ['run: { kernel: k, args: [a, 0,5], global: 4 }', 'decimal comma'],
  ['timeout: 1,5s', 'decimal comma'],
  ['iterations: { precision: 0,5% }', 'decimal comma'],
  // Keys and shapes
  ['valdate: a[i] == 1', 'did you mean `validate`?'],
  ['x-note: 1', 'unknown key `x-note`'],
  ['buffers: { a: { type: float, lenght: 4 } }', 'did you mean `length`?'],
  ['buffers: { a: { typ: float, length: 4 } }', 'did you mean `type`?'],
  ['run: { kernel: k, globl: 4 }', 'did you mean `global`?'],
  ['run: { fil: a, with: 0 }', 'did you mean `fill`?'],
  ['run: { kernel: k }', 'has no `global`'],
  ['run: k', 'must be a map or a list'],
  ['run: null', 'has no `run`', 7],
  ['buffers: [a]', 'must be a map'],
  ['parameters: [n]\nbytes: n', 'must be a map', 8],
  ['parameters: { x: 1,5 }\nwhere: x > 1', 'decimal comma', 8],
  ['let: [m]\nbytes: m', 'must be a map', 8],
  ['bufers: { c: { type: int, length: 4 } }\nbytes: sizeof(c)', 'did you mean `buffers`?', 8],
  ['paramters: { m: 1 }\ndefines: [m]', 'did you mean `parameters`?', 8],
  ['bytes: [1]', 'must be a single value'],
  ['source: x.cl\ncode: ""', 'both given'],
  ['source: none.cl', 'there is no file'],
  ['timer: hots', 'did you mean `host`?'],
  ['expect: cash', 'did you mean `cache`?'],
  ['timeout: 30', 'with its unit'],
  ['iterations: { min: 5, max: 2 }', 'above `max`'],
  ['let: { gone: null }', 'no inherited entry'],
  // Names
  ['defines: { X: $m }', '`m` is not a parameter'],
  ['defines: [m]', '`m` is not a parameter'],
  ['options: -DX=$', 'write `$$`'],
  ['let: { n: 1 }', '`n` is already'],
  ['buffers: { n: { type: int, length: 1 } }', '`n` is already'],
  ['setup: { for: { n: 2 }, do: { fill: a, with: 0 } }', '`n` is already'],
  ['validate: { check: "a[0] == 0", for: { n: 2 } }', '`n` is already'],
  ...['i', 'time', 'device', 'true', 'float4'].map((name) => [`parameters: { ${name}: 1 }`, 'reserved']),
  ['let: { x: y, y: 1 }', '`y` is not defined'],
  ['let: { x: 1 + }\nbytes: x\nflops: x', 'ends too early', 8],
  ['let: { k: 1, x: 2k }', 'ambiguous'],
  ['run: [{ fill: a, with: 0, name: x }, { fill: a, with: 1, name: x }]', 'two steps are named'],
  ['run: { fill: a, with: 0, name: wait }', 'cannot be named'],
  ["metrics: { m: { value: elapsed('x') } }", 'no step of `run` is named'],
  ['metrics: { m: { value: 1, better: more } }', 'not one of higher, lower'],
  ['bytes: time', 'only in `metrics`'],
  // Parameters
  ['parameters: { m: [] }', 'has no values'],
  ['parameters: { m: { from: 4, to: 1 } }', 'has no values'],
  ['parameters: { m: { from: 1, to: 4, step: 0 } }', 'never ends'],
  ['parameters: { m: { from: 1, to: 4, times: 1 } }', 'never ends'],
  ['parameters: { m: { from: 0, to: 4, times: 2 } }', 'never ends'],
  ['parameters: { m: { from: 4, to: 0, divide: 2 } }', 'never ends'],
  ['parameters: { m: { from: 0.5, to: 4 } }', 'whole number'],
  ['parameters: { m: [1Ki, 1024] }', 'two cases one identity'],
  ['parameters: { m: [2 * 4] }', 'looks like an expression'],
  ['parameters: { m: 4K }', 'is not a number'],
  ['parameters: { s: [{ w: 1, h: 2 }, { w: 3 }] }', 'differ in shape'],
  ['where: n', 'true or false is needed'],
  ['where: if(n > 4, [1], [2])[0] == 2', 'changes from case to case'],
  ['parameters: { T: [int, flaot] }\nwhere: sizeof(T) > 1', 'did you mean `float`?'],
  ['where: n > 4', 'leaves no case'],
  ['where: device.maxAlloc > n', 'move the condition to `requires`'],
  ['let: { x: device.maxAlloc }\nwhere: x > n', 'move the condition to `requires`'],
  ['where: sizeof(a) > n', 'parameters and `let` values'],
  ['requires: sizeof(a) > n', 'parameters and `let` values'],
  // Buffers
  ['buffers: { a: { type: flaot, length: 4 } }\nvalidate: a[i] == 1', 'did you mean `float`?', 8],
  ['buffers: { a: { type: float } }', 'has no `length`'],
  ['buffers: { a: { type: float, length: 0 } }', 'at least 1'],
  ['buffers: { a: { type: float, length: 4, image: [4] } }', 'both `length` and `image`'],
  ['buffers: { a: { type: float3, image: [4] } }', 'no images of float3'],
  ['buffers: { a: { type: float4, fill: [1, 2] } }', 'no whole number of float4'],
  ['buffers: { a: { type: float, length: 1, fill: [1, 2] } }', 'has 2 components'],
  ['buffers: { a: { type: uchar, length: 300, fill: i } }', 'at i=299, `i` is 299, outside the range'],
  ['buffers: { a: { type: int, length: 4, fill: 0.5 } }', 'holds whole numbers'],
  ['buffers: { a: { type: half, length: 4, fill: 1M } }', 'outside the range of `half`'],
  ['buffers: { a: { type: int, length: 4, fill: randon } }', 'did you mean `random`?'],
  ['buffers: { a: { type: int, length: 4, fill: { random: [2, 2] } } }', 'is empty'],
  ['buffers:\n  a: { type: int, length: 4, fill: "z[i]" }\n  z: { type: int, length: 4 }', 'not defined', 9],
  ['buffers: { a: { type: int, fill: { file: three.bin } } }', 'no whole number of int'],
  ['buffers: { a: { type: int, fill: { file: bad.npy } } }', 'not a NumPy file'],
  ['buffers: { a: { type: int, length: 4, memory: host } }', 'kernels cannot reach', 5],
  // Steps
  ['run: { kernel: k, global: n / 3 }', '`n / 3` is 1.33, but a global size is a whole number'],
  ['run: { kernel: k, global: [4, 4], local: 2 }', '`global` has 2'],
  ['run: { kernel: k, global: [1, 1, 1, 1] }', 'at most 3'],
  ['run: { kernel: k, global: 4, args: [{ type: int4, value: [1, 2] }] }', 'one value or 4'],
  ['buffers: { c: { type: int, length: 5 } }\nrun: { copy: a, to: c }', 'equal size'],
  ['run: { fill: a, with: i }', 'a fill is a constant'],
  ['run: { allocate: a }', '`timer: host`'],
  ['buffers: { c: { type: int, length: 4 } }\nrun: { copy: a, to: c, via: map }', '`timer: host`'],
  ['buffers: { c: { type: int, length: 4, memory: pinned } }\nrun: { fill: c, with: i }', '`timer: host`'],
  [
    'buffers: { a: &h { type: int, length: 4, memory: host }, c: *h }\nrun: { copy: a, to: c }',
    '`timer: host`',
  ],
  ['run: { fill: a, with: 0, when: n > 4 }', 'performs no step'],
  ['run: []', 'performs no step', 7],
  ['setup: { fill: z, with: 0, when: false }', '`z` is not defined'],
  ['cache: cold\nbatch: 2', 'needs `batch: 1`'],
  ['buffers: { a: { type: int, length: 4, reset: true } }\nbatch: 2', 'needs `batch: 1`'],
  // Checks
  ['validate: a[i]', 'true or false is needed'],
  ['validate: a[i + 1] == a[i]', 'index 4 in `a[i + 1]` is out of range'],
  ['validate: sum(k, 5, a[k]) == 1', 'out of range'],
  ['validate: a == [1, 2]', 'compares 4 components with 2'],
  ['validate: a[2 * i] == 1', 'give `i` its range'],
  ['buffers: { c: { type: int, length: 5 } }\nvalidate: a[i] == c[i]', 'equal counts'],
  ['validate: { check: "a[k] == 1", for: { k: 0 } }', 'no points'],
  ['validate: { check: "a[k] == 1", for: { k: [] } }', 'no points'],
  ['validate: n == 4', 'reads no buffer that `run` uses'],
  ['buffers: { c: { type: int, length: 4 } }\nvalidate: c[i] == 1', 'reads no buffer that `run` uses'],
  ['validate: { check: "a[i] == 1", tolerance: { abs: -1 } }', '0 or more'],
  ['validate: { check: "a[i] == 1", tolerance: 1e-3 }', 'must be a map'],
] as [string, string, number?][];

test.each(SLIPS)('%j gets one message', (lines, text, line) => {
  expectOne(benchmark(lines), text, line ?? 7 + lines.split('\n').length);
});

test.each([
  ['', 'empty'],
  ['- 1', 'must be a map'],
  ['name: x', 'has no `benchmarks`'],
  ['benchmark: {}', 'did you mean `benchmarks`?'],
  ['version: 2\nnovelty: 1', 'upgrade'],
  ['include: none.yaml', 'there is no file'],
  ['benchmarks:\n  b:\n    let:\n      x: 1\n\ty: 2\n    buffers:\n      a: 1\n    run: 1', 'a tab'],
  ['```yaml\n# a suite\nname: x\nbenchmarks: {}', 'Markdown fence'],
  ['description:\n', 'has no `benchmarks`'],
  ['defaults: [1]\nbenchmarks: { b: {} }', 'must be a map'],
  ['a: 1\n---\nb: 2', 'one YAML document'],
])('the suite %j gets one message', (suite, text) => expectOne(suite, text));

test('a fault that only some cases have names one of them, once', () => {
  expect(
    faultsOf(benchmark('parameters: { w: [1, 3, 5] }\nrun: { kernel: k, global: n / w }')),
  ).toMatchObject([{ context: 'n=4 w=3', hint: 'add `where: [n % w == 0]`, or write `ceil_div(n, w)`' }]);
});

test('faults of every stage are reported together, in order', () => {
  const lines = ['colour: red', 'flops: !x', 'bytes: z', 'warmup: n / 3', 'validate: a[n] == 1'];
  expect(faultsOf(benchmark(lines.join('\n'))).map(({ at }) => at.line)).toEqual([8, 9, 10, 11, 12]);
});
