import { expect, test } from 'vitest';
import type { Device, RunRecord } from '../../src/core/stored/results.js';
import { mergeShards, partialDevices } from '../../src/pipeline/results/merge.js';
import { checkResults } from '../../src/pipeline/results/read.js';
import { device, results, run, timed } from '../report/made-up.js';

const CARD = { computeUnits: 132, clockMHz: 1980, globalMemory: 80e9 };

function shard(index: number, more: Partial<RunRecord> = {}, facts: Partial<Device> = {}) {
  const cases = [timed({ n: index }, 1000, { host: `host${index}` })];
  const record = run({ shard: { index, count: 3 }, ...more });
  return {
    origin: `part${index}`,
    results: results(cases, { run: record, devices: [device('a', { ...CARD, ...facts })] }),
  };
}

test('like devices on different hosts are one, and each case keeps its host', () => {
  const merged = mergeShards([shard(3), shard(1, {}, { globalMemory: 79.9e9 }), shard(2)]);
  expect(merged.devices).toHaveLength(1);
  expect(merged.cases.map(({ host }) => host)).toEqual(['host1', 'host2', 'host3']);
  expect(merged.run).toMatchObject({ complete: true, shard: undefined });
  expect(partialDevices(merged)).toEqual([]);
});

test.each([
  { driver: '2.0' },
  { computeUnits: 66 },
  { globalMemory: 40e9 },
  { clockMHz: 1400 },
  { name: 'Other' },
])('a device that differs by %j is another', (facts) => {
  const merged = checkResults(mergeShards([shard(1), shard(2, {}, facts), shard(3)]), 'merged');
  expect(merged.devices).toMatchObject([{ id: 'a' }, { id: 'a~2', ...facts }]);
  expect(merged.cases.map(({ device, host }) => `${device} ${host}`)).toEqual([
    'a host1',
    'a host3',
    'a~2 host2',
  ]);
  expect(partialDevices(merged)[1]).toMatch(/1 of the 3 cases, from host2/);
});

test.each([
  [/shard 1\/3 is missing\n {2}shard 3\/3 is missing/, [shard(2)]],
  [/shard 2\/3 is repeated: part2, part2/, [shard(1), shard(2), shard(2), shard(3)]],
  [/shard 3\/3 was interrupted: finish part3/, [shard(1), shard(2), shard(3, { complete: false })]],
  [/:\n {2}part1 has a different seed: 9, [^\n]*$/, [shard(1, { seed: 9 }), shard(2), shard(3)]],
  [/part2 has a different suite/, [shard(1), shard(2, { plan: 'other' }), shard(3)]],
  [
    /part2 has a different number of shards/,
    [shard(1), shard(2, { shard: { index: 2, count: 4 } }), shard(3)],
  ],
  [/part1 is not a shard/, [shard(1, { shard: undefined })]],
  [/n=1 is in both/, [shard(1), shard(1, { shard: { index: 2, count: 3 } }), shard(3)]],
])('the refusal %s', (message, shards) => {
  expect(() => mergeShards(shards)).toThrow(message);
});
