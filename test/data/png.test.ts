import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/core/data/png.js';

function chunk(type: string, bytes: Iterable<number>) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from([...bytes])]);
  const whole = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  whole.writeUInt32BE(body.length - 4);
  whole.writeUInt32BE(crc32(body), whole.length - 4);
  return whole;
}

/** Two pixels in one row. pngjs cannot write a transparent colour. */
function picture(depth: number, colorType: number, row: number[], transparent: number[]) {
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', [0, 0, 0, 2, 0, 0, 0, 1, depth, colorType, 0, 0, 0]),
    chunk('tRNS', transparent),
    chunk('IDAT', deflateSync(Buffer.from([0, ...row]))),
    chunk('IEND', []),
  ]);
}

/** Grey, with this many bytes of pixel data in two chunks. */
function grey(width: number, height: number, depth: number, interlace: number, bytes: number) {
  const data = deflateSync(Buffer.alloc(bytes));
  const file = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', [0, 0, 0, width, 0, 0, 0, height, depth, 0, 0, 0, interlace]),
    chunk('IDAT', data.subarray(0, 4)),
    chunk('IDAT', data.subarray(4)),
    chunk('IEND', []),
  ]);
  return decodePng(file, 'ushort', 1, (why) => {
    throw new Error(why);
  }).values;
}

test.each([
  [64, 64, 8, 0, 4160],
  [9, 2, 1, 0, 6],
  [3, 2, 16, 0, 14],
  [8, 8, 8, 1, 79],
  [3, 1, 8, 1, 6],
])('%i×%i pixels of %i bits, interlace %i, need %i bytes', (width, height, depth, interlace, bytes) => {
  expect(grey(width, height, depth, interlace, bytes)).toEqual(new Uint16Array(width * height));
  for (const fewer of [bytes - 1, 0])
    expect(() => grey(width, height, depth, interlace, fewer)).toThrow(
      `is damaged: it has ${fewer} bytes of pixel data`,
    );
});

test.each([
  ['RGB', picture(8, 2, [10, 20, 30, 1, 2, 3], [0, 10, 0, 20, 0, 30]), 4, [10, 20, 30, 0, 1, 2, 3, 255]],
  ['grey', picture(8, 0, [10, 20], [0, 10]), 1, [10, 20]],
  ['16-bit grey', picture(16, 0, [1, 2, 0, 7], [1, 2]), 2, [258, 0, 7, 65535]],
  ['4-bit grey', picture(4, 0, [0x3f], [0, 3]), 2, [51, 0, 255, 255]],
])('pixels of the transparent colour of %s keep their values', (_, file, channels, expected) => {
  const { values } = decodePng(file, 'ushort', channels, (why) => expect.unreachable(why));
  expect([...values]).toEqual(expected);
});
