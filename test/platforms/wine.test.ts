import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resultsIn } from '../support/running.js';
import { windowsCheckout } from './wine.js';

test('`npm start` builds a checkout, and validates `bandwidth`', async () => {
  const { cwd, run } = windowsCheckout();
  const { code, output } = await run('npm start -- --set size=4Mi --set width=16 --rounds 1 --out out');
  expect(code, output).toBe(0);
  const { cases } = resultsIn(join(cwd, 'out'));
  expect(new Set(cases.map(({ benchmark }) => benchmark))).toContain('triad');
  expect(cases).toMatchObject(cases.map(() => ({ status: 'ok', validated: true })));
});

test('`npm test` passes the language tests and those of the commands', async () => {
  const { cwd, run } = windowsCheckout();
  const reporters = '--reporter default --reporter json --outputFile report.json';
  const { code, output } = await run(`npm test -- --project system ${reporters}`);
  expect(code, output).toBe(0);
  const { testResults } = JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
  expect(testResults.map(({ name }) => name).join()).toMatch(/^(?=.*language.steps)(?=.*commands\.windows)/);
});
