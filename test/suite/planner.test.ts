// @module-tag long

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edgy, models, Undefined, type Values } from '../expression/model.js';
import { benchmark, planOf } from './support.js';

const NAMES = ['p', 'q', 'r', 's'];
const axis = fc.uniqueArray(edgy, { minLength: 1, maxLength: 4 });

test('the planner finds the cases that brute force finds, in the same order', () => {
  const conditions = fc.array(models([...NAMES, 'total'], []).bool, { maxLength: 3 });
  fc.assert(
    fc.property(fc.tuple(axis, axis, axis, axis), conditions, (axes, where) => {
      let combinations: Values[] = [{}];
      for (const [at, name] of NAMES.entries())
        combinations = combinations.flatMap((others) =>
          axes[at].map((value) => ({ ...others, [name]: value })),
        );
      // A condition that cannot be evaluated is a fault only where no other excludes the combination.
      let faulty = false;
      const expected = combinations.filter((values) => {
        const verdicts = where.map(({ value }) => {
          try {
            return value({ ...values, total: BigInt(values.p) + BigInt(values.r) });
          } catch (error) {
            if (error instanceof Undefined) return undefined;
            throw error;
          }
        });
        faulty ||= verdicts.includes(undefined) && !verdicts.includes(false);
        return !verdicts.includes(false);
      });
      const suite =
        benchmark(`parameters: { n: null, ${NAMES.map((name, at) => `${name}: [${axes[at].join(', ')}]`).join(', ')} }
let: { total: p + r }
where: ${JSON.stringify(where.map(({ text }) => text))}`);
      if (faulty || expected.length === 0) {
        expect(() => planOf(suite)).toThrow(faulty ? 'in the case' : 'leaves no case');
        return;
      }
      const [space] = planOf(suite).spaces;
      expect([...space.cases()].map(({ values }) => Object.fromEntries(values))).toEqual(expected);
      const { cases, removed } = space.census();
      expect(cases).toBe(expected.length);
      expect(removed.reduce((total, { count }) => total + count, cases)).toBe(combinations.length);
    }),
    { seed: 1, numRuns: 200, endOnFailure: true },
  );
});
