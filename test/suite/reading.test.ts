import { expect, test } from 'vitest';
import type { Launch } from '../../src/core/protocol/job.js';
import { caseKey } from '../../src/core/stored/identity.js';
import { benchmark, boundOf, faultsOf, identities, parametersOf, planOf } from './support.js';

const sourceOf = (suite: string, files?) => (boundOf(suite, { files }).job.run[0] as Launch).program;

test('text takes values as the file spells them', () => {
  const { source } = sourceOf(
    benchmark(`parameters: { big: 18446744073709551615, size: 1Ki, x: 1.0, on: true, w: 1 }
let: { half_n: n / 2, mode: 'fast', pick: "if(on, 'yes', 'no')" }
code: "// $size"
defines:
  A: $big $size $x $on $half_n $mode $pick
  B: \${size}u $$size 1.0 0x10 true
  T: float$w`),
  );
  expect(source).toContain('#define A 18446744073709551615 1024 1.0 1 2.0 fast yes\n');
  expect(source).toContain('#define B 1024u $size 1.0 0x10 true\n');
  expect(source).toContain('#define T float\n');
  expect(source).toContain('// $size');
});

test('names and descriptions are not substituted, and a name defaults to that of the file', () => {
  const { benchmark: read } = planOf(`name: $n\n${benchmark('description: costs $n')}`).spaces[0];
  expect([read.suite, read.description]).toEqual(['$n', 'costs $n']);
  expect(identities(`version: 1\n${benchmark()}`)[0].suite).toBe('suite');
});

test('`defines` may list names', () => {
  expect(sourceOf(benchmark('let: { m: n + 1 }\ndefines: [n, m]')).source).toMatch(
    /#define n 4\n.*#define m 5\n/s,
  );
});

test('anchors and merge keys work, and `x-` keys are ignored', () => {
  const suite = `x-shared: &shared { type: int, length: 2 }\n${benchmark('buffers: { a: { <<: *shared, length: 3 }, c: *shared }')}`;
  expect(boundOf(suite).job.buffers).toMatchObject([
    { type: { scalar: 'int' }, length: 3, memory: 'device', access: 'read-write', reset: false },
    { length: 2 },
  ]);
});

test('defaults merge by name: an entry is replaced whole and keeps its place, and null removes it', () => {
  const suite = `defaults:
  source: none.cl
  parameters: { p: 1, q: 2, r: 3 }
  let: { x: 1, y: x + 1 }
  defines: { A: 1, B: 2 }
  buffers: { a: { type: int, length: 9, fill: 1 }, gone: { type: int, length: 1 } }
  metrics: { m: { value: 1 }, o: { value: 2 } }
  validate: ["a[0] == 1", "a[1] == 1"]
  run: { kernel: k, global: 1 }
benchmarks:
  b:
    code: "// own"
    parameters: { s: 4, p: 5, q: null }
    let: { x: 7 }
    defines: { A: null, C: 3 }
    buffers: { a: { type: int, length: 2 }, gone: null }
    metrics: { m: null }
    validate: a[0] == 2`;
  const { job, metrics } = boundOf(suite);
  expect(job.constants.join(' ')).toBe('p,5 r,3 s,4 x,7 y,8');
  expect(job.buffers).toMatchObject([{ length: 2, fill: { kind: 'poison' } }]);
  expect(job.checks).toHaveLength(1);
  expect(metrics.map(({ name }) => name)).toEqual(['o']);
  expect(sourceOf(suite).source.match(/#define .*|\/\/ own/g)).toEqual([
    '#define B 2',
    '#define C 3',
    '// own',
  ]);
});

test('the settings have their defaults, and their units', () => {
  expect(boundOf(benchmark()).settings).toMatchObject({
    timer: 'device',
    statistic: 'median',
    cache: 'warm',
    batch: 1,
    warmup: undefined,
  });
  const lines =
    'iterations: { min: 3, time: 2s, precision: 0.5% }\ntimeout: 30s\nexpect: [cache, race]\ncache: cold';
  expect(boundOf(benchmark(lines)).settings).toMatchObject({
    iterations: { min: 3, time: 2e9, precision: 0.005 },
    timeout: 30e9,
    expect: ['cache', 'race'],
    cache: 'cold',
  });
});

