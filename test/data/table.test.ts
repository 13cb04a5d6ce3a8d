import { expect, test } from 'vitest';
import { decodeTable } from '../../src/data/table.js';

function read(text: string, options = {}, scalar = 'double') {
  const { values, across } = decodeTable(Buffer.from(text), scalar, options, (why) => {
    throw new Error(why);
  });
  return { values: [...values], across };
}

test.each([
  ['commas', '1.5,-2\n3,4000\n'],
  ['a header', 'x,y\n1.5,-2\n3,4000'],
  ['a byte-order mark and CRLF', '\ufeff1.5,-2\r\n3,4000\r\n'],
  ['quotes', '"x, in m","y"\n"1.5","-2"\n"3","4000"\n'],
  ['tabs', 'x\ty\n1.5\t-2\n3\t4000\n'],
  ['semicolons and decimal commas', 'sep=;\nx;y\n1,5;-2\n3;4000\n'],
  ['a title and empty rows', 'My data,\n,\nx,y\n1.5,-2\n,\n3,4000\n,\n'],
  ['numpy.savetxt', '# x y\n1.500000000000000000e+00 -2.000000000000000000e+00\n3.0e+00 4.0e+03\n'],
  ['aligned columns', '   x      y\n 1.5     −2\n   3   4000\n'],
])('a table with %s', (_, text) => {
  expect(read(text)).toEqual({ values: [1.5, -2, 3, 4000], across: 2 });
});

test('columns are chosen by heading or number, and a header may hold numbers', () => {
  expect(read(',name,x,y\n0,a,1,2\n1,b,3,4', { columns: ['y', '3'] }).values).toEqual([2, 1, 4, 3]);
  expect(read('2024,2025\n1,2', { header: true }).values).toEqual([1, 2]);
});

test('64-bit integers keep every digit, and floats may be nan or inf', () => {
  expect(read('18446744073709551615\n1e3', {}, 'ulong').values).toEqual([2n ** 64n - 1n, 1000n]);
  expect(read('nan,-inf').values).toEqual([Number.NaN, -Infinity]);
});

test.each([
  ['1,2\n3', 'has 1 cells in line 2, but 2 in line 1'],
  ['x,y\n,2', 'an empty cell in line 2, column 1'],
  ['x\nn/a\n2', '`n/a` in line 2, column 1: write a number'],
  ['x\n#DIV/0!\n2', '`#DIV/0!` in line 2'],
  ['x\n１\n2', '`１` in line 2'],
  ['1;2\n3 kg;4', 'without units'],
  ['1,200;5\n2;3', 'decimals or thousands'],
  ['1.5;2,5\n1;2', 'has both'],
  [',x\n0,5\n1,6', 'first column without a heading'],
  ['x\ty\n1\t5\t6\n2\t7\t8', 'has 2 headings, but 3 cells in line 2'],
  ['x\n1,5\n2\n3', 'if its commas stand before decimals'],
  ['x\n1,5\n2,25', 'one heading over two columns'],
  ['1;45.000\n2;3', 'whose point may stand before decimals or thousands'],
  ['x\n1\n""\n3', 'an empty cell in line 3'],
  ['x,y', 'no row of numbers'],
  ['1\0,\u00002\0', 'UTF-16'],
])('%j is refused', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a number that the type cannot hold is refused with its place', () => {
  expect(() => read('1,2\n3,256', {}, 'uchar')).toThrow('line 2, column 2');
  expect(() => read('1.5', {}, 'int')).toThrow('line 1, column 1');
});

test('in one column, an empty cell ahead of the header is an empty row, and one after it is missing', () => {
  expect(read('My data\n""\nx\n1\n2\n').values).toEqual([1, 2]);
  expect(() => read('My data\n""\nx\n""\n2\n')).toThrow('an empty cell in line 4');
});
