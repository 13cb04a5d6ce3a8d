import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identityOf } from '../../src/pipeline/plan/case.js';
import { listCases, makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { bench } from '../support/bench.js';
import { stored, V1 } from './support.js';

test('a suite with every released key plans to the same cases, in the same order', async () => {
  const { stdout, stderr } = await bench(['plan', join(V1, 'every-key/suite.yaml'), '--json']);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(stored('every-key/plan.json')));
});

const SHIPPED = JSON.parse(stored('shipped-suites.json'));

test.each([...new Set<string>(SHIPPED.map(({ file }) => file))])(
  'the shipped suite %s keeps its benchmarks, their parameters, and the names that --set takes',
  (name) => {
    const plan = makePlan(loadSuites([name]));
    const cases = listCases(plan).map(identityOf);
    for (const { suite, benchmark, parameters, let: lets } of SHIPPED.filter(({ file }) => file === name)) {
      const own = cases.filter((each) => each.suite === suite && each.benchmark === benchmark);
      // A further parameter would give every case a new identity, and part it from stored results.
      expect(Object.keys(own[0]?.parameters ?? { missing: 0 }).sort(), benchmark).toEqual(
        Object.keys(parameters).sort(),
      );
      for (const [parameter, values] of Object.entries<unknown[]>(parameters)) {
        const now = own.map((each) => each.parameters[parameter]);
        expect(now, `${benchmark} ${parameter}`).toEqual(expect.arrayContaining(values));
      }
      const space = plan.spaces.find((each) => each.benchmark.name === benchmark);
      expect(
        space?.benchmark.lets.map((each) => each.name),
        benchmark,
      ).toEqual(expect.arrayContaining(lets));
    }
  },
);
