import { expect, test } from 'vitest';
import { type Survey, selectDevices } from '../../src/pipeline/devices/discover.js';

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
