import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

async function tuned(suite: string, ...flags: string[]) {
  const backend = scripted(({ values }) => 1e6 * Number(values.n), [scriptedDevice('a')]);
  const cwd = scratch({ 's.yaml': suite });
  const { stdout, stderr } = await bench(['tune', 's.yaml', '--json', ...flags], {
    cwd,
    backend,
  });
  return { cwd, stderr, ...JSON.parse(stdout).searches[0] };
}

test('a search tries the baseline first, and says what the winner gains over it', async () => {
  const { trials, gain, stderr } = await tuned(
    `${countingSuite('{ from: 2, to: 20 }')}    baseline: { n: 7 }\n`,
  );
  expect(trials[0].parameters).toEqual({ n: 7 });
  expect(gain).toMatchObject({ over: { n: 7 }, speedup: expect.closeTo(3.5) });
  expect(stderr).toMatch(/It is 3.50× as fast .* as today's setting, n=7/);
});

test("a sweep that leaves out the suite's only setting is still set against it", async () => {
  expect((await tuned(countingSuite('2'), '--set', 'n=4,8')).stderr).toMatch(
    /It is only 0.500× as fast .* n=2/,
  );
  expect((await tuned(countingSuite('2'), '--set', 'n=2,8')).stderr).toContain('not shown to be faster');
  expect((await tuned(countingSuite('[2, 4]'))).gain).toBeUndefined();
});

test("a winner that loses to today's setting says so in the report and in the header", async () => {
  const { cwd } = await tuned(countingSuite('2'), '--set', 'n=4,8', '--out', 'out');
  const exported = async (format) => (await bench(['report', 'out', '--format', format], { cwd })).stdout;
  expect(await exported('header')).toContain('slower-than-today');
  expect(await exported('markdown')).toContain('so keep that');
});

test("a single value of --set is not passed off as today's", async () => {
  const { stderr } = await tuned(countingSuite('8\n      step: 1'), '--set', 'n=2,4', '--set', 'step=5');
  expect(stderr).toContain("today's setting with your --set of step, n=8 step=5");
});
