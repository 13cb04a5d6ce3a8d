// Searches and comparisons with scripted times, and the real simulator.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/pipeline/results/read.js';
import { byCost, compareIn } from '../compare/support.js';
import { bench, scratch } from '../support/bench.js';
import { repository } from '../support/git.js';
import { type Script, scripted } from '../support/scripted.js';

/** It races where `COST` is under 3. */
const KERNEL = `kernel void mirror(global int *out) {
  local int tile[4];
  tile[get_local_id(0)] = get_local_id(0);
  if (COST >= 3) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[3 - get_local_id(0)];
}
kernel void clash(global int *out) { out[0] = get_global_id(0); }
`;
const RACE = /k\.cl:3:\d+: error: data race in local memory, with k\.cl:5/;

function suite(values: string, more = '') {
  return `benchmarks:
  mirror:
    source: k.cl
    ${values}
    defines: { COST: $cost }
    buffers: { out: { type: int, length: n } }
    run: { kernel: mirror, global: n, local: 4 }
    validate: out[i] == 3 - i % 4
    ${more}
`;
}

async function tune(parameters: string, { more = '', flags = [] as string[], script = byCost } = {}) {
  const cwd = scratch({ 's.yaml': suite(`parameters: { ${parameters} }`, more), 'k.cl': KERNEL });
  const ended = await bench(['tune', 's.yaml', '-o', 'out', ...flags], { cwd, backend: scripted(script) });
  const { searches = [], cases } = readResults(join(cwd, 'out'));
  return { ...ended, cwd, cases, winners: searches.map(({ winners }) => winners.map(({ cost }) => cost)) };
}

test('leaders with a fault are invalid, and the best of the rest wins and is exported', async () => {
  const { code, stdout, cwd, cases, winners } = await tune('n: 8, cost: [1, 2, 3, 4]');
  expect(winners).toEqual([[3]]);
  expect(stdout).toContain('n=8 cost=1 and 1 more led, but has a fault:');
  expect(stdout).toMatch(RACE);
  const invalid = cases.filter(({ status }) => status === 'invalid');
  expect(invalid.map(({ parameters }) => parameters.cost).sort()).toEqual([1, 2]);
  expect(code).toBe(1);
  const exported = await bench(['report', 'out', '--format', 'tuning'], { cwd });
  expect(exported.stdout.match(/"COST": "\d"/g)?.every((define) => define.includes('3'))).toBe(true);
});

test('a case with a fault does not tie with the winner either', async () => {
  const script: Script = ({ values }) => (values.cost === 3 ? 1e6 : 1.005e6);
  expect((await tune('n: 8, cost: [2, 3, 4]', { script })).winners).toEqual([[3, 4]]);
});

test('where every case has a fault, none wins', async () => {
  const { stdout, winners } = await tune('n: 8, cost: [1, 2]');
  expect(winners).toEqual([[]]);
  expect(stdout).toContain('No winner: every case that led has a fault.');
});

test('a large winner is simulated at the smallest size', async () => {
  const { winners, cases } = await tune('n: [8, 64, 4Mi], cost: [1, 3]', { flags: ['--per', 'n'] });
  expect(winners).toEqual([[3], [3], [3]]);
  const large = cases.find(({ parameters: { n, cost } }) => n === 2 ** 22 && cost === 1);
  expect(large).toMatchObject({
    status: 'invalid',
    message: expect.stringContaining('in the case n=8 cost=1'),
  });
});

test('a fault at a size where the device fails too says nothing of another size', async () => {
  const script: Script = (call) => (call.values.n === 8 && call.values.cost === 1 ? 'invalid' : byCost(call));
  expect((await tune('n: [8, 4Mi], cost: [1, 3]', { flags: ['--per', 'n'], script })).winners).toEqual([
    [3],
    [1],
  ]);
});

test('a runner-up with a fault does not serve untried sizes', async () => {
  const times: Record<string, number> = { 3: 1e6, 2: 1.2e6, 4: 1.4e6 };
  const script: Script = ({ values: { n, cost } }) => {
    if (n === 64) return cost === 3 ? 'invalid' : 2.6e6 - times[String(cost)];
    return times[String(cost)];
  };
  const { stdout, cwd } = await tune('n: [8, 64], cost: [2, 3, 4]', { flags: ['--per', 'n'], script });
  expect(stdout).toContain('so untried sizes get cost=4');
  expect((await bench(['report', 'out', '--format', 'tuning'], { cwd })).stdout).not.toContain('"COST": "2"');
});

test.each([
  ['no case is small', 'n: 4Mi', ''],
  ['the race is declared', 'n: 8', 'expect: race'],
])('the fastest wins where %s', async (_, size, more) => {
  expect(await tune(`${size}, cost: [1, 3]`, { more })).toMatchObject({ code: 0, winners: [[1]] });
});

test("a fault in a kernel that is not timed is not the winner's", async () => {
  const more = 'setup: { kernel: clash, global: 2 }';
  expect(await tune('n: 8, cost: [3, 4]', { more })).toMatchObject({ code: 0, winners: [[3]] });
});

const side = (cost: number) => suite(`let: { n: 8, cost: ${cost} }`);

test.each([
  [4, 3, { verdict: 'faster', regression: false }],
  [4, 1, { verdict: 'wrong', regression: true, ratio: null, reason: expect.stringMatching(RACE) }],
  [2, 1, { verdict: 'unclear', regression: false, reason: expect.stringMatching(/^still invalid: k\.cl:3/) }],
  [1, 3, { verdict: 'slower', regression: true }],
])('a comparison from the cost %d to %d', async (base, next, expected) => {
  const cwd = scratch({ 'old.yaml': side(base), 'new.yaml': side(next), 'k.cl': KERNEL });
  expect((await compareIn(cwd, ['old.yaml', 'new.yaml'])).cases).toMatchObject([expected]);
});

test.each([
  ['declares its race', (text) => `${text}    expect: race\n`, KERNEL],
  [
    'adds a large buffer',
    (text) => text.replace('buffers: {', 'buffers: { room: { type: int, length: 1Mi, scratch: true },'),
    KERNEL.replace('*out', '*out, global int *room'),
  ],
])('an edit that %s is simulated as its base is', async (_, edit, kernel) => {
  const edited = edit(side(1)).replace('k.cl', 'new/k.cl');
  const cwd = scratch({ 'old.yaml': side(4), 'new.yaml': edited, 'k.cl': KERNEL, 'new/k.cl': kernel });
  expect((await compareIn(cwd, ['old.yaml', 'new.yaml'])).cases).toMatchObject([
    { verdict: 'wrong', reason: expect.stringMatching(/k.cl:3:\d+: error: data race/) },
  ]);
});

test('an edit that brings a fault fails the gate against git', async () => {
  const cwd = repository({ 's.yaml': side(3), 'k.cl': KERNEL });
  writeFileSync(join(cwd, 'k.cl'), KERNEL.replace('COST >= 3', 'false'));
  const { code, cases } = await compareIn(cwd, ['--against', 'HEAD', 's.yaml', '--fail-on-regression', '5%']);
  expect(cases).toMatchObject([{ base: { status: 'ok' }, reason: expect.stringMatching(RACE) }]);
  expect(code).toBe(1);
});
