import { expect, test } from 'vitest';
import { decodeTable } from '../../src/core/data/table/table.js';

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
  ['a title and empty rows', 'My data,\n,\nx,y\n1.5,-2\n\n3,4000\n,\n'],
  ['numpy.savetxt', '# x y\n1.500000000000000000e+00 -2.000000000000000000e+00\n3.0e+00 4.0e+03\n'],
  ['a number in its title', 'Results of run 7\nx y\n1.5 -2\n3 4000\n'],
  ['a number in its title, and no header', 'Results of run 7\n1.5 -2\n3 4000\n'],
  ['a title that begins with a number', '3D points, 2024\n\nx;y\n1,5;-2\n3;4000\n'],
  ['a title of one cell, and no header', '2024 results\n1.5,-2\n3,4000\n'],
  ["an instrument's settings", 'Sensor,left\nRun,7\nDate,2024-01-05\n\nx,y\n1.5,-2\n3,4000\n'],
  ['comments', '# a,"b\n1.5,-2\n  # note\n#7,8\n3,4000\n# the end; 1;2\n'],
  ['a heading of two lines', '"x\nin m",y\n1.5,-2\n3,4000\n'],
  ['semicolons and no header', '1,5;-2,0\n3,0;4000,0\n'],
  ['a space in a heading', 'time (s) x\n1.5 -2\n3 4000\n'],
  ['aligned columns', '   x      y\n 1.5     −2\n   3   4000\n'],
])('a table with %s', (_, text) => {
  expect(read(text)).toEqual({ values: [1.5, -2, 3, 4000], across: 2 });
});

test('columns are chosen by heading or number, and a header may hold numbers', () => {
  expect(read(',name,x,y\n0,a,1,2\n1,b,3,4', { columns: ['y', '3'] }).values).toEqual([2, 1, 4, 3]);
  expect(read('2024,2025\n1,2', { header: true }).values).toEqual([1, 2]);
});

test.each([
  ["R's row names", '"x"\t"y"\n"1"\t1.5\t2\n"2"\t3.5\t4\n'],
  ["R's row names between spaces", '"x" "y"\n"a b" 1.5 2\n"c" 3.5 4\n'],
  ['a space in an aligned heading', 'time (s)  x  y\n0.1  1.5  2\n0.2  3.5  4\n'],
  ['a quoted `#`', 'colour,x\n"#ff0000",1.5\n"# 2",3.5\n'],
  ['a column headed `#`', '#,x,y\n1,1.5,2\n2,3.5,4\n'],
  ['a header among comments', 'My data\n# w x\n# in metres\n0 1.5\n0 3.5\n'],
  ['notes in some rows', 'x,note\n1.5,\n3.5,"a;b\nc"\n'],
  ['a semicolon in a note', 'x,note\n1.5,good\n3.5,late; cold\n'],
  ['a title that holds the heading', 'Values of x\nx y z\n1.5 0 0\n3.5 0 0\n'],
  ['a row named like a total', 'kind,x\nsum,1.5\nmean,3.5\n'],
])('a heading names its column in a table with %s', (_, text) => {
  expect(read(text, { columns: ['x'] }).values).toEqual([1.5, 3.5]);
});

test.each([
  '# made by gen.py\n400,500\n1.5,2\n',
  '# in three words\n400 500\n1.5 2\n',
  'Spectra\n\n400,500\n1.5,2\n',
  'Results of run 7,\n400,500\n1.5,2\n',
  'Results of run 7\nx y\n1.5 2\n',
  'sensor 1  sensor 2\n1.5  2\n',
  'x,y\n1.5,2\n',
])('`header: true` leaves out the header of %j', (text) => {
  expect(read(text, { header: true }).values).toEqual([1.5, 2]);
});

