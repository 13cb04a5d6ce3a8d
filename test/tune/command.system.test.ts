import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/results/read.js';
import type { Search } from '../../src/stored/results.js';
import { bench, DEVICE, scratch } from '../support/bench.js';

/** `cost` depends on no clock. It is least at x=3 y=2, where the result is wrong; next come x=3 y=1 and x=3 y=3. */
const SUITE = `
benchmarks:
  bowl:
    code: |
      kernel void k(global int *out, int x, int y) { out[get_global_id(0)] = (x == 3 && y == 2) ? 0 : GAIN; }
    parameters: { n: [4, 8], x: { from: 1, to: 5 }, y: [1, 2, 3], gain: 2.0 }
    defines: { GAIN: $gain, TYPE: unsigned int }
    buffers: { out: { type: int, length: n } }
    run: { kernel: k, global: n }
    iterations: 2
    warmup: 0
    metrics:
      cost: { value: 1 + 2 * (x - 3) ** 2 + (y - 2) ** 2, unit: points, better: lower }
      plain: { value: x }
    validate: ['out[i] == 2']
`;

async function tune(flags: string[], cwd = scratch({ 's.yaml': SUITE })) {
  const given = flags.includes('--resume') ? [] : ['s.yaml', '-o', 'out', '--rounds', '2', ...DEVICE];
  const ended = await bench(['tune', ...given, ...flags], { cwd });
  const results = () => readResults(join(cwd, 'out'));
  return { ...ended, cwd, results, searches: () => results().searches as Search[] };
}

test('a wrong case cannot win, ties are called ties, and each size has its own search', async () => {
  const { code, stdout, cwd, results, searches } = await tune(['--per', 'n']);
  expect(searches().map(({ fixed, space, trials }) => [fixed, space, trials.length])).toEqual([
    [{ n: 4 }, 15, 15],
    [{ n: 8 }, 15, 15],
  ]);
  for (const { winners } of searches())
    expect(winners.map(({ x, y }) => `${x} ${y}`).sort()).toEqual(['3 1', '3 3']);
  expect(stdout).toMatch(
    /Winner of a tie of 2, by cost: 2\S* points\n +--set n=8 --set x=3 --set y=[13] --set gain=2\.0\n +-DGAIN=2\.0 '-DTYPE=unsigned int'\n$/,
  );
  const rounds = results().cases.map((each) => (each.status === 'ok' ? each.rounds.length : each.status));
  expect([1, 2, 'invalid'].map((kind) => rounds.filter((each) => each === kind).length)).toEqual([12, 16, 2]);
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('progress of the search');
  expect(code).toBe(1);
});

test.each(['bayesian', 'random'])(
  'a %s search that died goes on the same way, and repeats nothing',
  async (strategy) => {
    const whole = await tune(['--budget', '20', '--seed', '5', '--strategy', strategy, '--json']);
    const before = whole.results();
    expect(JSON.parse(whole.stdout)).toEqual(before);
    expect(new Set(before.cases.map(({ parameters }) => JSON.stringify(parameters))).size).toBe(20);

    const journal = join(whole.cwd, 'out/journal.jsonl');
    const kept = readFileSync(journal, 'utf8').split('\n').slice(0, 15);
    writeFileSync(journal, `${kept.join('\n')}\n`);
    const resumed = await tune(['--resume', 'out'], whole.cwd);
    expect(resumed.searches()).toEqual(before.searches);
    const once = before.cases.slice(0, 12).filter((each) => each.status === 'ok' && each.rounds.length === 1);
    expect(once.length).toBeGreaterThan(0);
    expect(resumed.results().cases).toEqual(expect.arrayContaining(once));
    expect((await tune(['--resume', 'out', '--budget', '21'], whole.cwd)).stderr).toContain(
      'cannot resume: --budget',
    );
  },
);

test('a duration ends the search, and a finished one is not taken up again', async () => {
  const { cwd, searches } = await tune([
    '--budget',
    '1ms',
    '--metric',
    'time',
    '--set',
    'n=4',
    '--set',
    'y=1,3,4,5,6',
  ]);
  const before = searches();
  expect(before).toMatchObject([{ objective: 'time', unit: 'ns', better: 'lower' }]);
  expect(before[0]?.trials.length).toBeLessThanOrEqual(12);
  expect(before[0]?.winners.length).toBeGreaterThan(0);
  expect((await tune(['--resume', 'out'], cwd)).searches()).toEqual(before);
});

test('hopeless cases are given up after two samples', async () => {
  const suite = `
benchmarks:
  spin:
    code: |
      kernel void k(global uint *out, int x) {
        uint state = x;
        for (int turn = 0; turn < (x % 2 ? 1 : 10000000); turn++) state ^= state * state + turn;
        out[0] = state;
      }
    parameters: { x: { from: 1, to: 20 } }
    buffers: { out: { type: uint, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 4
    warmup: 0
    metrics: { speed: { value: 1 / time, better: higher } }`;
  const { stdout, results } = await tune([], scratch({ 's.yaml': suite }));
  const slow = results().cases.filter(({ parameters }) => Number(parameters.x) % 2 === 0);
  expect(slow.at(-1)).toMatchObject({ stopped: 'early', rounds: [2] });
  expect(stdout).toContain('the winner is unvalidated');
});

test.each([
  [['--metric', 'time'], /different amounts of work.*n=\d has a largest buffer.*\n.*--per n,/],
  [['--metric', 'costs'], 'it has time, cost, plain'],
  [['--metric', 'plain'], 'which way is better'],
  [['--per', 'm'], '--per m: no benchmark has a parameter'],
  [['--budget', '10%'], 'a count of cases'],
])('%j is refused before anything runs', async (flags, message) => {
  const { code, stderr, cwd } = await tune(flags);
  expect(stderr).toMatch(message);
  expect([code, readdirSync(cwd)]).toEqual([2, ['s.yaml']]);
});
