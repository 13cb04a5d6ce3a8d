import { expect, test } from 'vitest';
import { testVerdicts } from './verdicts.js';

const casesOf = testVerdicts('weak-checks.yaml');

test('the share of each output that the checks read is recorded', async () => {
  const coverageOf = async (name) => (await casesOf(name)).map(({ coverage }) => coverage);
  expect(await coverageOf('a tail that the launch and the check both drop')).toEqual([
    { out: 1 },
    { out: 0.75 },
  ]);
  expect(await coverageOf('a tail that the check steps around')).toEqual([{ out: 0.75 }]);
});