test.each([
  ['time (s) x\n0.1 10', { columns: ['x'] }, 'no line has one heading for each of the 2 cells in line 2'],
  ['x\ty\n1\t10\t20', { columns: ['x'] }, 'count columns from 1'],
  ['# x y\n1 10 20', { columns: ['x'] }, 'each of the 3 cells in line 2'],
  ['x y z\n1 2 3\n4 6', { columns: ['y'] }, 'has 2 cells in line 3, but 3 in line 2'],
  ['x,x\n1,2', { columns: ['x'] }, 'two columns `x`'],
  ['1,2', { columns: ['3'] }, 'line 1 ends with column 2'],
  ['5,6\n0,1\n7,8', { columns: ['0'] }, 'count columns from 1'],
  ['name,x\nred,failed\nblue,2', { columns: ['x'] }, '`failed` in line 2'],
  ['name,x\nred,NA\nblue,2', { columns: ['2'] }, '`NA` in line 2'],
  ['name,x\nred,\nblue,2', { columns: ['2'] }, 'an empty cell in line 2'],
  ['colour,x\nred,1\n#ff0000,2', { columns: ['x'] }, 'a comment or a row in line 3'],
  ['name,x\nred,1\nblue,2\nTotal,3', { columns: ['x'] }, 'a row of totals in line 4'],
  ['Results of run 7\n400 500\n1 2', { header: true }, '4 headings in line 1, but 2 cells in line 2'],
  ['My data\n400 500\n0.1 0.2', { header: true }, 'header in line 1 or in line 2'],
  ['Spectrum\n\n400\n1', { header: true }, 'header in line 1 or in line 3'],
  ['x\n1,5\n2,5', { header: true }, '1 heading in line 1, but 2 cells in line 2'],
  ['# x,y\n1.5,2.5\n3.5,4.5', { header: true }, 'header in line 1 or in line 2'],
  ['0,1,2\n1.5,2,3', { header: true, columns: ['1', '2', '3'] }, 'but no heading `3`'],
  ['rank,x\nfirst,5\n#2,1', { columns: ['x'] }, 'a comment or a row in line 3'],
  ['#f00,3\nred,4', { columns: ['2'] }, 'a comment or a row in line 1'],
])('%j with %j is refused', (text, options, message) => {
  expect(() => read(text, options)).toThrow(message);
});

test('a header that is a comment costs no row, with `header: true` too', () => {
  expect(read('# x,y\n1.5,2.5\n3.5,4.5', { header: true, columns: ['y'] }).values).toEqual([2.5, 4.5]);
});

test('a table of many rows is read to its end, whatever its last lines are', () => {
  const rows = Array.from({ length: 3000 }, (_, at) => `${at};${at},5\n`).join('');
  const { values } = read(`x;y\n${rows}${'# 1,2,3\n;\n'.repeat(50)}`);
  expect(values).toEqual(Array.from({ length: 6000 }, (_, at) => at / 2));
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
  [',x\n0,5\n1,6', 'no heading in line 1 for its first column'],
  ['x\ty\n1\t5\t6\n2\t7\t8', 'has 2 headings in line 1, but 3 cells in line 2'],
  ['x\n1,5\n2\n3', 'stand before decimals'],
  ['x\n1,5\n2,25', '1 heading in line 1, but 2 cells in line 2'],
  ['x\n1 234\n2 345', 'spaces stand before decimals or thousands'],
  ['value\n<0.1\n1.5\n2.5', '`<0.1` in line 2'],
  ['<0.1\n1.5', '`<0.1` in line 1'],
  ['x,y\n$5,$6\n1,2', '`$5` in line 2'],
  ['x\nabout 5\n6', 'has 2 cells in line 2, but 1 in line 3'],
  ['x y\nnot measured 5\n1 2', 'has 3 cells in line 2, but 2 in line 3'],
  ['x\n<0.1\nfailed\n2', '`<0.1` in line 2'],
  ['conc\n<LOD\n1.5', '`<LOD` in line 2'],
  ['x,y\nND,ND\n1,2', '`ND` in line 2'],
  ['x,y\n1,2\n,\n3,4', 'only empty cells in line 3'],
  ['x;y\n1;2\n#NV;3', 'a comment or a row in line 3'],
  ['x\n1\n########\n3', 'a comment or a row in line 3'],
  ['x\n1\t1.5\n2\t2.5', 'if the first column numbers the rows'],
  ['x y\n3 1.5 2\n7 2.5 4', 'if the first column numbers the rows'],
  ['x,y\n1,2\nx,y\n3,4', '`x` in line 3'],
  ['1,2,\n3,4,5', 'has 3 cells in line 2'],
  ['1.5,2\n3,4\n5,6\n7,8\nTotal: 5', 'has 1 cells in line 5'],
  ['"x" "y"\n"a" 1.5 2\n"b" 3 4', 'choose `columns: [2, 3]`'],
  ['   x  y\n0  1.5  2\n1  3  4', 'if the first column numbers the rows, choose the other `columns`'],
  ['x,y\n1,2\n"3,4\n5,6', 'a quote in line 3'],
  ['1\n1e999', '`1e999` in line 2'],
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
