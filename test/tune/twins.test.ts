// Searches and reports in which only some cases are the same.

import { expect, test } from 'vitest';
import { render } from '../../src/pipeline/report/render.js';
import { kernel } from '../explain/support.js';
import { rated, results } from '../report/made-up.js';
import { viewOf } from '../report/views.js';
import { scratch } from '../support/bench.js';
import { scripted } from '../support/scripted.js';
import { tune } from './support.js';

const SUITE = `
benchmarks:
  k:
    code: 'kernel void k(global int *out) { *out = 1; }'
    parameters: { mode: [0, 1], pad: { from: 1, to: 10 } }
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 6
    validate: out == [1]
`;

/** `pad` counts only in mode 1, whose best case is unlucky in its trial. */
function backendWith(best: number) {
  const inner = scripted(({ values: { mode, pad }, earlier }) => {
    if (mode === 0) return 1e6;
    return 1e6 * (pad === 3 ? (earlier === 0 ? 1.05 : best) : 1.2);
  });
  const open = (device) => {
    const executor = inner.open(device);
    const run = async (...args) => {
      const outcome = await executor.run(...args);
      const { mode, pad } = inner.calls.at(-1).values;
      const kernels = [kernel({ fingerprint: mode === 0 ? 'plain' : `padded ${pad}` })];
      return { ...outcome, facts: { ...outcome.facts, kernels } };
    };
    return { ...executor, run };
  };
  return { ...inner, open };
}

const search = (best: number) => tune([], { cwd: scratch({ 's.yaml': SUITE }), backend: backendWith(best) });

test('twins are one finalist, so they do not crowd out the best case', async () => {
  expect((await search(0.9)).searches()[0].winners).toEqual([{ mode: 1, pad: 3 }]);
});

test('a winner with twins says so, and all of them tie', async () => {
  const { stdout, searches } = await search(1.1);
  expect(searches()[0].winners.map(({ mode }) => mode)).toEqual(Array(10).fill(0));
  expect(stdout).toMatch(
    /The winner is one of 10 that build the same program.*`pad` makes no difference there/,
  );
  expect(stdout).toContain('`pad` makes no difference in 10 of 20 cases');
});

test('twins that declare different work say that a rate is wrong, beside the best figure too', async () => {
  const cases = [1, 2].map((n) =>
    rated({ n }, n, { work: { bytes: n }, kernels: [kernel({ fingerprint: 'f' })] }),
  );
  expect(viewOf([results(cases)]).benchmarks[0].remarks.join()).toContain('some of their rates are wrong');
  expect((await render([results(cases)], { format: 'terminal' })).text).toMatch(
    /2\.00 GB\/s .*\(n makes no difference but to the declared work\)/,
  );
});

test.each([
  ['time', '', true],
  ['a metric that tells them apart', 'metrics: { cost: { value: "max(pad, 2)", better: lower } }', false],
  ['a metric that does not', 'metrics: { cost: { value: 1 + mode, better: lower } }', true],
])('the terminal and the report agree on whether twins have a winner by %s', async (_, more, oneCase) => {
  const cwd = scratch({ 's.yaml': `${SUITE}    ${more}\n` });
  const { stdout, results } = await tune(['--set', 'mode=0'], { cwd, backend: backendWith(1) });
  const { text } = await render([results()], { format: 'markdown' });
  expect([stdout.includes('No winner: all 10'), text.includes('There is no winner')]).toEqual([
    oneCase,
    oneCase,
  ]);
});
