import { expect, test } from 'vitest';
import { marginsFor } from '../../src/worker/memory/guard.js';

const [PAGE, LARGE_PAGE, GIB] = [2 ** 12, 2 ** 21, 2 ** 30];
const card = { unifiedMemory: false, globalMemory: 4 * GIB, maxAlloc: GIB, constantMemory: 2 ** 16 };

function margins(length, { memory = 'device', count = 3, ...facts } = {}) {
  const { front, back } = marginsFor({ type: { scalar: 'uchar', width: 1 }, length, memory }, count, {
    ...card,
    ...facts,
  });
  return [front, back];
}

test("a buffer begins on a large page of a card's memory, and on a small one of the host's", () => {
  expect(margins(100)).toEqual([LARGE_PAGE, PAGE]);
  expect(margins(100, { memory: 'shared' })).toEqual([PAGE, PAGE]);
  expect(margins(100, { unifiedMemory: true })).toEqual([PAGE, PAGE]);
});

test('the limit on constant buffers takes no margin from one that kernels take as global', () => {
  const plan = { type: { scalar: 'uchar', width: 1 }, length: 2 ** 16, memory: 'device', global: true };
  expect(marginsFor(plan, 3, card).back).toBe(PAGE);
});

test('many buffers get small margins, which leave the memory to them', () => {
  expect([32, 33].map((count) => margins(100, { count })[0])).toEqual([LARGE_PAGE, PAGE]);
});

test('margins never take a buffer over a limit of the device', () => {
  expect(margins(GIB - LARGE_PAGE)).toEqual([PAGE, PAGE]);
  expect(margins(GIB - 100)).toEqual([0, 100]);
  expect(margins(2 ** 16)).toEqual([LARGE_PAGE, 0]);
});
