// What the header and the tuning file give for a size that was never tried.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { STRICT_COMPILERS } from '../support/compilers.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

const suite = (sizes = 'k: [512, 1000]', more = '') => `
benchmarks:
  sum:
    code: 'kernel void k(global int *out) { *out = 1; }'
    parameters:
      ${sizes}
      step: [1, 2, 3, 4]
    buffers: { out: { type: int, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 4
    validate: out == [1]
    ${more}
`;

/** A larger step is faster. `fault` gives the status of a case that does not hold. */
async function tuned(
  fault,
  { text = suite(), flags = [], cwd = scratch({ 's.yaml': text }), id = 'a', out = id } = {},
) {
  const backend = scripted(({ values }) => fault(values) || 1e6 / Number(values.step), [scriptedDevice(id)]);
  const ended = await bench(['tune', 's.yaml', '--per', 'k', '-o', out, ...flags], { cwd, backend });
  const file = join(cwd, out, 'results.json');
  return { ...ended, cwd, file, calls: backend.calls, results: JSON.parse(readFileSync(file, 'utf8')) };
}

/** The step that the header gives a device for k = 512, 600 and 1000, and another device for 600. NULL is 0. */
async function lookUp(cwd: string, runs = ['a']) {
  expect((await bench(['report', ...runs, '--out', 'tuned.h'], { cwd })).stderr).not.toContain('error');
  writeFileSync(
    join(cwd, 'main.c'),
    `#include <stdio.h>
#include "tuned.h"
static int step(const char *device, long long k) {
  const bench_tuned_s_sum *found = tuned_s_sum(device, k);
  return found ? (int)found->param_step : 0;
}
int main(void) {
  printf("[%d,%d,%d,%d]", step("Device a", 512), step("Device a", 600), step("Device a", 1000), step("other", 600));
  return 0;
}
`,
  );
  const [compiler, ...flags] = STRICT_COMPILERS[0];
  execFileSync(compiler, [...flags, 'main.c', '-o', 'main'], { cwd });
  return JSON.parse(execFileSync('./main', { cwd, encoding: 'utf8' }));
}

const wrongAt1000 = ({ k, step }) => k === 1000 && step === 4 && 'invalid';

test('a winner that is wrong at another size serves only its own', async () => {
  const { cwd, stdout } = await tuned(wrongAt1000);
  expect(await lookUp(cwd)).toEqual([4, 3, 3, 3]);
  expect(stdout).toContain(
    'It does not hold at k=1000, so untried sizes get step=3, which holds at every size.',
  );
  const [first] = JSON.parse((await bench(['report', 'a', '--format', 'tuning'], { cwd })).stdout)
    .benchmarks[0].sizes;
  const choice = (step) => ({ winners: [{ parameters: { step } }], fallback: { parameters: { step } } });
  expect(first).toMatchObject({ fixed: { k: 512 }, ...choice(4), untried: choice(3) });
});

test.each([
  ['holds everywhere', () => false, suite(), [4, 4, 4, 4]],
  ['is skipped there', ({ k, step }) => k === 1000 && step > 2 && 'skipped', suite(), [4, 2, 2, 2]],
  [
    'is no case there',
    () => false,
    suite(undefined, 'where: k % (8 * step) == 0 || step == 2'),
    [4, 2, 2, 2],
  ],
  ['has no rival that holds', ({ k, step }) => k > 512 === step > 2 && 'invalid', suite(), [4, 0, 2, 0]],
  ['meets a size at which all is wrong', ({ k }) => k === 1000 && 'invalid', suite(), [4, 0, 0, 0]],
  ['meets a size that the device skips', ({ k }) => k === 1000 && 'skipped', suite(), [4, 4, 4, 4]],
  [
    'has a size of two numbers',
    wrongAt1000,
    suite('size: [{ k: 512, m: 1 }, { k: 1000, m: 2 }]'),
    [4, 3, 3, 3],
  ],
])('a winner that %s', async (_, fault, text, steps) => {
  expect(await lookUp((await tuned(fault, { text })).cwd)).toEqual(steps);
});

