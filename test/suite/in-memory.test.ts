import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { identityOf } from '../../src/pipeline/plan/case.js';
import { listCases, makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { scratch } from '../support/bench.js';
import { benchmark } from './support.js';

const SUITE = `include: [other.yaml]\n${benchmark('source: k.cl\nparameters: { n: [1Ki, 2], T: float }')}`;
const FILES = { 'k.cl': 'kernel void k(global float *a) { /* mine */ }', 'other.yaml': benchmark() };

function summaryOf(suite) {
  const plan = makePlan(loadSuites([suite]));
  return listCases(plan).map((each) => [
    identityOf(each),
    plan.bindings.of(each).bound.job.run[0].program.textHash,
  ]);
}

test.each([
  ['text', SUITE],
  ['text from Windows', `\ufeff${SUITE.replaceAll('\n', '\r\n')}`],
  ['an object', parse(SUITE)],
])(
  'a suite as %s gives the cases of its file, and finds its sources and includes in the folder',
  (_, content) => {
    const folder = scratch(FILES);
    const expected = summaryOf(join(scratch({ ...FILES, 'mine.yaml': SUITE }), 'mine.yaml'));
    expect(expected).toHaveLength(3);
    expect(summaryOf({ content, folder, file: 'mine.yaml' })).toEqual(expected);
    expect(readdirSync(folder)).toEqual(Object.keys(FILES));
  },
);

test('a file of the same name is not read', () => {
  const folder = scratch({ 'suite.yaml': 'not: a suite' });
  expect(summaryOf({ content: benchmark(), folder })).toHaveLength(1);
});

test("an object's fault is shown in its printed line", () => {
  const content = parse(benchmark('warmup: m'));
  expect(() => summaryOf({ content, folder: '.' })).toThrow(
    /^suite\.yaml:\d+:13: error: .*`m`.*\n.*warmup: m/,
  );
});

test('a suite in memory has the limits of a file, and a name of its own', () => {
  const suite = { content: benchmark(), folder: scratch() };
  expect(() => loadSuites([suite, suite])).toThrow('two suites in memory are both named');
  expect(() => loadSuites([{ ...suite, content: '#'.repeat(2 ** 20 + 1) }])).toThrow('larger than the limit');
  expect(() => summaryOf({ ...suite, content: { include: ['suite.yaml'] } })).toThrow(
    'the includes form a cycle',
  );
});
