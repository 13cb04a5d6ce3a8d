import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/bench.js';
import { countingSuite, journalLines } from '../support/running.js';
import { type Script, scripted } from '../support/scripted.js';
import { tune } from './support.js';

function search(flags: string[], cwd?: string) {
  const backend = scripted(({ values: { x, y } }) => (x === 3 && y === 2 ? 'invalid' : undefined));
  return tune(flags, { cwd, backend });
}

/** Searches x = 1 … 20 for the least time, which the script gives. */
async function race(script: Script, ...flags: string[]) {
  const suite = countingSuite('4').replace('n: 4', 'n: 4\n      x: { from: 1, to: 20 }');
  const cwd = scratch({ 's.yaml': suite.replace('iterations: 2', 'iterations: 6') });
  const backend = scripted(script);
  const ended = await tune(flags, { cwd, backend });
  return { ...ended, calls: backend.calls, winners: ended.searches()[0].winners.map(({ x }) => x) };
}

/** Each x is 2% slower than the last: never a tie, and never hopeless. */
const slope = (x) => 1e6 * (1 + x / 50);

test('the eight leaders are measured again, interleaved, so a lucky trial does not win', async () => {
  const { winners, calls } = await race(({ values: { x }, earlier }) =>
    x === 12 && earlier === 0 ? 0.99e6 : slope(x),
  );
  const leaders = [12, 1, 2, 3, 4, 5, 6, 7];
  const order = calls.slice(20).map(({ values }) => values.x);
  expect([order.slice(0, 8), order.length]).toEqual([leaders, 8 + 6 * 8]);
  expect(order.slice(16, 24)).toEqual(order.slice(8, 16).reverse());
  expect(winners).toEqual([1]);
});

test('on a machine whose speed keeps changing, finalists 2% apart are told apart, and those within 1% tie', async () => {
  const { winners } = await race(
    ({ values: { x }, earlier }) => (x === 2 ? 1.005 * slope(1) : slope(x)) * (1 + (earlier % 3)),
  );
  expect(winners).toEqual([1, 2]);
});

test('a leader that fails when it is measured again cannot win, and the next best take its place', async () => {
  const { winners, code, searches } = await race(({ values: { x }, earlier }) =>
    x <= 8 && earlier > 0 ? 'crashed' : slope(x),
  );
  expect([winners, code]).toEqual([[9], 1]);
  expect(searches()[0].trials.filter(({ value }) => value === undefined)).toHaveLength(8);
});

test('a search whose every case is wrong has no winner', async () => {
  const { winners, code, calls } = await race(() => 'invalid');
  expect([winners, code, calls.length]).toEqual([[], 1, 20]);
});

test('a search spends its budget of cases and no more', async () => {
  const { calls } = await race(({ values }) => slope(values.x), '--budget', '13');
  expect(new Set(calls.map(({ values }) => values.x)).size).toBe(13);
});

test.each(['bayesian', 'random'])(
  'a %s search that died goes on the same way, and repeats nothing',
  async (strategy) => {
    const whole = await search(['--budget', '20', '--seed', '5', '--strategy', strategy, '--json']);
    const before = whole.results();
    expect(JSON.parse(whole.stdout)).toEqual(before);
    expect(new Set(before.cases.map(({ parameters }) => JSON.stringify(parameters))).size).toBe(20);

    const journal = join(whole.cwd, 'out/journal.jsonl');
    const kept = readFileSync(journal, 'utf8').split('\n').slice(0, 15);
    writeFileSync(journal, `${kept.join('\n')}\n`);
    const resumed = await search(['--resume', 'out'], whole.cwd);
    expect(resumed.searches()).toEqual(before.searches);
    const once = before.cases.slice(0, 12).filter((each) => each.status === 'ok' && each.rounds.length === 1);
    expect(once.length).toBeGreaterThan(0);
    expect(resumed.results().cases).toEqual(expect.arrayContaining(once));
    expect((await search(['--resume', 'out', '--budget', '21'], whole.cwd)).stderr).toContain(
      'cannot resume: --budget',
    );
  },
);

test.each([
  ['died', ['--budget', '14'], 27],
  ['ended', ['--budget', '14'], Infinity],
  ['ended within a duration', ['--budget', '1ms', '--strategy', 'random'], Infinity],
])('searches that %s keep every trial, although today they would choose others', async (_, flags, lines) => {
  const suite = countingSuite(
    '[1, 2]\n      pair: [{ x: 1, w: a }, { x: 2.5, w: b }]\n      y: { from: 1, to: 40 }',
  );
  const cwd = scratch({ 's.yaml': suite });
  const time = ({ values: { x, y } }) => 1e6 * (1 + x / 10 + y / 200);
  const before = (await tune([...flags, '--per', 'n'], { cwd, backend: scripted(time) })).searches();
  // Another seed stands for another release's strategy.
  const [header, ...entries] = journalLines(join(cwd, 'out')).slice(0, lines);
  const edited = [header.replace('"seed":0', '"seed":1'), ...entries, ''];
  writeFileSync(join(cwd, 'out/journal.jsonl'), edited.join('\n'));
  const backend = scripted(time);
  const after = (await tune(['--resume', 'out'], { cwd, backend })).searches();

  const journaled = entries.map((line) => JSON.parse(line)).filter(({ key }) => /^a \[/.test(key));
  const tried = after.flatMap(({ trials }) => trials.map(({ parameters }) => parameters));
  expect(tried.slice(0, journaled.length)).toEqual(journaled.map(({ result }) => result.parameters));
  expect(after.map(({ trials }) => trials.length)).toEqual(before.map(({ trials }) => trials.length));
  expect(new Set(tried.map((each) => JSON.stringify(each))).size).toBe(tried.length);
  if (lines === Infinity) expect([after, backend.calls]).toEqual([before, []]);
});

test('a duration ends the search, and a finished one is not taken up again', async () => {
  const { cwd, searches } = await search([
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
  expect((await search(['--resume', 'out'], cwd)).searches()).toEqual(before);
});

test.each([
  [['--metric', 'time'], /different amounts of work.*n=\d has a largest buffer.*\n.*--per n,/],
  [['--metric', 'costs'], 'it has time, cost, plain'],
  [['--metric', 'plain'], 'which way is better'],
  [['--per', 'm'], '--per m: no benchmark has a parameter'],
  [['--budget', '10%'], 'a count of cases'],
])('%j is refused before anything runs', async (flags, message) => {
  const { code, stderr, cwd } = await search(flags);
  expect(stderr).toMatch(message);
  expect([code, readdirSync(cwd)]).toEqual([2, ['s.yaml']]);
});

test('random draws are even in a space too large to keep', async () => {
  const suite = countingSuite('{ from: 1, to: 150 }\n      m: { from: 1, to: 1000 }');
  const { searches } = await tune(['--strategy', 'random', '--budget', '48'], {
    cwd: scratch({ 's.yaml': suite }),
    backend: scripted(),
  });
  const late = searches()[0].trials.filter(({ parameters }) => parameters.n > 100).length;
  expect(late).toBeGreaterThan(8);
  expect(late).toBeLessThan(25);
});
