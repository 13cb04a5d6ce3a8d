// From two runs of a suite to the verdicts and the exit code, with times that a script gives.

import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { type Script, scripted } from '../support/scripted.js';

const STEADY = [0.998, 1.001, 1, 0.999, 1.002];
const SCATTERED = [0.8, 1.4, 1.1, 0.9, 1.3];

const taking =
  (time: number, luck = STEADY): Script =>
  ({ earlier }) =>
    time * luck[earlier];

test.each<[string, Script, object, number]>([
  ['as fast', taking(1e6), { verdict: 'same', ratio: 1 }, 0],
  ['faster', taking(0.5e6), { verdict: 'faster', ratio: 0.5 }, 0],
  ['slower, within the threshold', taking(1.03e6), { verdict: 'slower', regression: false }, 0],
  ['slower, past the threshold', taking(1.2e6), { verdict: 'slower', regression: true }, 1],
  ['scattered', taking(1e6, SCATTERED), { verdict: 'unclear', regression: false }, 0],
  ['wrong', () => 'invalid', { regression: true }, 1],
  ['faster, until it crashes', ({ earlier }) => (earlier < 4 ? 0.5e6 : 'crashed'), { regression: true }, 1],
])('a new run that is %s', async (_, script, verdict, exitCode) => {
  const cwd = scratch({ 'suite.yaml': countingSuite('1').replace('iterations: 2', 'iterations: 15') });
  await bench(['run', 'suite.yaml', '--out', 'base'], { cwd, backend: scripted(taking(1e6)) });
  await bench(['run', 'suite.yaml', '--out', 'new'], { cwd, backend: scripted(script) });
  const { code, stdout } = await bench(['compare', 'base', 'new', '--json', '--fail-on-regression', '5%'], {
    cwd,
  });
  expect([JSON.parse(stdout).cases, code]).toMatchObject([[verdict], exitCode]);
});
