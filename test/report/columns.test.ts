import { expect, test } from 'vitest';
import type { Results } from '../../src/core/stored/results.js';
import type { LineupOptions } from '../../src/pipeline/report/lineup/lineup.js';
import { device, nights, rated, results, run } from './made-up.js';
import { viewOf } from './views.js';

const names = (files: Results[], options?: LineupOptions) =>
  viewOf(files, options).devices.map(({ name }) => name);
const file = (benchmark: string, id = 'a', more: Partial<Results> = {}) =>
  results([rated({}, 5, { benchmark, device: id })], more);

test('separate suites of one device are one column', () => {
  expect(names([file('read'), file('write')], { origins: ['one', 'two'] })).toEqual(['Device a']);
});

test('runs that repeat a case are told apart by flag, by their own label, or by origin', () => {
  const files = [file('read'), file('read', 'a', { run: run({ label: 'tuned' }) })];
  expect(names(files, { labels: ['before', 'after'] })).toEqual(['before', 'after']);
  expect(names(files, { origins: ['monday', 'friday'] })).toEqual(['monday', 'tuned']);
  expect(names([file('read'), file('read')])).toEqual(['run 1', 'run 2']);
});

test('labels gather files into columns', () => {
  const files = [file('read'), file('write'), file('write'), file('read')];
  const view = viewOf(files, { labels: ['old', 'new', 'old', 'new'] });
  expect(view.devices.map(({ name, tally }) => [name, tally])).toEqual([
    ['old', '2 ok'],
    ['new', '2 ok'],
  ]);
});

test('another driver is another column', () => {
  expect(
    names([file('read'), file('write', 'a', { devices: [device('a', { driver: '2.0' })] })]),
  ).toHaveLength(2);
});

test('no two columns have one name', () => {
  const twin = (id: string, platform: string) =>
    file('read', id, { devices: [device(id, { name: 'X', platform })] });
  expect(names([twin('a', 'P'), twin('b', 'Q')])).toEqual(['X (P)', 'X (Q)']);
  expect(names([twin('a', 'P'), twin('b', 'P')])).toEqual(['a', 'b']);
  expect(names([file('read'), file('read')], { labels: ['x', 'x'] })).toEqual(['x #1', 'x #2']);
});

test('the baseline is the first, or the one device that is named', () => {
  const files = [file('read', 'h100'), file('read', 'h200')];
  expect(viewOf(files).baseline).toBe('Device h100');
  expect(viewOf(files, { baseline: 'H2' }).baseline).toBe('Device h200');
  expect(() => viewOf(files, { baseline: 'gpu' })).toThrow(/more than one of these:\n.*h100/);
  expect(() => viewOf(files, { baseline: 'a100' })).toThrow('none of these');
});

test('a sweep that was run in parts is one column, until some case of its suite is repeated', () => {
  const parts = (...sizes: number[]) => nights(sizes, (n) => [rated({ n }, 5)]);
  expect([names(parts(1, 2, 3)).length, names(parts(1, 1, 2)).length]).toEqual([1, 3]);
});

test('another suite joins the run that came before it in time, however the files are given', () => {
  const files = nights(['a', 'a', 'b', 'a', 'b'], (suite) => [rated({}, 5, { suite })]);
  const tallies = (some: Results[]) => viewOf(some).devices.map(({ tally }) => tally);
  expect(tallies(files)).toEqual(['1 ok', '2 ok', '2 ok']);
  expect(tallies([0, 1, 3, 2, 4].map((at) => files[at]))).toEqual(['1 ok', '2 ok', '2 ok']);
});

test('the shards of each run share a column', () => {
  const shard = (index: number) =>
    results([rated({ index }, 5)], { run: run({ shard: { index, count: 2 } }) });
  expect(names([1, 2, 2, 1].map(shard))).toEqual(['run 1', 'run 3']);
});
