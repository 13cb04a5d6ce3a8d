import { expect, test } from 'vitest';
import { type Survey, selectDevices } from '../../src/devices/discover.js';
import { bench, runSuite, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';

const survey = {
  problems: [],
  devices: [
    {
      id: 'xeon-1a2b',
      name: 'Xeon with GPU in its name',
      platform: 'Portable Computing Language',
      type: 'cpu',
    },
    { id: 'h100-3c4d', name: 'H100', platform: 'NVIDIA CUDA', type: 'gpu' },
    { id: 'h100-3c4d.2', name: 'H100', platform: 'NVIDIA CUDA', type: 'gpu' },
  ].map((facts) => ({ facts })),
} as unknown as Survey;

test.each([
  [[], ['xeon-1a2b', 'h100-3c4d', 'h100-3c4d.2']],
  [['GPU'], ['h100-3c4d', 'h100-3c4d.2']],
  [['h100-3c4d'], ['h100-3c4d']],
  [['nvidia'], ['h100-3c4d', 'h100-3c4d.2']],
  [['pocl'], ['xeon-1a2b']],
  [
    ['h100-3c4d.2', 'cpu', 'xeon'],
    ['xeon-1a2b', 'h100-3c4d.2'],
  ],
])('--device %j chooses %j', (selectors, ids) => {
  expect(selectDevices(survey, selectors).map(({ facts }) => facts.id)).toEqual(ids);
});

test('an empty selector, as from an unset variable, chooses nothing', () => {
  expect(() => selectDevices(survey, [''])).toThrow('no device matches');
});

test('a selector that matches nothing exits 3, and lists what there is', async () => {
  const cwd = scratch({ 'suite.yaml': countingSuite('1') });
  const { code, stderr } = await bench(['run', 'suite.yaml', '--device', 'abacus'], { cwd });
  expect(code).toBe(3);
  expect(stderr).toMatch(/no device matches `abacus`.*Portable Computing Language/s);
});

test('a run whose every case is skipped exits 3', async () => {
  const { code, cases } = await runSuite(`${countingSuite('1')}    requires: [device.computeUnits < 0]\n`);
  expect([code, cases]).toMatchObject([3, [{ status: 'skipped' }]]);
});
