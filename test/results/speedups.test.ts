import { join } from 'node:path';
import { expect, test } from 'vitest';
import { render } from '../../src/pipeline/report/render.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { type Script, scripted } from '../support/scripted.js';

const suite = (variants: string, baseline: string) =>
  `${countingSuite(`[1, 2]\n      ${variants}`).replace('iterations: 2', 'iterations: 10')}    baseline: ${baseline}\n`;
const PLAIN = suite('variant: [naive, tiled]', '{ variant: naive }');

/** The naive variant takes n + 1 times as long, and each round is 1% slower than the last. */
const script: Script = ({ values: { n, variant }, earlier }) =>
  1e6 * (variant === 'naive' ? Number(n) + 1 : 1) * (1 + earlier / 100);

async function run(
  text: string,
  { flags = [] as string[], times = script, cwd = scratch({ 's.yaml': text }), out = 'out' } = {},
) {
  const ended = await bench(['run', 's.yaml', '-o', out, ...flags], { cwd, backend: scripted(times) });
  return { ...ended, cwd, speedups: () => speedupsIn(join(cwd, out)) };
}

function speedupsIn(path: string) {
  return readResults(path).cases.map(({ speedup }) => speedup && Number(speedup.value.toFixed(3)));
}

test('each case is measured against the one that differs only in the named values', async () => {
  const { cwd, speedups } = await run(PLAIN);
  expect(speedups()).toEqual([undefined, 2, undefined, 3]);
  const { time, speedup } = readResults(join(cwd, 'out')).cases[1];
  // Two equal errors add in squares, and together have 8 degrees of freedom where each has 4.
  expect(speedup.interval.high / speedup.interval.low).toBeCloseTo(
    (time.interval.high / time.interval.low) ** ((Math.SQRT2 * 2.306) / 2.776),
    2,
  );
});

test('every report and export has the speed-up and its interval', async () => {
  const { cwd, stdout } = await run(PLAIN);
  const { value, interval } = readResults(join(cwd, 'out')).cases[3].speedup;
  const shown = `3.00× (${interval.low.toFixed(2)} to ${interval.high.toFixed(2)})`;
  const report = async (format: string) =>
    (await bench(['report', 'out', '--format', format], { cwd })).stdout;
  expect(stdout.replace(/ +/g, ' ')).toContain(shown);
  for (const format of ['html', 'markdown', 'junit', 'github-action']) {
    const text = (await report(format)).replaceAll('&#x3D;', '=').replaceAll('\\', '');
    expect([format, text.includes(shown), text.includes('over variant=naive')]).toEqual([format, true, true]);
  }
  expect(await report('csv')).toContain(`,${value},${interval.low},${interval.high},variant=naive\n`);
  expect(
    JSON.parse(await report('google-benchmark')).benchmarks.findLast(
      ({ aggregate_name }) => aggregate_name === 'median',
    ),
  ).toMatchObject({
    speedup: value,
    speedup_low: interval.low,
    speedup_high: interval.high,
  });
});

test('a speed-up says when its baseline is in doubt, and when it may be none', async () => {
  const times: Script = ({ values: { variant }, earlier }) =>
    1e6 * (variant === 'naive' ? [0.7, 1.4, 1.1, 0.9, 1.3][earlier] : 1);
  expect((await run(PLAIN, { times })).stdout).toMatch(
    /tiled .* ≈ 1\.10× +\(0\.\d+ to 1\.\d+\) +baseline noisy/,
  );
});

test('values that move together with a named one go with it', async () => {
  const linked = suite(
    'kind: [{ variant: naive, tile: 1 }, { variant: tiled, tile: 8 }]',
    '{ variant: naive }',
  );
  expect((await run(linked)).speedups()).toEqual([undefined, 2, undefined, 3]);
});

test('a wrong or absent baseline gives no speed-up', async () => {
  const times: Script = (call) =>
    call.values.variant === 'naive' && call.values.n === 1 ? 'invalid' : script(call);
  expect((await run(PLAIN, { times })).speedups()).toEqual([undefined, undefined, undefined, 3]);
  expect((await run(PLAIN, { flags: ['--set', 'variant=tiled'] })).speedups()).toEqual([
    undefined,
    undefined,
  ]);
});

test.each(['terminal', 'html', 'markdown'])('%s says why a speed-up is missing', async (format) => {
  const said = async (more) => {
    const { cwd } = await run(PLAIN, more);
    const { stdout } = await bench(['report', 'out', '--format', format], { cwd });
    return stdout.replaceAll('&#x3D;', '=').replaceAll('\\', '');
  };
  const times: Script = (call) =>
    call.values.variant === 'naive' && call.values.n === 1 ? 'invalid' : script(call);
  expect(await said({ times })).toContain(
    'No speed-up is given over variant=naive for n=1 variant=tiled: the baseline case is invalid.',
  );
  const absent = await said({ flags: ['--set', 'variant=tiled'] });
  expect(absent).toContain('No speed-up is given over variant=naive: the baseline case was not run.');
  expect(absent).toContain('no ratio to variant=naive, which was not run');
  expect(await said({})).not.toMatch(/No speed-up|no ratio/);
});

test('a baseline in another shard counts once the shards are merged', async () => {
  const cwd = scratch({ 's.yaml': PLAIN });
  for (const index of [1, 2])
    await run(PLAIN, { cwd, out: `part${index}`, flags: ['--shard', `${index}/2`] });
  await bench(['merge', 'part1', 'part2', '-o', 'all'], { cwd });
  expect(speedupsIn(join(cwd, 'all')).filter(Boolean)).toEqual([2, 3]);
});

test.each([
  ['{ varient: naive }', /`varient` is not a parameter.*did you mean `variant`/s],
  ['{ variant: plain }', /no value `plain`.*it has naive, tiled/s],
  ['{ variant: [naive] }', /is a list/],
  ['naive', /must be a map/],
  ['{}', /`baseline` takes at least 1 entry/],
])('`baseline: %s` is refused', async (baseline, message) => {
  const { code, stderr } = await run(suite('variant: [naive, tiled]', baseline));
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("the compiler's warnings put no speed-up in doubt", async () => {
  const file = readResults(join((await run(PLAIN)).cwd, 'out'));
  for (const each of file.cases) each.warnings = [{ code: 'compiler', message: 'k.cl:1:2: unused' }];
  const { text } = await render([file], { format: 'markdown' });
  expect(text).toContain('compiler');
  expect(text).not.toContain('baseline compiler');
});
