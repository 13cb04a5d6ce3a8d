import jsep from 'jsep';
import { expect, onTestFinished, test } from 'vitest';
import { valueFor } from './support.js';

test.each([
  ['0x1.8p1', 3],
  ['0X.8P0', 0.5],
  ['-0x1p-24 * 2', -(2 ** -23)],
  ['0x1.fffffffffffffp+1023', Number.MAX_VALUE],
  ['0x0.0000000000001p-1022', Number.MIN_VALUE],
  ['0x1e-3', 27n],
])('%s is %s', (text, value) => {
  expect(valueFor(text)).toBe(value);
});

test('a hexadecimal float needs its exponent', () => {
  expect(() => valueFor('0x1.8')).toThrow('not a number');
});

test('a host program that uses jsep finds it unchanged', () => {
  expect(valueFor('1 + 1')).toBe(2n);
  expect(jsep('a ^ 1 ? null : +b')).toMatchObject({ test: { operator: '^' }, consequent: { value: null } });
});

test('what a host program changes in jsep does not reach expressions', () => {
  const hooks = { ...jsep.hooks };
  onTestFinished(() => {
    jsep.addBinaryOp('*', 10);
    jsep.removeLiteral('n');
    for (const name of Object.keys(jsep.hooks)) jsep.hooks[name] = hooks[name];
  });
  jsep.addBinaryOp('*', 1);
  jsep.addLiteral('n', 0);
  for (const name of ['gobble-spaces', 'gobble-token', 'gobble-expression', 'after-token'])
    jsep.hooks.add(name, () => expect.unreachable());
  expect(valueFor('1 + max(n, [2][0]) * (3)', { n: 4n })).toBe(13n);
});
