import { expect, test } from 'vitest';
import { bench, runSuite, scratch } from '../support/bench.js';
import { testOutcomes } from './outcomes.js';

testOutcomes('views.yaml');

const arenaSuite = (views: string, rest = '') => `
benchmarks:
  b:
    code: |
      kernel void k(global const float *src, global float *dst) {
        int i = get_global_id(0);
        dst[64 + i] = 2 * src[i];
        dst[128 + i] = 3;
      }
    buffers:
      arena: { type: float, length: 256 }
      x: { view: arena, type: float, length: 64, fill: normal }
      y: { view: arena, at: 64, type: float, length: 64 }
      ${views}
    run: { kernel: k, args: [arena, arena], global: 64 }
    iterations: 2
    validate: y[i] == 2 * x[i]
    ${rest}`;

const IDLE = '{ kernel: idle, code: "kernel void idle(global float *arena) {}", global: 1 }';

test.each(['', `setup: ${IDLE}`, `after: ${IDLE}`])(
  'an output in an arena that no check reads is named, with %j',
  async (step) => {
    const { cases } = await runSuite(
      arenaSuite('z: { view: arena, at: 128, type: float, length: 64 }', step),
    );
    expect(cases[0].validated).toBe(false);
    expect(cases[0].warnings).toContainEqual(
      expect.objectContaining({ message: 'no check reads `z`, which the run writes' }),
    );
    expect(cases[0].sizes.buffers).toEqual({ arena: 1024 });
  },
);

test('an output is seen where checks read all of it through other views', async () => {
  const views = `z: { view: arena, at: 128, type: float, length: 64, fill: 0 }
      low: { view: z, type: float, length: 32 }
      high: { view: z, at: 32, type: float, length: 32 }`;
  const remarks = async (checks: string) => {
    const suite = arenaSuite(views).replace('y[i] == 2 * x[i]', `["y[i] == 2 * x[i]", ${checks}]`);
    return (await runSuite(suite)).cases[0].warnings
      .filter(({ code }) => code === 'unchecked')
      .map(({ message }) => message);
  };
  expect(await remarks('"low[i] == 3", "high[i] == 3"')).toEqual([]);
  expect(await remarks('"low[i] == 3"')).toEqual(['no check reads `z`, which the run writes']);
});

test.each([
  [
    'z: { view: arena, at: 200, type: double, length: 29 }',
    '`z` takes 232 bytes from byte 800 on, but `arena` has only 1024',
  ],
  [
    'z: { view: arena, at: 129, type: double, length: 1 }',
    '`z` begins at byte 516 of `arena`, but double needs a multiple of 8',
  ],
  [
    'z: { view: arena, at: 120, type: float, length: 16, fill: 1 }',
    '`z` overlaps `y`, but does not lie within it',
  ],
  ['z: { view: x, type: uint, length: 4, fill: 1 }', '`z` has a fill, but its bytes are those of `x`'],
  [
    'z: { type: float, length: 4, access: read }\n      w: { view: z, type: float, length: 1, access: write }',
    '`w` cannot be written, since `z` has `access: read`',
  ],
  ['z: { view: arna, type: float, length: 1 }', 'did you mean `arena`?'],
  ['z: { view: arena, type: float, length: 1, memory: host }', 'a view lies in the memory of its buffer'],
  ['z: { view: arena, type: float, image: [2, 2, 2] }', 'an image over a buffer has one or two sizes'],
  ['z: { at: 4, type: float, length: 1 }', '`at` applies only to a `view`'],
  [
    'h: { type: float, length: 1, memory: host }\n      z: { view: h, type: uint, length: 1 }',
    '`h` is in host memory',
  ],
  ['z: { view: y, type: float, length: 64 }', '`y` and `z` overlap', 'setup: { copy: y, to: z }'],
  ['', '`y` shares its memory with a view', 'setup: { allocate: y }'],
])('the plan refuses %s', async (views, message, rest = '') => {
  const { code, stderr } = await bench(['plan', 's.yaml'], {
    cwd: scratch({ 's.yaml': arenaSuite(views, rest) }),
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a 2D image over a buffer is right, or skipped where the device has none', async () => {
  const { cases } = await runSuite(`
benchmarks:
  b:
    code: |
      kernel void k(read_only image2d_t rows, global float4 *y) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        y[at.y * 256 + at.x] = 2 * read_imagef(rows, at);
      }
    buffers:
      x: { type: float, length: 4Ki, fill: random }
      rows: { view: x, type: float4, image: [256, 4] }
      y: { type: float, length: 4Ki }
    run: { kernel: k, global: [256, 4] }
    iterations: 2
    validate: y[i] == 2 * x[i]`);
  const { stdout } = await bench(['devices', '--json']);
  const has = JSON.parse(stdout).some(
    ({ id, extensions }) => id === cases[0].device && extensions.includes('cl_khr_image2d_from_buffer'),
  );
  expect(cases[0]).toMatchObject(
    has
      ? { validated: true }
      : { status: 'skipped', message: expect.stringContaining('2D image over a buffer') },
  );
});
