import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureSuites } from '../../src/commands/compare/suites.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, scratch } from '../support/bench.js';
import { type Script, scripted } from '../support/scripted.js';
import { byCost, compareIn, costing } from './support.js';

async function versus(old: string, next: string, flags: string[] = [], script?: Script) {
  const cwd = scratch({ 'old.yaml': old, 'new.yaml': next });
  return { cwd, ...(await compareIn(cwd, ['old.yaml', 'new.yaml', ...flags], script)) };
}

test('both sides are validated, are interleaved in a balanced order, and end with a late check', async () => {
  const { cases, code, calls } = await versus(costing(1), costing(1.1), ['--fail-on-regression', '5%']);
  expect([code, cases]).toMatchObject([
    1,
    [{ verdict: 'slower', ratio: expect.closeTo(1.1), regression: true }],
  ]);
  expect(calls.map(({ validate }) => validate).lastIndexOf(true)).toBe(1);
  const order = calls.slice(2).map(({ values }) => (values.cost === 1 ? 'A' : 'B'));
  expect(order.join('')).toMatch(/^(ABBA|BAAB){6}$/);
  expect(calls.map(({ last }) => last).slice(-3)).toEqual([false, true, true]);
  expect(new Set(calls.map(({ seed }) => seed)).size).toBe(1);
});

test('a machine that slows down throughout changes no verdict, and raises no warning', async () => {
  let clock = 0;
  const slowing: Script = (call) => (byCost(call) as number) * (1 + Math.floor(clock++ / 2) / 10);
  const { cases } = await versus(costing(1, '[1, 2]'), costing('if(n == 1, 1, 0.97)', '[1, 2]'), [], slowing);
  expect(cases).toMatchObject([
    { verdict: 'same', notes: [] },
    { verdict: 'faster', ratio: expect.closeTo(0.97) },
  ]);
});

test('pairs that never agree are unclear once the time is up', async () => {
  const wild: Script = ({ earlier, values }) => 1e6 * (values.cost === 1 ? 10 : [1, 100][earlier % 2]);
  const { cases, code } = await versus(costing(1), costing(2), ['--time', '1ms'], wild);
  expect([code, cases]).toMatchObject([
    0,
    [{ verdict: 'unclear', reason: expect.stringContaining('--time') }],
  ]);
});

test.each(['invalid', 'crashed', 'timeout'] as const)(
  'a side that is %s in a turn costs only its case',
  async (status) => {
    const script: Script = ({ values: { n, cost }, earlier }) =>
      n === 1 && cost === 2 && earlier === 3 ? status : 1e6;
    const { cases, code } = await versus(costing(1, '[1, 2]'), costing(2, '[1, 2]'), ['--strict'], script);
    expect(code).toBe(1);
    expect(cases).toMatchObject([
      { base: { status: 'ok', time: 1e6 }, new: { status }, ratio: null, regression: true },
      { verdict: 'same' },
    ]);
  },
);

test('an interruption keeps the finished cases, and no half of a pair', async () => {
  const cwd = scratch({ 's.yaml': costing(1, '[1, 2, 3]') });
  const controller = new AbortController();
  const backend = scripted(
    ({ values, earlier }) => void (values.n === 2 && earlier === 6 && controller.abort()),
  );
  const { base, next } = await measureSuites(join(cwd, 's.yaml'), join(cwd, 's.yaml'), {
    backend,
    signal: controller.signal,
  });
  for (const side of [base, next])
    expect(side).toMatchObject({ run: { complete: false }, cases: [{ status: 'ok' }] });
});

test('benchmarks pair by name whatever the suites are called, and the others are measured alone', async () => {
  const { cases, added, removed } = await versus(
    costing(1, '[1, 2]').replace('counting', 'before'),
    costing(1, '[2, 3]'),
  );
  expect(cases).toMatchObject([{ suite: 'counting', parameters: { n: 2 }, verdict: 'same' }]);
  expect([removed, added]).toMatchObject([
    [{ parameters: { n: 1 }, time: 1e6 }],
    [{ parameters: { n: 3 }, time: 1e6 }],
  ]);
});

