// The results whose pages the browser tests open.

import { buffers, device, failed, matrix, rated, results, timed } from './made-up.js';

export const sweep = results([
  rated({ n: 2 ** 20, width: 4 }, 9),
  rated({ n: 2 ** 30, width: 4 }, 1200),
  rated({ n: 8192, width: 40 }, 0.5),
  failed({ n: 512, width: 1 }, 'skipped', 'too small'),
]);

export const long = results(Array.from({ length: 230 }, (_, n) => rated({ n: 7200 + n }, n + 1)));

const flops = (value: number) => ({
  metrics: { flops: { value, unit: 'FLOP/s', better: 'higher' as const } },
});
const noisy = { warnings: [{ code: 'noisy', message: 'raise `iterations`' }] };

/** A sweep of 50 sizes in which the second card is 1.4 times as fast, and two other benchmarks. */
export const cards = results(
  [
    ...matrix({ step: Array.from({ length: 50 }, (_, step) => step), id: ['a', 'b'] }).map(({ step, id }) =>
      rated({ size: 4096 * (Number(step) + 1) }, (31602 - 10 * Number(step)) * (id === 'b' ? 1.4 : 1), {
        device: `${id}`,
      }),
    ),
    timed({}, 1000, { benchmark: 'fma', ...flops(66e12) }),
    timed({}, 1000, { benchmark: 'fma', device: 'b', ...flops(65.6e12) }),
    rated({}, 4, { benchmark: 'upload', ...buffers(8) }),
    rated({}, 2, { benchmark: 'upload', device: 'b', ...buffers(8), ...noisy }),
  ],
  { devices: [device('a', { name: 'NVIDIA H100 80GB HBM3' }), device('b', { name: 'NVIDIA H200' })] },
);
