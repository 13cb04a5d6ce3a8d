import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare, InputError, load, plan, readResults, render, run, tune } from '../src/index.js';
import { results, timed } from './report/made-up.js';
import { benchmark } from './suite/support.js';
import { scratch } from './support/bench.js';

const [base, slower] = [1000, 2000].map((time) => results([timed({}, time)]));
const suites = () => load(join(scratch({ 'suite.yaml': benchmark() }), 'suite.yaml'));

test.each<[string, () => unknown]>([
  ["`threshold` is '5%'", () => compare(base, slower, { threshold: '5%' })],
  ["`threshold` is '0.05'", () => compare(base, slower, { threshold: '0.05' })],
  ['`threshold` is NaN', () => compare(base, slower, { threshold: Number.NaN })],
  ['`threshold` is -0.05', () => compare(base, slower, { threshold: -0.05 })],
  ['did you mean `threshold`', () => compare(base, slower, { treshold: 0.05 })],
  ['no option `seed`', () => compare(base, slower, { seed: 1 })],
  ['`budget` is 200', () => tune(plan(suites()), { budget: 200 })],
  ['`fast` is not a bound', () => tune(plan(suites()), { bounds: ['fast'] })],
  ['`session` must be', () => run(plan(suites()), { session: {} })],
  ['`options` is 0.05', () => compare(base, slower, 0.05)],
  ['`pairs` is', () => compare(base, slower, { pairs: ['ab', 'cd'] })],
  ["`next` is 'new.json'", () => compare(base, 'new.json')],
  ['`paths` is', () => load([3])],
  ['`path` is 0', () => readResults(0)],
  ['`set` is Map', () => plan(suites(), { set: new Map([['n', 8]]) })],
  ['`set` is { n: null }', () => plan(suites(), { set: { n: null } })],
  ['`filter` is /b/', () => plan(suites(), { filter: /b/ })],
  ['did you mean `devices`', () => run(plan(suites()), { device: 'gpu' })],
  ["`rounds` is '3'", () => run(plan(suites()), { rounds: '3' })],
  ['`signal` is AbortController', () => run(plan(suites()), { signal: new AbortController() })],
  ['`onProgress` is true', () => run(plan(suites()), { onProgress: true })],
  ['`results` is Promise', () => render(Promise.resolve(base))],
  ['`baseline` is 1', () => render(base, { baseline: 1 })],
])('the library refuses a slip: %s', async (message, call) => {
  const outcome = (async () => call())();
  await expect(outcome).rejects.toThrow(InputError);
  await expect(outcome).rejects.toThrow(message);
});

test('options that are unset change nothing', () => {
  const { cases } = compare(base, slower, { threshold: null, pairs: undefined });
  expect(cases[0].regression).toBe(true);
});