test('an included suite keeps its name, its defaults and its folder, and is read once', () => {
  const files = {
    'sub/other.yml': 'benchmarks: { o: { source: [k.cl, ../l.cl], run: { kernel: k, global: 1 } } }',
    'sub/k.cl': '// first',
    'l.cl': '// second',
  };
  const suite = `include: [sub/other.yml, sub/../sub/other.yml]\n${benchmark()}`;
  expect(identities(suite, { files })).toEqual([
    { suite: 'other', benchmark: 'o', parameters: {} },
    { suite: 'suite', benchmark: 'b', parameters: { n: 4 } },
  ]);
  expect(sourceOf(suite, files).source).toMatch(/first\n.*\n\/\/ second/);
});

test('an identity does not depend on spelling, order or `let`, and two cases may not share one', () => {
  const keyOf = (lines: string) => caseKey(identities(benchmark(lines))[0]);
  expect(keyOf('parameters: { x: 1Ki, y: on }\nlet: { z: 1 }')).toBe(
    keyOf('parameters: { y: on, x: 1024.0 }'),
  );
  const files = { 'twin.yaml': `name: suite\n${benchmark()}` };
  expect(faultsOf(`include: twin.yaml\n${benchmark()}`, { files })[0].message).toContain(
    'suite/b n=4 is also in',
  );
});

test.each([
  ['4MiB', [4194304]],
  ['[float, 2.5, true, 9007199254740993]', ['float', 2.5, true, '9007199254740993']],
  ['{ from: 1, to: 20, times: 4 }', [1, 4, 16]],
  ['{ from: 20, to: 3, divide: 2 }', [20, 10, 5]],
  ['{ from: 0, to: 9, step: 4 }', [0, 4, 8]],
  ['{ from: 1, to: 3 }', [1, 2, 3]],
  ['{ from: 1, to: -2, step: -2 }', [1, -1]],
])('the parameter %s', (axis, values) => {
  expect(parametersOf(`parameters: { n: ${axis} }`)).toEqual(values.map((n) => ({ n })));
});

test('values move together, and `where` leaves combinations out', () => {
  expect(
    parametersOf('parameters: { n: [1, 2], s: [{ w: 1, h: 2 }, { h: 4, w: 3 }] }\nwhere: n != w'),
  ).toEqual([
    { n: 1, w: 3, h: 4 },
    { n: 2, w: 1, h: 2 },
    { n: 2, w: 3, h: 4 },
  ]);
});

test.each(['constructor', '__proto__', 'toString', 'hasOwnProperty'])(
  '`%s` is a name like any other',
  (name) => {
    const as = (lines: string) => benchmark(lines.replaceAll('NAME', name));
    expect(
      Object.entries(identities(as('parameters: { NAME: 3 }\nwhere: NAME > 1'))[0].parameters),
    ).toContainEqual([name, 3]);
    expect(sourceOf(as('let: { NAME: 3 }\ndefines: [NAME]')).source).toContain(`#define ${name} 3`);
    expect(boundOf(as('buffers: { NAME: { type: int, length: 1 } }')).job.buffers[1].name).toBe(name);
    expect(identities(benchmark().replace('  b:', `  ${name}:`))[0].benchmark).toBe(name);
    for (const lines of [
      'NAME: 1',
      'timer: NAME',
      'timeout: 1NAME',
      'bytes: 1NAME',
      'options: $NAME',
      'iterations: { NAME: 1 }',
      'buffers: { a: { type: NAME, length: 1 } }',
      'buffers: { a: { type: int, length: 1, NAME: 1 } }',
      'validate: { check: "a[0] == 1", tolerance: { NAME: 1 } }',
      'metrics: { m: { value: "elapsed(\'NAME\')" } }',
      'parameters: { NAME: { from: 1 } }',
    ])
      expect(faultsOf(as(lines)), lines).toHaveLength(1);
  },
);

test('`where` takes the size of a type that a parameter names', () => {
  expect(parametersOf('parameters: { T: [char, float3, int] }\nwhere: sizeof(T) <= n')).toEqual([
    { n: 4, T: 'char' },
    { n: 4, T: 'int' },
  ]);
});
