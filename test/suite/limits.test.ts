// Without its limit, each of these would outlast the test's own timeout or overflow the stack.

import { expect, test } from 'vitest';
import { benchmark, faultsOf, identities } from './support.js';

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at));
const axes = (count: number, to: number) =>
  `parameters: { ${lines(count, (at) => `p${at}: { from: 1, to: ${to} }`).join(', ')} }`;
const huge = 'buffers: { a: { type: float, length: 1Gi } }';

test.each([
  ['a large file', `# ${'x'.repeat(2 ** 20)}`, 'limit of 1 MiB'],
  ['deep brackets', `x-a: ${'['.repeat(10000)}${']'.repeat(10000)}`, /nests (too deeply|deeper)/],
  ['open brackets', `x-a: ${'{a: ['.repeat(10000)}`, /nests (too deeply|deeper)/],
  ['deep lists', `x-a:\n${'- '.repeat(10000)}1`, /nests (too deeply|deeper)/],
  ['deep indentation', lines(100, (at) => `${' '.repeat(at)}x-a:`).join('\n'), 'nests deeper'],
  [
    'an alias bomb',
    `x-0: &a0 1\n${lines(40, (at) => `x-${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join('\n')}`,
    'aliases are expanded',
  ],
  [
    'a bomb of long aliases',
    `x-0: &a0 [${'1 '.repeat(200000)}]\n${lines(14, (at) => `x-${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join('\n')}`,
    'aliases are expanded',
  ],
  ['an include cycle', 'include: suite.yaml', 'form a cycle'],
  ['a huge range', benchmark('parameters: { n: { from: 1, to: 1000G } }'), 'more than 100000 values'],
  ['too many cases', benchmark(axes(9, 100)), 'one run takes at most 100000'],
  ['too many combinations', benchmark(`${axes(9, 100)}\nwhere: p8 == 0`), 'combinations to look at'],
  ['a loop in `where`', benchmark('parameters: { n: [1, 1000G] }\nwhere: sum(k, n, 1.0) > 0'), 'operations'],
  [
    'a huge loop',
    benchmark('setup: { for: { x: 1G }, do: { fill: a, with: 0 } }'),
    'more than 100000 values',
  ],
  ['nested loops', benchmark('setup: { for: { x: 9k, y: 9k, z: 9k }, do: [] }'), 'more than 100000 steps'],
  [
    'long loops in many cases',
    benchmark(`${axes(1, 5000)}\nsetup: { for: { x: 9k, y: 9k }, do: [] }`),
    'more than 100000 steps',
  ],
  ['a huge batch', benchmark('batch: 1G'), 'at most 1000000'],
  ['too many samples', benchmark('iterations: 1G'), 'at most 1000000'],
  ['a costly check', benchmark(`${huge}\nvalidate: a[i] == sum(k, 1Gi, a[k] * i)`), /hours.*`sample: 4096`/s],
  ['a costly check without `i`', benchmark(`${huge}\nvalidate: all(k, 1Gi, a[k] == sum(a))`), /hours/],
  [
    'a costly fill',
    benchmark('buffers: { a: { type: float, length: 1Gi, fill: "sum(k, 1M, k)" } }'),
    'hours',
  ],
  [
    'nested folds',
    benchmark(`bytes: ${lines(30, (at) => `fold(k${at}, 1, x${at}, 0, `).join('')}1${')'.repeat(30)}`),
    'nests too many loops',
  ],
  [
    'a long chain of `let`',
    benchmark(
      `let: { x0: n, ${lines(9000, (at) => `x${at + 1}: x${at} + 1`).join(', ')} }\nwhere: x9000 > 0`,
    ),
    'at most 256',
  ],
  [
    'many indices',
    benchmark(`setup: { for: { ${lines(9000, (at) => `x${at}: 1`).join(', ')} }, do: [] }`),
    'at most',
  ],
])('%s is refused', (_, suite, message) => {
  expect(() => identities(suite)).toThrow(message);
});

test('includes may not nest without end', () => {
  const files = Object.fromEntries(lines(40, String).map((at) => [`${at}.yaml`, `include: ${+at + 1}.yaml`]));
  expect(() => identities('include: 0.yaml', { files })).toThrow('includes nest deeper than 32');
});

test('`sample` makes a costly check affordable', () => {
  expect(
    identities(benchmark(`${huge}\nvalidate: { check: "a[i] == sum(k, 1Gi, a[k] * i)", sample: 4 }`)),
  ).toHaveLength(1);
});

test.each(['innermost', 'outermost'])('structs nest 32 deep and no deeper, declared %s first', (first) => {
  const nested = (depth: number) => {
    const structs = ['S0: { v: int }', ...lines(depth, (at) => `S${at + 1}: { m: S${at} }`)];
    if (first === 'outermost') structs.reverse();
    return benchmark(
      `structs: { ${structs.join(', ')} }\nbuffers: { a: { type: S${depth}, length: 4, fill: 0 } }`,
    );
  };
  const tooDeep = ['structs nest deeper than 32 levels'];
  const messages = [32, 33, 5000].map((depth) => faultsOf(nested(depth)).map(({ message }) => message));
  expect(messages).toEqual([[], tooDeep, tooDeep]);
});
