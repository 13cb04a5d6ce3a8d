import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { caseKey } from '../../src/core/stored/identity.js';
import { type Case, identityOf } from '../../src/pipeline/plan/case.js';
import { shardOf } from '../../src/pipeline/plan/matrix/shard.js';
import { listCases, makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { scratch } from '../support/bench.js';

interface Shape {
  sizes: number;
  widths: number;
  defines: string;
  sparse?: boolean;
}

/** Each shape is a suite of its own, in a new folder each time. */
function casesOf(shapes: Shape[], reversed = false) {
  const suites = shapes.map(({ sizes, widths, defines, sparse }, at) => [
    `suite${at}.yaml`,
    `
benchmarks:
  bench:
    code: kernel void k() {}
    parameters: { n: { from: 1, to: ${sizes} }, width: { from: 1, to: ${widths} } }
    let: { twice: 2 * width, more: twice + 1 }
    where: [${sparse ? '(n + width) % 3 != 0' : true}]
    defines: ${defines}
    run: { kernel: k, global: n }
`,
  ]);
  const folder = scratch(Object.fromEntries(suites));
  const paths = suites.map(([name]) => join(folder, name as string));
  return listCases(makePlan(loadSuites(reversed ? paths.reverse() : paths)));
}

function allShards(cases: Case[], count: number) {
  return Array.from({ length: count }, (_, at) => shardOf(cases, { index: at + 1, count }));
}

const keys = (cases: Case[]) => cases.map((each) => caseKey(identityOf(each))).sort();
const values = (cases: Case[], name: string) => [
  ...new Set(cases.map((each) => identityOf(each).parameters[name])),
];

test('the shards of any plan are disjoint, complete, balanced, and the same anywhere', {
  tags: 'long',
}, () => {
  const shape = fc.record({
    sizes: fc.integer({ min: 1, max: 9 }),
    widths: fc.integer({ min: 1, max: 5 }),
    defines: fc.constantFrom('{}', '[width]', '[n, width]', '{ A: $more }'),
    sparse: fc.boolean(),
  });
  const property = fc.property(
    fc.array(shape, { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 1, max: 24 }),
    (shapes, count) => {
      const cases = casesOf(shapes);
      const shards = allShards(cases, count);
      const lengths = shards.map(({ length }) => length);
      expect(keys(shards.flat())).toEqual(keys(cases));
      expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThanOrEqual(1);
      expect(allShards(casesOf(shapes, true), count).map(keys)).toEqual(shards.map(keys));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(['[width]', '{ A: $more }'])('cases that share a build through %s stay together', (defines) => {
  const shards = allShards(casesOf([{ sizes: 5, widths: 4, defines }]), 2);
  expect(shards.map((shard) => values(shard, 'width'))).toEqual([
    [1, 3],
    [2, 4],
  ]);
});

test('where one build must be split, each shard gets small and large sizes', () => {
  const shards = allShards(casesOf([{ sizes: 6, widths: 1, defines: '{}' }]), 3);
  expect(shards.map((shard) => values(shard, 'n'))).toEqual([
    [1, 4],
    [2, 5],
    [3, 6],
  ]);
});
