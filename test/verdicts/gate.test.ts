import { expect, test } from 'vitest';
import { failed, results, run, sampled, timed } from '../report/made-up.js';
import { bench, scratch } from '../support/bench.js';

const steady = timed({ k: 0 }, 1000);
const other = timed({ k: 1 }, 1000);
const broken = failed({ k: 1 }, 'invalid', 'wrong');
const skipped = failed({ k: 1 }, 'skipped', 'no doubles');
const noisy = sampled({ k: 1 }, [[500], [1000], [2000]]);

function gate(base, next, ...flags: string[]) {
  const json = (side) => JSON.stringify(Array.isArray(side) ? results(side) : side);
  const cwd = scratch({ 'a.json': json(base), 'b.json': json(next) });
  return bench(['compare', 'a.json', 'b.json', '--fail-on-regression', '5%', ...flags], { cwd });
}

test.each([
  ['skipped now', [steady, other], [steady, skipped], '1 case could not be compared'],
  ['one round', [steady, other], [steady, sampled({ k: 1 }, [[9000]])], '1 case could not be compared'],
  [
    'faster, but no longer validated',
    [steady, other],
    [steady, { ...timed({ k: 1 }, 250), validated: false }],
    'was validated, now unvalidated',
  ],
  [
    'faster than is possible',
    [steady, other],
    [steady, { ...timed({ k: 1 }, 1), warnings: [{ code: 'impossible', message: 'too fast' }] }],
    'now impossible',
  ],
  ['still failing', [steady, broken], [steady, broken], '1 case could not be compared'],
  ['removed', [steady, other], [steady], '1 case of the base did not run again'],
  ['added and failing', [steady], [steady, broken], '1 case that the base lacks failed'],
  ['interrupted', [steady], results([steady], { run: run({ complete: false }) }), 'a run was interrupted'],
  ['all noise', [other], [noisy], 'no case was judged'],
])('%s fails only a strict gate', async (_, base, next, reason) => {
  expect((await gate(base, next)).code).toBe(0);
  expect(await gate(base, next, '--strict')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(reason),
  });
});

test.each([
  ['noise in one case', [steady, other], [steady, noisy]],
  ['skipped on both sides', [steady, skipped], [steady, skipped]],
  ['repaired', [steady, broken], [steady, other]],
  ['added', [steady], [steady, other]],
])('%s passes a strict gate, whose last line counts the judged cases', async (_, base, next) => {
  const { code, stdout } = await gate(base, next, '--strict');
  expect(code).toBe(0);
  expect(stdout).toMatch(/1 of 2 cases judged\n$/);
});

test('with no case in common, a strict gate exits 1 and a plain one 2; other formats count on standard error', async () => {
  expect((await gate([steady], [other])).code).toBe(2);
  const { code, stdout, stderr } = await gate([steady], [other], '--strict', '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout).notes).toContain('The strict gate fails: no case was judged.');
  expect(stderr).toMatch(/0 of 2 cases judged\n$/);
});

test('a case that is slower and no longer validated is still a regression', async () => {
  expect((await gate([other], [{ ...timed({ k: 1 }, 2000), validated: false }])).code).toBe(1);
});
