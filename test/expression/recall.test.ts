import { expect, test } from 'vitest';
import { compilePass } from '../../src/core/expression/checks/pass.js';
import { type Contents, scopeWith, verification, written } from './support.js';

const COUNT = 2 ** 17;
const all = (value: number): Contents['a'] => ['uint', new Uint32Array(COUNT).fill(value)];

/** The failures of a check that was verified on ones and is then tried on twos, which a recalled value does not see. */
function failuresOnTwos(text: string, total: number[]) {
  const { result, recalled } = verification(text, { total: ['uint', total], a: all(1) });
  expect(result.failures).toBe(0);
  const scope = scopeWith({ total: ['uint', total], a: all(2) });
  const options = { sampler: () => 0, allowances: false, stops: false, recalled } as const;
  return compilePass({ condition: written(text), loops: [] }, scope, options).run()?.failures;
}

test.each([
  'total[0] == sum(a)',
  'total[0] == uint(sum(a))',
  'abs(total[0] - sum(k, count(a), a[k])) < 1',
  'total[0] == fold(k, count(a), x, 0, uint(x + a[k]))',
])('the long loop of `%s` is not run again', (text) => {
  expect(failuresOnTwos(text, [COUNT])).toBe(0);
});

test('only the first point is recalled', () => {
  expect(failuresOnTwos('total[i] == sum(a)', [COUNT, COUNT, COUNT])).toBe(2);
});

test("a value that depends on a loop's index is not taken for another iteration's", () => {
  const text = 'all(t, 2, total[t] == sum(k, count(a), t * a[k]))';
  const { recalled } = verification(text, { total: ['uint', [0, COUNT]], a: all(1) });
  expect(recalled).toEqual([
    expect.objectContaining({ value: true, names: expect.arrayContaining(['total']) }),
  ]);
});
