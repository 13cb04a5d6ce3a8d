import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { benchmark, boundOf, identities, parametersOf } from './support.js';

test('--set replaces the values of a parameter, and takes suffixes', () => {
  expect(parametersOf('', { set: { n: ['1Mi', '2kB'] } })).toEqual([{ n: 1048576 }, { n: 2000 }]);
});

test('--set turns a `let` value into a parameter, which later values follow', () => {
  const [lines, set] = ['let: { x: n, y: 2 * x }', { x: ['5'] }];
  expect(parametersOf(lines, { set })).toEqual([{ n: 4, x: 5 }]);
  expect(boundOf(benchmark(lines), { set }).job.constants).toContainEqual(['y', 10n]);
});

test('--set chooses among values that move together, or frees them where it sets them all', () => {
  const lines = 'parameters: { n: null, s: [{ w: 1, h: 2 }, { w: 3, h: 4 }] }';
  expect(parametersOf(lines, { set: { w: ['3'] } })).toEqual([{ w: 3, h: 4 }]);
  expect(parametersOf(lines, { set: { w: ['7', '8'], h: ['9'] } })).toEqual([
    { w: 7, h: 9 },
    { w: 8, h: 9 },
  ]);
  expect(() => parametersOf(lines, { set: { w: ['7'] } })).toThrow('w and h move together');
});

test.each([
  ['N', ['1'], /no benchmark has.*did you mean `n`/s],
  ['constructor', ['1'], /no benchmark has/],
  ['n', ['1Ki', '1024'], /two cases one identity/],
  ['n', ['4K'], /not a number/],
  ['n', ['big'], /is a word/],
  ['n', [''], /empty/],
])('--set %s=%s is refused', (name, values, message) => {
  expect(() => parametersOf('', { set: { [name]: values } })).toThrow(message);
});

test('--set refuses a word for a `let` value that is never one', () => {
  const lines = `let: { fast: true, big: n > 2, same: big, twice: 2 * n, T: float, U: "if(big, 'a', 'b')" }`;
  expect(() => parametersOf(lines, { set: { fast: ['ture'] } })).toThrow(/is a word.*did you mean `true`/s);
  for (const name of ['big', 'same', 'twice'])
    expect(() => parametersOf(lines, { set: { [name]: ['yes'] } })).toThrow('is a word');
  expect(parametersOf(lines, { set: { fast: ['false'], T: ['int'], U: ['c'] } })).toEqual([
    { n: 4, fast: false, T: 'int', U: 'c' },
  ]);
});

test.each([
  ['1,024', 2, 'thousands separators'],
  ['1,000,000', 2, 'thousands separators'],
  ['0,05', 2, 'decimal point'],
  ['65,536', 0, 'gives 65 and 536, not 65536'],
  ['0,64,128', 0, ''],
  ['01,02', 0, ''],
])('--set n=%s exits with %d', async (values, code, message) => {
  const cwd = scratch({ 'suite.yaml': benchmark() });
  const ended = await bench(['plan', 'suite.yaml', '--set', `n=${values}`], { cwd });
  expect(ended).toMatchObject({ code, stderr: message && expect.stringContaining(message) });
});

test('--filter is a glob on the names of benchmarks', () => {
  const suite = `${benchmark()}  read-1:\n  read-2:\n`;
  const names = (...filter: string[]) => identities(suite, { filter }).map((each) => each.benchmark);
  expect(names('read-*')).toEqual(['read-1', 'read-2']);
  expect(names('b', 'suite/*2')).toEqual(['b', 'read-2']);
  expect(() => names('reed-1')).toThrow('did you mean `read-1`?');
});
