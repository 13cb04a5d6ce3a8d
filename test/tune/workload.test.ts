import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, scratch } from '../support/bench.js';
import { scripted, scriptedDevice } from '../support/scripted.js';

const suite = (keys: string, parameters = 'n: [1, 2, 3]') => `
benchmarks:
  b:
    code: 'kernel void k(global int *out) { *out = STEP; }'
    parameters: { ${parameters}, step: [1, 2, 3] }
    defines: { STEP: $step }
    buffers: { out: { type: int, length: n } }
    run: { kernel: k, global: 1 }
    iterations: 8
    bytes: 4 * n
    validate: out[0] == step
    ${keys.replaceAll('; ', '\n    ')}
`;
const WEIGHT = 'weight: if(n == 3, 2, 1)';

/** Milliseconds by `n` and `step`. The heaviest shape likes step 1, the others step 3, and their total step 2. */
const TIMES = [
  [9, 3, 2],
  [9, 3, 2],
  [4, 5, 8],
];
const timeOf = ({ n, step }) => 1e6 * TIMES[Number(n) - 1][Number(step) - 1];

async function tune(text: string, { script = timeOf, args = [] } = {}) {
  const backend = scripted(({ values }) => script(values), [scriptedDevice('a')]);
  const cwd = scratch({ 's.yaml': text });
  const ended = await bench(['tune', 's.yaml', '--json', '--out', 'out', ...args], { cwd, backend });
  return { ...ended, cwd, backend, ...JSON.parse(ended.stdout || '{}') };
}

const failing = (n: number, step: number) => (values) =>
  Number(values.n) === n && Number(values.step) === step ? 'invalid' : timeOf(values);

test('a search finds the setting with the least total time, and every output gives that total', async () => {
  const { searches, stderr, cwd } = await tune(suite(`${WEIGHT}; baseline: { step: 1 }`));
  expect(searches).toMatchObject([
    {
      fixed: {},
      space: 3,
      objective: 'time',
      workload: [{ n: 3 }, { n: 2 }, { n: 1 }],
      winners: [{ step: 2 }],
      gain: { over: { step: 1 }, speedup: expect.closeTo(26 / 16) },
    },
  ]);
  expect(searches[0].trials.map(({ value }) => value / 1e6).sort()).toEqual([16, 20, 26]);
  expect(stderr).toMatch(/by the total time of 3 weighted cases: 16.00 ms.*\n +--set step=2\n/);
  const { stdout } = await bench(['report', 'out', '--format', 'tuning'], { cwd });
  expect(JSON.parse(stdout).benchmarks[0].sizes[0].winners).toMatchObject([{ value: 16e6 }]);
  expect(readFileSync(join(cwd, 'out/report.md'), 'utf8')).toContain(
    "The winner's total is 16.00 ms. It is 1.63×",
  );
  expect((await bench(['report', 'out'], { cwd })).stdout).toMatch(
    /n=3 step=2 .*\(the winner's 3 weighted cases take 16.00 ms in all, which is 1.63× as fast/,
  );
});

test.each([
  ['wrong', WEIGHT, failing(1, 2)],
  ['skipped', `${WEIGHT}; requires: n != 1 || step != 2`, timeOf],
  ['no case', `${WEIGHT}; where: n != 1 || step != 2`, timeOf],
])('a setting that is %s in a light shape cannot win', async (_, keys, script) => {
  expect((await tune(suite(keys), { script })).searches[0].winners).toMatchObject([{ step: 3 }]);
});

test('a shape without weight is not timed, but must be right', async () => {
  const { searches, stderr, cases } = await tune(suite('weight: n - 1'), { script: failing(1, 2) });
  expect(searches).toMatchObject([{ workload: [{ n: 3 }, { n: 2 }], winners: [{ step: 1 }] }]);
  expect(stderr).toContain('n=1 step=2 led, but has a fault');
  const failed = cases.filter(({ status }) => status !== 'ok');
  expect(failed.map(({ parameters }) => parameters)).toEqual([{ n: 1, step: 2 }]);
});

test('a setting that cannot run in a shape without weight cannot win', async () => {
  const { searches } = await tune(suite('weight: n - 1; requires: n != 1 || step != 2'));
  expect(searches[0].winners).toMatchObject([{ step: 1 }]);
});

test('a size that is built in is not shipped for the whole workload', async () => {
  const { stderr, cwd } = await tune(suite(WEIGHT).replace('STEP: $step', 'STEP: $step, N: $n'));
  expect(stderr).not.toContain('-DN=');
  const refused = await bench(['report', 'out', '--out', 'tuned.h'], { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('tune with --per n')]);
});

test('a winner that fails in its last timing is withdrawn', async () => {
  const text = suite(`${WEIGHT}; baseline: { step: 1 }`);
  let left = (await tune(suite(WEIGHT))).backend.calls.length;
  const script = (values) => (--left < 0 && Number(values.step) === 2 ? 'invalid' : timeOf(values));
  const { searches, code } = await tune(text, { script });
  expect([code, searches[0].winners]).toEqual([1, []]);
});

test.each([
  ['through `let`', 'let: { uses: "if(n == 3, 2, 1)" }; weight: uses', undefined],
  ['through a function', 'functions: { uses(): "if(n == 3, 2, 1)" }; weight: uses()', undefined],
  ['beside it', 'weight: uses', 'shape: [{ n: 1, uses: 1 }, { n: 2, uses: 1 }, { n: 3, uses: 2 }]'],
])('a weight reaches the sizes %s', async (_, keys, parameters) => {
  const { searches, stderr } = await tune(suite(keys, parameters));
  expect(searches, stderr).toMatchObject([{ space: 3, winners: [{ step: 2 }] }]);
});

test('--per takes a workload apart', async () => {
  const { searches } = await tune(suite(WEIGHT), { args: ['--per', 'n'] });
  expect(searches.map(({ objective, winners }) => [objective, winners[0].step])).toEqual([
    ['bytes', 3],
    ['bytes', 3],
    ['bytes', 1],
  ]);
});

test('a finished search of a workload resumes without a run', async () => {
  const { cwd, backend } = await tune(suite(WEIGHT));
  const before = backend.calls.length;
  const { stdout } = await bench(['tune', '--resume', 'out', '--json'], { cwd, backend });
  expect(JSON.parse(stdout).searches[0].winners).toMatchObject([{ step: 2 }]);
  expect(backend.calls).toHaveLength(before);
});

test.each([
  ['weight: n - 2', [], 'a weight is a finite number, 0 or more'],
  [WEIGHT, ['--metric', 'bytes'], 'so it is tuned for its total time'],
  [`${WEIGHT}; where: n == step`, [], 'leaves no setting of `b` that is a case for all its weights'],
])('%s %j is refused', async (keys, args, message) => {
  const { code, stderr } = await tune(suite(keys), { args });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
