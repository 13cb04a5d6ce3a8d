import { expect, test } from 'vitest';
import { judge } from '../../src/commands/compare/judge.js';
import { results, timed } from '../report/made-up.js';
import { bench, scratch } from '../support/bench.js';
import { scripted } from '../support/scripted.js';
import { byCost, compareIn, costing } from './support.js';

const GATE = ['old.yaml', 'new.yaml', '--require-faster', '3%'];
const sides = (cost, more = '') =>
  scratch({ 'old.yaml': costing(1, '[1, 2]') + more, 'new.yaml': costing(cost, '[1, 2]') + more });

test.each([
  [0.9, ''],
  ['if(n == 1, 0.9, 1)', ''],
  [0.98, 'it is not shown to save 3% of the time'],
  [1, 'it is not shown to save 3% of the time'],
  ['if(n == 1, 0.5, 1.05)', 'it is slower in 1 case'],
])('an edit that costs %s passes unless "%s"', async (cost, why) => {
  const { code, notes } = await compareIn(sides(cost), GATE);
  expect([code, notes]).toEqual(why ? [1, [`The edit does not pass: ${why}.`]] : [0, []]);
});

test.each([
  ['invalid', 'wrong'],
  ['crashed', 'failed'],
])('a faster edit that is %s in one case is called %s', async (status, verdict) => {
  const script = (call) => (call.values.cost === 0.5 && Number(call.values.n) === 2 ? status : byCost(call));
  const { code, cases } = await compareIn(sides(0.5), GATE, script);
  expect([code, cases.map((each) => each.verdict)]).toEqual([1, ['faster', verdict]]);
});

test('a faster edit without checks does not pass', async () => {
  const unchecked = (cost) => costing(cost).replace(/^ +validate:\n.*\n/m, '');
  const { code, notes } = await compareIn(
    scratch({ 'old.yaml': unchecked(1), 'new.yaml': unchecked(0.5) }),
    GATE,
  );
  expect([code, notes]).toEqual([1, ['The edit does not pass: it is unvalidated in 1 case.']]);
});

test.each([
  ['if(n == 1, 1, 99)', 0.995, 'same', 1],
  ['if(n == 1, 3, 1)', 0.625, 'faster', 0],
])('with a weight of %s, the total decides', async (weight, ratio, verdict, exit) => {
  const cwd = sides('if(n == 1, 0.5, 1)', `    weight: ${weight}\n`);
  const { code, totals } = await compareIn(cwd, GATE);
  expect([code, totals]).toMatchObject([exit, [{ verdict, ratio: expect.closeTo(ratio, 4) }]]);
  const { stdout } = await bench(['compare', ...GATE], { cwd, backend: scripted(byCost) });
  expect(stdout).toContain('Whole workloads');
});

test('a total says that it leaves out a case that neither side runs', async () => {
  const weighted = (cost) =>
    `${costing(cost, '[1, 2, 3]')}    weight: n\n    requires: n < 3 || device.computeUnits < 0\n`;
  const cwd = scratch({ 'old.yaml': weighted(1), 'new.yaml': weighted(0.5) });
  const [total] = (await compareIn(cwd, ['old.yaml', 'new.yaml'])).totals;
  expect(total.notes).toContain('without 1 case that did not run');
});

test('a faster edit that needs its output put back does not pass', () => {
  const [base, next] = [1000, 500].map((time) => results([timed({}, time)]));
  const gaps = () => judge({ base, next }, { requireFaster: 0.03 }).gaps.join();
  expect(gaps()).not.toContain('earlier run');
  next.cases[0].warnings = [{ code: 'reset', message: '', remedy: '' }];
  expect(gaps()).toContain('it is newly dependent on what an earlier run left in 1 case');
});

test('curing one case of that does not excuse another', () => {
  const warnings = [{ code: 'reset', message: '', remedy: '' }];
  const base = results([timed({ n: 1 }, 1000, { warnings }), timed({ n: 2 }, 1000)]);
  const next = results([timed({ n: 1 }, 500), timed({ n: 2 }, 500, { warnings })]);
  expect(judge({ base, next }, { requireFaster: 0.03 }).gaps.join()).toContain('earlier run left in 1 case');
});

test.each([
  [0.9, 'passes'],
  [1, 'is refused'],
])('the last word on an edit that costs %s is that it %s', async (cost, word) => {
  const { stderr } = await bench(['compare', ...GATE], { cwd: sides(cost), backend: scripted(byCost) });
  expect(stderr.trimEnd().split('\n').at(-1)).toBe(`The edit ${word}.`);
});

test("a total has its cases' doubts, and no verdict where one of them is gone", async () => {
  const weighted = (cost, sizes) =>
    `${costing(cost, sizes).replace(/^ +validate:\n.*\n/m, '')}    weight: n\n`;
  const totalFor = async (sizes) => {
    const cwd = scratch({ 'old.yaml': weighted(1, '[1, 2, 3]'), 'new.yaml': weighted(0.5, sizes) });
    return (await compareIn(cwd, ['old.yaml', 'new.yaml'])).totals[0];
  };
  expect(await totalFor('[1, 2, 3]')).toMatchObject({
    verdict: 'faster',
    notes: expect.arrayContaining(['unvalidated']),
  });
  expect(await totalFor('[1, 2]')).toMatchObject({ verdict: 'unclear', ratio: null });
});

test("a result that fails the base's checks shows no time", () => {
  const [base, next] = [
    results([timed({}, 1000)]),
    results([timed({}, 5, { heldToBase: { failure: 'false' } })]),
  ];
  expect(judge({ base, next }, {}).comparison.cases[0].new.time).toBeUndefined();
});
