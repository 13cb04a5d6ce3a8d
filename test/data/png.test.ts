import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodePng } from '../../src/data/png.js';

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

test.each([
  ['RGB', picture(8, 2, [10, 20, 30, 1, 2, 3], [0, 10, 0, 20, 0, 30]), 4, [10, 20, 30, 0, 1, 2, 3, 255]],
  ['grey', picture(8, 0, [10, 20], [0, 10]), 1, [10, 20]],
  ['16-bit grey', picture(16, 0, [1, 2, 0, 7], [1, 2]), 2, [258, 0, 7, 65535]],
  ['4-bit grey', picture(4, 0, [0x3f], [0, 3]), 2, [51, 0, 255, 255]],
])('pixels of the transparent colour of %s keep their values', (_, file, channels, expected) => {
  const { values } = decodePng(file, 'ushort', channels, (why) => expect.unreachable(why));
  expect([...values]).toEqual(expected);
});
