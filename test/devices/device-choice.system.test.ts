import { expect, test } from 'vitest';
import { bench, runSuite, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';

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
