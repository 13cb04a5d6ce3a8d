// Loops, lanes and parts of buffers, as the planner sees them.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Area, overlap, rowAt, rowsIn } from '../../src/core/protocol/steps/area.js';
import { listCases } from '../../src/pipeline/plan/plan.js';
import { benchmark, boundOf, faultsOf, planOf } from './support.js';

const BUFFERS = `buffers:
  b: { type: float, length: 4 }
  g: { type: float, shape: [4, 4] }
  h: { type: float, length: 4, memory: host }
  p: { type: float, image: [2, 2] }
  v: { type: float4, length: 1Mi }`;
const until = (condition: string, step = '{ fill: a, with: 0 }') =>
  `{ for: { t: 5 }, until: "${condition}", do: ${step} }`;

test.each([
  [`run: ${until('a[0]')}`, 'true or false is needed'],
  [`run: ${until('a[4] == 0')}`, 'out of range'],
  [`run: ${until('b[0] == 0')}`, 'reads no buffer that the loop writes'],
  [`run: ${until('v[0] == 0', '{ fill: v, with: 0 }')}`, 'at most 1048576 bytes'],
  [`run: ${until('a[0] == 0')}\nbatch: 2`, '`until` needs `batch: 1`'],
  [`run: ${until('a[0] == 0').replace('5', '0')}`, 'has no iterations'],
  [`run: ${until('a[0] == 0', '{ fill: a, with: 0, name: x }')}\ntimer: host`, 'cannot be timed apart'],
  ['run: { until: "a[0] == 0", do: { fill: a, with: 0 } }', 'has no `for`'],
  ['bytes: turns', '`turns` is not defined'],
  [`run: ${until('a[0] == 0')}\nitems: turns('u')`, "no loop of `run` with `until` is named 'u'"],
  [`metrics: { e: { value: "max_error('x')" } }`, "no check is named 'x'"],
  ['validate: [{ name: x, check: "a[0] > 0" }, { name: x, check: "a[1] > 0" }]', 'two checks are named'],
  ['run: { together: [{ fill: a, with: 0 }, { copy: a, to: b }] }', 'writes `a`, which another lane reads'],
  ['run: { together: [{ copy: a, to: g, at: 3 }, { copy: b, to: g, at: 6 }] }', 'another lane writes'],
  ['run: { together: [{ fill: a, with: 0 }, { kernel: k, args: [a], global: 1 }] }', 'another lane'],
  ['run: { together: [{ fill: h, with: i }] }\ntimer: host', 'cannot stand in a lane'],
  [`run: { together: [${until('a[0] == 0')}] }`, '`until` cannot stand in a lane'],
  ['run: { together: [{ together: [{ fill: a, with: 0 }] }] }', 'lanes of its own'],
  ['run: { copy: a, to: g, at: 13 }', 'ends at element 17, but `g` has 16'],
  ['run: { copy: g, from: [3, 0], to: p }', 'ends at 5, but the width of `g` is 4'],
  ['run: { copy: a, from: [1, 1], to: b, size: 1 }', 'has 2 dimensions, but `a` has 1'],
  ['run: { copy: a, from: 1, to: b, at: 1 }', 'needs a `size`'],
  ['run: { copy: a, to: v, size: 3 }', 'no whole number of float4'],
  ['run: { copy: a, from: 0, to: a, at: 1, size: 2 }', 'overlap'],
  ['run: { copy: g, from: [1, 1], to: p }', 'is narrower'],
])('%s', (lines, message) => {
  const faults = faultsOf(benchmark(`${BUFFERS}\n${lines}`));
  expect(faults.map((fault) => fault.message)).toEqual([expect.stringContaining(message)]);
});

test('lanes may write the two halves of each row', () => {
  const half = (x: number) => `{ copy: a, to: g, at: [${x}, 0], size: [2, 2] }`;
  expect(faultsOf(benchmark(`${BUFFERS}\nrun: { together: [${half(0)}, ${half(2)}] }`))).toEqual([]);
});

test('areas overlap where they have a byte in common', () => {
  const small = fc.integer({ min: 1, max: 4 });
  const area = fc
    .tuple(fc.nat(30), small, small, small, fc.nat(4), fc.nat(2))
    .map(([offset, bytes, rows, slices, gap, spare]): Area => {
      const rowPitch = bytes + gap;
      return { offset, size: [bytes, rows, slices], rowPitch, slicePitch: rowPitch * (rows + spare) };
    });
  const bytesOf = (each: Area) =>
    Array.from(
      { length: rowsIn(each) * each.size[0] },
      (_, at) => rowAt(each, Math.floor(at / each.size[0])) + (at % each.size[0]),
    );
  fc.assert(
    fc.property(area, area, (a, b) => overlap(a, b) === bytesOf(a).some((at) => bytesOf(b).includes(at))),
    { seed: 1, numRuns: 300 },
  );
});

test('the turns of a loop share a step that does not use their index', () => {
  const { run } = boundOf(benchmark('run: { for: { x: 2, y: 500 }, do: { fill: a, with: x } }')).job;
  expect([run.length, new Set(run).size, run[999]]).toMatchObject([1000, 2, { with: 1 }]);
});

test('a long loop is checked at its ends, and worked out in full for a run', () => {
  const loop = (value: string) => benchmark(`run: { for: { x: 1000 }, do: { fill: a, with: "${value}" } }`);
  expect(faultsOf(loop('[1, 2][div(x, 499)]'))[0].message).toContain('out of range');
  const plan = planOf(loop('x'));
  const { bound } = plan.bindings.of(listCases(plan)[0]);
  expect(bound.job.run.map((step) => step.with)).toEqual(Array.from({ length: 1000 }, (_, x) => x));
});
