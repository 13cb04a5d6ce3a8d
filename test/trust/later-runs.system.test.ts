import { expect, test } from 'vitest';
import { testVerdicts } from './verdicts.js';

const casesOf = testVerdicts('later-runs.yaml');

test('a case that begins again keeps only the samples from then on, and all its rounds', async () => {
  for (const { rounds, samples } of await casesOf('a queue whose counter is never put back'))
    expect([rounds, samples.device.length]).toEqual([[3, 3], 6]);
});
