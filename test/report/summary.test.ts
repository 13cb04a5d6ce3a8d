import { split } from 'shlex';
import { expect, test } from 'vitest';
import type { CaseResult } from '../../src/core/stored/results.js';
import { AWKWARD, awkward, buffers, failed, rated, results, run, sampled, timed } from './made-up.js';
import { viewOf } from './views.js';

const b = { device: 'b' };
const cellsOf = (cases: CaseResult[]) => viewOf([results(cases)]).summary[0]?.cells;

test("gives each device's best figure, its parameters, and its ratio to the baseline", () => {
  expect(
    cellsOf([rated({ w: 1 }, 10), rated({ w: 4 }, 20), rated({ w: 1 }, 3000, b), rated({ w: 4 }, 1, b)]),
  ).toMatchObject([
    { figure: '20.00 GB/s', parameters: 'w=4', ratio: undefined, winner: false },
    { figure: '3,000 GB/s', parameters: 'w=1', ratio: '150× faster', winner: true, share: '100.0' },
  ]);
});

test('a longer time is slower, and a difference within the intervals is a tie', () => {
  expect(cellsOf([timed({}, 1000), timed({}, 4000, b)])?.[1]?.ratio).toBe('4.00× slower');
  expect(cellsOf([timed({}, 1000), timed({}, 999, b)])).toMatchObject([
    { winner: true },
    { winner: true, ratio: '≈ 1.001×' },
  ]);
});

test('where the work differs, rates are compared and times are not', () => {
  const [small, large] = [buffers(8), { ...b, ...buffers(80) }];
  expect(cellsOf([rated({}, 5, small), rated({}, 10, large)])?.[1]?.ratio).toBe('2.00× faster');
  expect(cellsOf([timed({}, 500, small), timed({}, 900, large)])).toMatchObject([
    { winner: undefined },
    { ratio: undefined, note: 'no ratio, since the work differs' },
  ]);
});

test("a best time of another size is set against the baseline's time for that size", () => {
  const cases = [
    timed({ n: 1 }, 100, buffers(1)),
    timed({ n: 9 }, 900, buffers(9)),
    timed({ n: 9 }, 450, { ...b, ...buffers(9) }),
  ];
  expect(cellsOf(cases)?.[1]).toMatchObject({
    ratio: '2.00× faster',
    note: expect.stringContaining('same case'),
  });
});

test('a ratio between different timers says so', () => {
  expect(cellsOf([rated({}, 5), rated({}, 9, { ...b, timer: 'host' })])?.[1]?.note).toContain(
    'timer differs',
  );
});

test('an unvalidated figure does not win over a validated one, and a wrong result has none', () => {
  const cells = cellsOf([
    rated({ w: 1 }, 5),
    rated({ w: 2 }, 50, { validated: false }),
    failed({ w: 1 }, 'invalid', 'no', b),
  ]);
  expect(cells?.[0]?.figure).toBe('5.000 GB/s');
  expect(cells?.[1]).toEqual({ device: expect.anything(), missing: '1 invalid', failed: true });
});

test('skipped, failed, unvalidated and warned cases come with their reasons', () => {
  const warnings = [{ code: 'noisy', message: 'it varies', remedy: 'wait' }];
  const cases = [
    failed({ n: 1 }, 'skipped', 'no fp64'),
    failed({ n: 2 }, 'crashed', 'SIGSEGV'),
    timed({ n: 3 }, 9, { warnings, validated: false }),
  ];
  expect(viewOf([results(cases)]).benchmarks[0]?.problems).toMatchObject([
    { kind: 'failed', code: 'crashed', scope: 'n=2', message: 'SIGSEGV' },
    { kind: 'skipped', scope: 'n=1', message: 'no fp64' },
    { kind: 'warning', code: 'unvalidated' },
    { kind: 'warning', code: 'noisy', message: 'it varies', remedy: 'wait' },
  ]);
});

test('an incomplete run is announced', () => {
  const shard = run({ complete: false, shard: { index: 2, count: 8 } });
  expect(viewOf([results([timed({}, 5)], { run: shard })]).notices).toEqual([
    expect.stringContaining('shard 2 of 8'),
  ]);
});

test('the command that repeats a run survives a shell, and has the seed', () => {
  expect(split(viewOf([awkward()]).runs[0]?.command ?? '')).toEqual(['bench', 'run', AWKWARD, '--seed', '7']);
});

test('many samples are thinned, but keep their extremes, and the row says so', () => {
  const round = Array.from({ length: 500 }, (_, index) => ({ 101: 9000, 333: 200 })[index] ?? 1000 + index);
  const samples = viewOf([results([sampled({}, [round, round])])]).benchmarks[0]?.table.rows[0]?.samples;
  expect(samples?.count).toBe('244 of 1000');
  expect(samples?.values).toMatch(/^µs: 1 .* 9 .* 0\.2 .* 1\.499 \| 1 .* 9 .* 0\.2 .* 1\.499$/);
});