/** The sizes list the steps in opposite orders, so that the same draws try other steps at each. */
const rows = [1, 2, 3, 4].flatMap((step) => [`{ k: 512, step: ${step} }`, `{ k: 1000, step: ${5 - step} }`]);
const APART = {
  text: suite(`both: [${rows}]`).replace('step: [1, 2, 3, 4]', ''),
  flags: ['--budget', '1', '--strategy', 'random'],
};

test("a winner that another size's search did not try is validated there, and only once", async () => {
  const { cwd, results, calls } = await tuned(() => false, APART);
  const [small, large] = results.searches.map(({ winners }) => winners[0].step);
  expect(small).not.toBe(large);
  expect(results.searches.map(({ crossChecks }) => crossChecks)).toEqual([
    [{ parameters: { k: 512, step: large }, held: true }],
    [{ parameters: { k: 1000, step: small }, held: true }],
  ]);
  expect(calls.at(-1)).toMatchObject({ validate: true, earlier: 0 });
  expect(await lookUp(cwd)).toEqual([small, small, large, small]);
  const backend = scripted();
  await bench(['tune', '--resume', 'a'], { cwd, backend });
  expect(backend.calls).toEqual([]);

  const wrong = await tuned(({ k, step }) => k === 1000 && step === small && 'invalid', APART);
  expect([wrong.code, wrong.results.cases.at(-1).status]).toEqual([1, 'invalid']);
  expect(await lookUp(wrong.cwd)).toEqual([small, large, large, large]);
});

test('results without cross-checks offer for other sizes only what their trials vouch for', async () => {
  const { cwd, results, file } = await tuned(() => false, APART);
  const [small, large] = results.searches.map(({ winners }) => winners[0].step);
  for (const search of results.searches) search.crossChecks = undefined;
  writeFileSync(file, JSON.stringify(results));
  expect(await lookUp(cwd)).toEqual([small, 0, large, 0]);
  expect(readFileSync(join(cwd, 'tuned.h'), 'utf8')).toContain('No setting is known to hold at every size');
});

test('sizes that were tuned apart, or on another device, count too', async () => {
  const { cwd } = await tuned(wrongAt1000, { flags: ['--set', 'k=512'] });
  await tuned(wrongAt1000, { cwd, flags: ['--set', 'k=1000'], out: 'later' });
  await tuned(wrongAt1000, { cwd, id: 'b' });
  expect(await lookUp(cwd, ['a', 'later'])).toEqual([4, 3, 3, 3]);
  expect(await lookUp(cwd, ['a', 'b'])).toEqual([4, 3, 3, 3]);
});

const GROWING = (text: string) =>
  text.replace('length: 1 }', 'length: k }').replace('out == [1]', 'out[0] == 1');
const RATED = suite(undefined, 'items: k\n    defines: { STEP: $step }');

/** One search over both sizes, in which the smaller has the better rate. */
async function tunedTogether(fault, text: string) {
  const cwd = scratch({ 's.yaml': text });
  const backend = scripted(({ values }) => fault(values) || Number(values.k) ** 2 / Number(values.step));
  const { stdout } = await bench(['tune', 's.yaml', '--metric', 'items', '-o', 'a'], { cwd, backend });
  return { stdout, header: await bench(['report', 'a', '--format', 'header'], { cwd }) };
}

test.each([
  ['buffers', GROWING(RATED)],
  ['declared work alone', RATED],
])('without --per, a build that is wrong at another size by its %s is not exported', async (_, text) => {
  const { stdout, header } = await tunedTogether(wrongAt1000, text);
  expect(header.stdout.match(/-DSTEP=\d/g)).toEqual(['-DSTEP=3', '-DSTEP=3']);
  expect(stdout).toContain('is invalid at k=1000 step=4, so exports leave it out');
  const sound = await tunedTogether(({ step }) => step === 1 && 'invalid', text);
  expect(sound.header.stdout.match(/-DSTEP=\d/g)).toEqual(['-DSTEP=4', '-DSTEP=4']);
  expect(sound.stdout).not.toContain('leave it out');
});

test('without --per, a size at which every build is wrong leaves nothing to export', async () => {
  const { header } = await tunedTogether(({ k }) => k === 1000 && 'invalid', GROWING(RATED));
  expect([header.code, header.stderr]).toEqual([
    2,
    expect.stringMatching(/k=1000 step=4 is invalid\n.*--per/),
  ]);
});
