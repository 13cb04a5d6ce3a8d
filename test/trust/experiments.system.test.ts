import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runSuite } from '../support/bench.js';
import { testVerdicts } from './verdicts.js';

testVerdicts('experiments.yaml');

const HEADER_BYTES = 128;

/** The kernel is wrong for one value, which uneven data repeats. */
async function dumped(comment: string, n: string, args: string[] = []) {
  const suite = `
benchmarks:
  b:
    code: "kernel void k(global float *y) { y[get_global_id(0)] *= y[get_global_id(0)] == 0.375f / 64 ? 3 : 2; } // ${comment}"
    buffers: { y: { type: float, length: ${n}, fill: random, reset: true } }
    run: { kernel: k, global: count(y), local: 1 }
    iterations: 1
    warmup: 0
    validate: y[i] == 2 * old(y)[i]`;
  const { cases, cwd } = await runSuite(suite, { args: ['--dump', 'dump', ...args] });
  const path = readdirSync(join(cwd, 'dump'), { recursive: true }).find((file) =>
    `${file}`.endsWith('y.old.npy'),
  );
  const bytes = readFileSync(join(cwd, 'dump', `${path}`));
  return { result: cases[0], values: [...new Float32Array(new Uint8Array(bytes).buffer, HEADER_BYTES)] };
}

test('--dump saves the other data that a case fails on, which follows from the seed and the text alone', async () => {
  const { result, values } = await dumped('a', '4Ki');
  expect(result).toMatchObject({ status: 'invalid', message: expect.stringContaining('--dump DIR') });
  expect(values[result.checks[0].mismatches[0].index.i]).toBe(0.375 / 64);
  expect((await dumped('a', '4Ki')).values).toEqual(values);
  expect((await dumped('b', '4Ki')).values).not.toEqual(values);
  expect((await dumped('a', '4Ki', ['--seed', '1'])).values).not.toEqual(values);
});

// The device draws so large a buffer, and the host draws it again for `old`.
test.each(['uchar', 'short', 'int', 'ulong', 'long', 'half', 'bfloat16', 'float', 'double'])(
  'the device draws uneven values of %s as the host does',
  async (type) => {
    const { cases } = await runSuite(`
benchmarks:
  b:
    code: "kernel void k(global uchar *to, global uchar *from) { to[get_global_id(0)] = from[get_global_id(0)]; }"
    buffers:
      from: { type: ${type}, length: 4Mi / sizeof(${type}) + 3, fill: random }
      to: { type: ${type}, length: count(from) }
    run: { kernel: k, global: sizeof(from), local: 1 }
    iterations: 1
    warmup: 0
    validate: { check: "to[i] == old(from)[i]", tolerance: { abs: 0 } }`);
    expect(cases).toMatchObject([{ status: 'ok', validated: true }]);
  },
);

test('what no check reads is named, and only an output leaves the case unvalidated', async () => {
  const { cases } = await runSuite(`
defaults:
  code: |
    typedef struct { float x, y; } Point;
    kernel void both(global float *out, global float *other) { out[get_global_id(0)] = other[get_global_id(0)] = get_global_id(0); }
    kernel void place(global Point *points) { points[get_global_id(0)] = (Point){ get_global_id(0), 1 }; }
  structs: { Point: { x: float, y: float } }
  buffers:
    out: { type: float, length: 64 }
    other: { type: float, length: 64 }
    points: { type: Point, length: 64 }
  run: { kernel: both, global: 64 }
  iterations: 1
  warmup: 0
  validate: out[i] == i
benchmarks:
  output: {}
  state: { buffers: { other: { type: float, length: 64, fill: 0 } } }
  scratch: { buffers: { other: { type: float, length: 64, scratch: true } } }
  handed on: { run: [{ kernel: both, global: 64 }, { copy: other, to: out }] }
  part: { validate: [other == out, { check: "out[k] == k", for: { k: 16 } }] }
  prefix: { validate: { check: "out[k] == k && other[k] == k", for: { k: 16 } } }
  field: { run: { kernel: place, global: 64 }, validate: "points.x[i] == i" }`);
  const found = cases.map(({ validated, warnings }) => [
    validated,
    ...warnings.filter(({ code }) => code === 'unchecked').map(({ message }) => message),
  ]);
  expect(found).toEqual([
    [false, 'no check reads `other`, which the run writes'],
    [true, 'no check reads `other`, which the run writes'],
    [true],
    [true],
    [true],
    [
      false,
      ...['out', 'other'].map(
        (name) => `no check reads 48 of the 64 components that the run writes in \`${name}\``,
      ),
    ],
    [true, 'no check reads `points.y`, which the run writes'],
  ]);
});

test("a check's error is the magnitude that it bounds, and a check without one has no metric", async () => {
  const { cases } = await runSuite(`
benchmarks:
  b:
    code: "kernel void k(global float *y) { y[get_global_id(0)] = get_global_id(0) + 0.25f; }"
    buffers: { y: { type: float, length: 16 } }
    run: { kernel: k, global: 16 }
    iterations: 1
    warmup: 0
    validate:
      - { name: bounded, check: "abs(y[i] - i) < 0.3" }
      - { name: between, check: "y[i] > i && y[i] < i + 1" }
      - { name: shifted, check: "abs(y[i] - i) - 0.3 <= 0" }
      - { name: number, check: "y[i] == y[i] && y[i] > i" }
      - { name: finite, check: "abs(y[i] - i) < 0.3 && abs(y[i]) < 100" }
    metrics:
      largest: { value: "max_error('bounded')" }
      norm: { value: "error_norm('bounded')" }
      unknown: { value: "max_error('between')" }
      shifted: { value: "max_error('shifted')" }
      number: { value: "max_error('number')" }
      finite: { value: "max_error('finite')" }`);
  expect(Object.entries(cases[0].metrics).map(([name, { value }]) => [name, value])).toEqual([
    ['largest', 0.25],
    ['norm', 1],
    ['finite', 0.25],
  ]);
});
