import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contentsOf, scan } from '../../src/core/data/data-file.js';
import { scratch } from '../support/bench.js';

function countIn(name: string, bytes: string | Buffer, options = {}) {
  const file = scan(join(scratch({ [name]: bytes }), name));
  return contentsOf(file, { scalar: 'uchar', width: 1 }, options, (why) => {
    throw new Error(why);
  }).count;
}

const PGM = 'P5\n2 1\n255\n\x01\x02';

test.each([
  ['a.pgm', PGM, 'save it as .png'],
  ['a.dat', PGM, 'save it as .png'],
  ['a.EXR', 'x', 'save it as .png'],
  ['a.csv.gz', gzipSync('1,2'), 'unpack it'],
  ['a.csv', gzipSync('1,2'), 'unpack it'],
  ['a.bin', gzipSync('1,2'), 'unpack it'],
  ['a.npy.zst', 'x', 'unpack it'],
  ['a.h5', 'x', 'save it as .npy'],
  ['a.mat', 'MATLAB 5.0 MAT-file', 'save it as .npy'],
])('%s is refused, unless its bytes are asked for', (name, bytes, cure) => {
  expect(() => countIn(name, bytes)).toThrow(cure);
  expect(countIn(name, bytes, { format: 'raw' })).toBe(bytes.length);
});

test.each(['1f8b0102', 'ffd8ffe0', '424d0000', '50350a00'])('raw numbers may begin with %s', (hex) => {
  expect(countIn('a.bin', Buffer.from(hex, 'hex'))).toBe(4);
});
