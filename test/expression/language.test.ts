import { expect, test } from 'vitest';
import { valueFor } from './support.js';

const VALUES = {
  // Numbers
  '2k + 3M + 1G': 1003002000n,
  '1Ki + 1MiB + 1GiB + 1kB': 1074792424n,
  '1.5Ki': 1536n,
  '0xFF': 255n,
  '1e3': 1000,
  '1.0': 1,
  '18446744073709551615 + 2': 18446744073709551617n,
  // Precedence
  '-2 ** 2': -4n,
  '2 ** 3 ** 2': 512n,
  '2 ** -1': 0.5,
  '~1 * 2': -4n,
  '1 + 2 * 3 % 4': 3n,
  '7 - 2 - 1': 4n,
  '1 << 1 + 1': 4n,
  '6 & 1 << 1': 2n,
  '1 | 2 & 0': 1n,
  '1 | 2 == 3': true,
  'true || false && false': true,
  '!true || 1 < 2': true,
  // Laziness
  'if(true, 1, div(1, 0))': 1n,
  'false && div(1, 0) == 1': false,
  'true || div(1, 0) == 1': true,
  // Arithmetic and casts
  '7 / 2': 3.5,
  '8 / 2': 4,
  '-7 % 3': -1n,
  '7 % -3': 1n,
  '-7.5 % 2': -1.5,
  '1 << 8 / 2': 16n,
  'uint(-1)': 4294967295n,
  'char(200)': -56n,
  'ulong(2 ** 64 + 5)': 5n,
  'int(-2.9)': -2n,
  'float(0.1)': 0.10000000149011612,
  'half(2049)': 2048,
  // Functions
  'min(3, 1, 2) + max(1, 5, 9, 4)': 10n,
  'abs(-3)': 3n,
  'floor(-1.5) * 100 + ceil(1.2) * 10 + round(2.5)': -177n,
  'round(-2.5)': -3n,
  'sqrt(9) + exp(0) + log(1) + log2(8)': 7,
  'pow(2, 70)': 2n ** 70n,
  'pow(4, 0.5)': 2,
  'sin(1)': Math.sin(1),
  'cos(pi)': -1,
  'tan(1)': Math.tan(1),
  'tanh(1)': Math.tanh(1),
  'fma(1 + 2 ** -30, 1 - 2 ** -30, -1)': -(2 ** -60),
  'clamp(9, 0, 5) + clamp(-1, 0, 5) + clamp(2, 0, 5)': 7n,
  'isnan(nan) && isinf(-inf) && !isinf(nan) && !isnan(1)': true,
  'popcount(0xF0F)': 8n,
  'xor(6, 3)': 5n,
  'div(-7, 2)': -3n,
  'ceil_div(7, 2)': 4n,
  'round_up(17, 16)': 32n,
  "sizeof(float3) + sizeof('half')": 18n,
  'sum(k, 4, k * k)': 14n,
  'sum(k, 0, k)': 0n,
  'all(k, 4, k < 4) && !all(k, 5, k < 4)': true,
  'any(k, 4, k == 3) && !any(k, 3, k == 3)': true,
  'any(k, 100000, [7, 8, 9][k] == 8) && !all(k, 100000, [7, 8, 9][k] == 7)': true,
  'fold(k, 3, x, 1, 2 * x + k)': 12n,
  '[4, 5, 6][1]': 5n,
  "if(1 < 2, 'a', 'b')": 'a',
};

test.each(Object.entries(VALUES))('%s is %s', (text, value) => {
  expect(valueFor(text)).toBe(value);
});

test('users may take the names of functions, and theirs hide constants', () => {
  expect(valueFor('sum(k, count, sum) + local + pi', { count: 2n, sum: 5n, local: 1n, pi: 3n })).toBe(14n);
  expect(valueFor('größe + sizeof(t)', { größe: 1n, t: 'int4' })).toBe(17n);
});

const ERRORS = {
  '2 ^ 3': /`a \*\* b`.*`xor\(a, b\)`/,
  'k > 1 ? 2 : 3': /`if\(c, a, b\)`/,
  '0 <= k < 4': /is true or false, but a number is needed.*0 <= x && x < n/s,
  'true + 1': /is true or false, but a number/,
  'k && true': /is a number, but true or false.*`k != 0`/s,
  'k = 1': /`==`/,
  '2k': /ambiguous.*`2 \* k`/s,
  '4K': /`4K` is not a number/,
  '1,5': /decimal comma/,
  'k k': /an operator or a comma is missing/,
  'min(k 1)': /an operator or a comma is missing/,
  $k: /without `\$`/,
  '1 << 1.5': /`1.5` is 1.5, but a whole number/,
  '1 << -1': /negative/,
  'k % 0': /divides by zero/,
  'sqr(2)': /no function `sqr`.*`sqrt`/s,
  'sqrt(1, 2)': /takes 1 argument, but is given 2/,
  'sum(k, 2, k)': /`k` is already/,
  'sum(float, 2, 1)': /reserved/,
  "'a' < 'b'": /is a word/,
  'i + time': /only in fills and checks/,
  'device.cores': /has no `cores`/,
  'old(k)': /only in checks/,
  "elapsed('host')": /only in `metrics`/,
  '9 ** 9 ** 9': /more than 16384 bits/,
  'sum(j, 1G, j)': /more than 1000000 operations/,
  'sum(j, sum(m, 2, 1G), j)': /more than 1000000 operations/,
  'sum(j, floor(sum(m, 2, 1e12)), j)': /more than 1000000 operations/,
  'fold(j, 2, x, 1e12, sum(m, x, 1.0))': /more than 1000000 operations/,
  [`${'('.repeat(5000)}1${')'.repeat(5000)}`]: /nests deeper/,
  [`1${' + 1'.repeat(5000)}`]: /nests deeper/,
  // Nothing of JavaScript is in reach.
  constructor: /is not defined/,
  ['__proto__' as string]: /is not defined/,
  'toString(1)': /no function/,
  'constructor(1)': /no function/,
  'device.constructor': /has no `constructor`/,
  'k.constructor': /only `device` and buffers of structs have members/,
  'this.process': /`this` is not defined/,
};

test.each(Object.entries(ERRORS).map(([text, message]) => [text.slice(0, 40), text, message] as const))(
  '%s is an error',
  (_, text, message) => {
    expect(() => valueFor(text, { k: 3n })).toThrow(message);
  },
);
