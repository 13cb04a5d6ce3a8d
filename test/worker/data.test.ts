import { getFloat16 } from '@petamoriken/float16';
import { expect, test } from 'vitest';
import { keyOf, randomWriter, wordsOf } from '../../src/worker/fills/random-data.js';
import { packHalves, unpackHalves } from '../../src/worker/memory/halves.js';
import { PAGE_CLASSES } from '../../src/worker/memory/pages.js';

function drawn(scalar, start: number, seed = 0, name = 'a') {
  const page = new PAGE_CLASSES[scalar](2);
  randomWriter(wordsOf(keyOf(seed, name)), scalar)(page, start);
  return [...page];
}

// Stored results rest on these: they may never change.
test.each([
  ['uchar', [173, 195, 141, 100]],
  ['short', [16045, 2243, 30605, -20892]],
  ['uint', [3398516397, 1396050115, 3286398861, 2900536932]],
  ['ulong', [14596516780133454048n, 5995989590675830279n, 14114975631193525561n, 12457711266631633860n]],
  ['half', [0.791015625, 0.32470703125, 0.76513671875, 0.67529296875]],
  ['float', [0.7912787199020386, 0.3250432014465332, 0.7651743292808533, 0.6753338575363159]],
  ['double', [0.7912787601870905, 0.3250432470205602, 0.7651743621959987, 0.6753338809739581]],
])('random %s at 0, 1, and on both sides of 2^32', (scalar, values) => {
  expect([...drawn(scalar, 0), ...drawn(scalar, 2 ** 32 - 1)]).toEqual(values);
});

test('random data depends on the seed, the name and the index alone', () => {
  expect(drawn('uint', 1)[0]).toBe(drawn('uint', 0)[1]);
  expect(drawn('uint', 0, 1)).not.toEqual(drawn('uint', 0));
  expect(drawn('uint', 0, 0, 'b')).not.toEqual(drawn('uint', 0));
});

test('every half becomes the right float, and comes back', () => {
  const halves = new Uint16Array(2 ** 16).map((_, bits) => bits);
  const [floats, view] = [unpackHalves(halves), new DataView(halves.buffer)];
  const back = packHalves(floats);
  const wrong = halves.filter(
    (bits) =>
      !Object.is(floats[bits], getFloat16(view, 2 * bits, true)) ||
      (Number.isNaN(floats[bits]) ? (back[bits] & 0x7fff) <= 0x7c00 : back[bits] !== bits),
  );
  expect([...wrong]).toEqual([]);
});
