import { expect, test } from 'vitest';
import { benchmark, boundOf, faultsOf, identities } from './support.js';

const files = {
  'lib/base.yaml': `
defaults:
  source: k.cl
  parameters: { width: [1, 2], shape: [{ w: 1, h: 2 }, { w: 3, h: 4 }] }
  let: { n: 8 * width }
  buffers: { a: { type: float, length: n } }
  run: { kernel: k, args: [a], global: n }
benchmarks: { one: {}, two: {} }`,
  'lib/k.cl': 'kernel void k(global float *a) {}',
};

const taking = (entry: string, rest = '') => `include: { suite: lib/base.yaml, ${entry} }\n${rest}`;

test('taken benchmarks run under the name of the suite that takes them, and find their own files', () => {
  const suite = taking('benchmarks: { first: one }, set: { width: [4, 8], w: 5, h: 6 }');
  expect(identities(suite, { files })).toEqual(
    [4, 8].map((width) => ({ suite: 'suite', benchmark: 'first', parameters: { width } })),
  );
});

test('a bare name is a shipped suite, and `set` takes a range', () => {
  const suite =
    'include: { suite: bandwidth, benchmarks: copy, set: { width: { from: 1, to: 4, times: 2 }, group: 64 } }';
  expect(identities(suite).map(({ parameters }) => parameters.width)).toEqual([1, 2, 4]);
});

test('setting only one of two parameters that move together is a fault', () => {
  expect(faultsOf(taking('set: { w: 5 }'), { files })).toMatchObject([
    { message: '`w` moves together with `h`', hint: 'set them all' },
  ]);
});

test('a file that is only named keeps its own name', () => {
  const suites = identities('include: lib/base.yaml', { files }).map(({ suite }) => suite);
  expect(suites).toEqual(Array(8).fill('base'));
});

test('`set` goes over the defaults, and a benchmark of the same name over both', () => {
  const lengthOf = (rest: string) =>
    boundOf(taking('benchmarks: two, set: { width: lanes }', `defaults: { let: { lanes: 3 } }\n${rest}`), {
      files,
    }).job.buffers[0].length;
  expect(lengthOf('')).toBe(24);
  expect(lengthOf('benchmarks: { two: { let: { width: 5 } } }')).toBe(40);
});

test.each([
  [taking('benchmarks: tow'), 'that suite has no benchmark `tow`'],
  [taking('set: { wide: 2 }'), 'no benchmark taken here has a parameter or `let` value `wide`'],
  ['include: [{ suite: lib/base.yaml }, { suite: lib/base.yaml, benchmarks: one }]', 'are named `one`'],
  ['include: { suite: gone.yaml }\nbenchmarks: { one: { let: { n: 2 } } }', 'gone.yaml'],
  ['include: { suite: suite.yaml }', 'cycle'],
])('%s is one fault', (suite, message) => {
  expect(faultsOf(suite, { files })).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  ['target: 90a', '`90a` is not a PTX target'],
  ['source: lib/k.cl\nbinary: lib/k.cl', '`source` and `binary` are both given'],
])('%s is refused', (lines, message) => {
  expect(faultsOf(benchmark(lines), { files })).toMatchObject([{ message }]);
});

test('a suite may still call a value `bfloat16`', () => {
  const suite = benchmark('let: { bfloat16: 6 }\nbuffers: { a: { type: float, length: bfloat16 } }');
  expect(boundOf(suite).job.buffers[0].length).toBe(6);
});