test('a flag may name what only one side has, and shards divide the cases', async () => {
  const old = costing(1, '[1, 2, 3]');
  const next = `${old}${costing(1).split('benchmarks:\n')[1].replace('count:', 'extra:')}      fresh: 1\n`;
  const only = await versus(old, next, ['--filter', 'extra', '--set', 'fresh=2']);
  expect(only).toMatchObject({ cases: [], removed: [], added: [{ parameters: { n: 1, fresh: 2 } }] });
  expect((await versus(old, next, ['--filter', 'nothing'])).stderr).toContain('matches no benchmark');
  const shard = await versus(old, old, ['--shard', '2/2']);
  expect(shard).toMatchObject({ cases: [{ verdict: 'same' }], added: [], removed: [] });
});

test('saved sides give the same comparison again, and are replaced only with --force', async () => {
  const { cwd, cases } = await versus(costing(1), costing(2), ['--save', 'kept']);
  expect((await compareIn(cwd, ['kept/base', 'kept/new'])).cases).toEqual(cases);
  expect(readResults(join(cwd, 'kept/new')).cases).toMatchObject([
    { validated: true, rounds: { length: 5 } },
  ]);
  const again = ['old.yaml', 'new.yaml', '--save', 'kept'];
  expect(await compareIn(cwd, again)).toMatchObject({ code: 2, calls: [] });
  expect((await compareIn(cwd, [...again, '--force'])).code).toBe(0);
});

test.each([
  [['old.yaml'], 'name two runs or two suites'],
  [['old.yaml', 'results'], 'old.yaml is a suite, and results is not'],
  [['HEAD', 'old.yaml'], 'no file or shipped suite `HEAD`'],
  [['old.yaml', 'old.yaml', '--out', 'results'], 'it is a folder'],
  [['old.yaml', 'old.yaml', '--out', 'old.yaml'], 'it is one of the inputs'],
  [['old.yaml', 'old.yaml', '--out', 'old.yaml/x.json'], 'cannot write old.yaml/x.json'],
  [['a.json', 'b.json', '--device', 'gpu'], '--device is for suites'],
  [['old.yaml', 'old.yaml', '--pair', 'a=b'], '--pair is for results'],
  [['--against', 'HEAD', 'old.yaml', 'old.yaml'], 'then one suite'],
  [['old.yaml', 'missing.yaml'], 'there is no file missing.yaml'],
])('%j is refused before anything runs', async (args, message) => {
  const ended = await compareIn(scratch({ 'old.yaml': costing(1), 'results/results.json': '' }), args);
  expect(ended).toMatchObject({ code: 2, calls: [], stderr: expect.stringContaining(message) });
});

test('--out never replaces a kernel, and a faulty template costs no measurement', async () => {
  const kernel = 'kernel void k() {}';
  const suite = 'benchmarks:\n  k:\n    source: k.cl\n    run: { kernel: k, global: 1 }\n';
  const cwd = scratch({ 's.yaml': suite, 'k.cl': kernel, 't.md': '{{#each}' });
  const ended = await compareIn(cwd, ['s.yaml', 's.yaml', '--out', 'k.cl']);
  expect(ended).toMatchObject({ code: 2, calls: [], stderr: expect.stringContaining('one of the inputs') });
  expect(readFileSync(join(cwd, 'k.cl'), 'utf8')).toBe(kernel);
  const backend = scripted(() => 1e6);
  const { stderr } = await bench(['compare', 's.yaml', 's.yaml', '--template', 't.md'], { cwd, backend });
  expect([stderr, backend.calls]).toEqual([expect.stringContaining('the template is faulty'), []]);
});

test('each saved side has the hash of its own headers', async () => {
  const old = costing(1).replace('kernel void', '#include <v.h>\n      kernel void');
  const cwd = scratch({ 'old.yaml': `${old}    options: -I inc\n`, 'new.yaml': costing(1), 'inc/v.h': '' });
  await compareIn(cwd, ['old.yaml', 'new.yaml', '--save', 'kept']);
  const hashes = ['base', 'new'].map((side) => readResults(join(cwd, 'kept', side)).run.headers);
  expect(hashes).toEqual([expect.stringMatching(/^\w{16}$/), undefined]);
});
