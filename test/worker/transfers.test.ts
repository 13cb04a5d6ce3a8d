import { expect, onTestFinished, test } from 'vitest';
import { cl } from '../../src/worker/opencl/api.js';
import { Queue } from '../../src/worker/opencl/queue.js';

test.each([
  ['a typed array, which koffi lends only for the call, blocks', new Uint8Array(4), 1],
  ['native memory does not block', 4096n, 0],
])('a transfer of %s', (_, side, blocking) => {
  const flags: number[] = [];
  for (const name of ['ReadBuffer', 'WriteBuffer', 'ReadImage', 'WriteImage']) {
    cl[`clEnqueue${name}`] = (_queue, _memory, flag) => flags.push(flag);
    onTestFinished(() => void delete cl[`clEnqueue${name}`]);
  }
  const [queue, memory, box] = [new Queue(1n), { handle: 2n }, { origin: [0, 0, 0], size: [1, 1, 1] }];
  for (const direction of ['read', 'write']) {
    queue[direction](memory, 0, 4, side)();
    queue[`${direction}Image`](memory, box, side)();
  }
  expect(flags).toEqual(Array(4).fill(blocking));
});
