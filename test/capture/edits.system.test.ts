// What a captured suite says of edits, and what `bench inject` does with them.

import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { shared } from '../support/running.js';
import { TWO_SAMPLES } from '../support/workers.js';
import { capture, cases, compiled, edit, verdicts } from './support.js';

const SUITE = 'captured/suite.yaml';
const original = shared(async () => {
  const cwd = compiled('slips.c');
  return { cwd, ...(await capture(cwd, './program')) };
});

async function edited(...edits: [string, string][]) {
  const cwd = scratch();
  cpSync((await original()).cwd, cwd, { recursive: true });
  edit(join(cwd, 'captured/kernels.cl'), ...edits);
  return cwd;
}

const inject = (cwd: string, ...flags: string[]) =>
  bench(['inject', 'captured', ...flags, '--', './program'], { cwd, env: {} });

test('a kernel keeps an early launch, a late one and each shape, weighted by how often they ran', async () => {
  const { cwd, code, stderr, table } = await original();
  expect(code, stderr).toBe(0);
  expect(Object.values(table).map((row) => row.split(' ')[1])).toEqual(Array(8).fill('validated'));
  const { add } = parse(readFileSync(join(cwd, SUITE), 'utf8')).benchmarks;
  expect(add.parameters.launch[0]).toBe(1);
  expect(add.parameters.launch.at(-1)).toBeGreaterThan(4);
  expect(add.run.global).toMatch(/2048.*4096|4096.*2048/);
  expect(add.weight.match(/\d+(?=, 0\))/g).reduce((total, each) => total + Number(each), 0)).toBe(9);
});

test('edits that change a result are invalid', async () => {
  const cwd = await edited(
    ['sum[get_global_id(0)] +=', 'sum[get_global_id(0)] ='],
    ['total[get_global_id(0)] +=', 'total[get_global_id(0)] ='],
    [' / 3;', ' * 0.3333f;'],
    ['convert_uchar_sat_rte', 'convert_uchar_sat'],
    ['values[at] = 3 * i', 'values[at] = 3 * (i ^ 1)'],
    ['> 900.0f', '> 910.0f'],
    ['? 5 : 0', '? 6 : 0'],
    ['own + launch', 'own + 1000 * launch'],
  );
  expect(Object.values(await verdicts(cwd, SUITE))).toEqual(Array(8).fill('invalid'));
  const { code, stdout, stderr } = await inject(cwd, '--filter', 'add');
  expect(code).toBe(0);
  expect(stdout).not.toBe((await original()).stdout);
  expect(stderr).toMatch(/add +9 .* invalid\n.*add is invalid, so it has no time/s);
});

test('edits that only round otherwise, or append in another order, are valid', async () => {
  const cwd = await edited([' / 3;', ' * (1 / 3.0f);'], [' / 7.0f', ' * (1 / 7.0f)']);
  expect(Object.values(await verdicts(cwd, SUITE))).toEqual(Array(8).fill('ok'));
});

test("a search over a reduction's work-groups keeps their number, and its winner runs in the program", async () => {
  const cwd = await edited();
  const sweep = ['--filter', 'partial', '--set', 'group=16,128'];
  expect(new Set((await cases(cwd, SUITE, ...sweep)).map(({ validated }) => validated))).toEqual(
    new Set([true]),
  );
  expect((await inject(cwd, ...sweep)).stderr).toContain('`partial` has several settings');
  const tuned = await bench(
    ['tune', SUITE, ...sweep, '--rounds', '1', '--out', 'tuning', '--json', ...DEVICE],
    { cwd, backend: TWO_SAMPLES },
  );
  expect(JSON.parse(tuned.stdout).searches, tuned.stderr).toMatchObject([{ trials: [{}, {}] }]);
  const { code, stdout, stderr } = await inject(cwd, '--from', 'tuning');
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/replaced .*\n +partial +2 .*s\n/);
  const sums = (text: string) => Number(/sums (.*)/.exec(text)[1]);
  expect(sums(stdout) / sums((await original()).stdout)).toBeCloseTo(1, 5);
});

test('an edit of the parameters, and a source that the program no longer has, are refused by name', async () => {
  const retyped = await inject(await edited(['global float *total,', 'global float *total, int n,']));
  expect([retyped.code, retyped.stdout]).toEqual([2, '']);
  expect(retyped.stderr).toContain('`once` cannot be injected: its parameters are now');

  const cwd = await edited(['2 * x[', '2.0f * x[']);
  execFileSync('sed', ['-i', 's/3 \\* i;/4 * i;/', 'program'], { cwd });
  const { code, stdout, stderr } = await inject(cwd, '--filter', 'once');
  expect([code, stdout]).toEqual([0, (await original()).stdout]);
  expect(stderr).toContain("once was not replaced: the program's source or options for it no longer match");
});

test('named launches are all kept', async () => {
  const cwd = compiled('slips.c');
  await capture(cwd, '--kernel', 'add', '--launch', '2,4', '--launch', 'last', './program');
  expect(parse(readFileSync(join(cwd, SUITE), 'utf8')).benchmarks.add.parameters.launch).toEqual([2, 4, 9]);
});

test('a whole program is one benchmark, which checks just what it reads back', async () => {
  const cwd = compiled('slips.c');
  const { stderr } = await capture(cwd, '--sequence', './program');
  expect(stderr).toContain("Launches 1 to 26 of the program's 26.");
  edit(join(cwd, 'captured/kernels.cl'), [' / 3;', ' / 4;']);
  expect(await verdicts(cwd, SUITE)).toEqual({ sequence: 'ok' });
  edit(join(cwd, 'captured/kernels.cl'), ['sum[get_global_id(0)] +=', 'sum[get_global_id(0)] =']);
  expect(await verdicts(cwd, SUITE)).toEqual({ sequence: 'invalid' });
});

test("a trace has each command on the device's track and on the host's, and replaces no other file", async () => {
  const cwd = await edited();
  const { code, stdout } = await bench(['trace', './program'], { cwd, env: {} });
  expect([code, stdout]).toEqual([0, (await original()).stdout]);
  const { traceEvents } = JSON.parse(readFileSync(join(cwd, 'bench-trace.json'), 'utf8'));
  const on = (track: string) => {
    const { tid } = traceEvents.find(({ args }) => args?.name === track);
    return traceEvents.filter((event) => event.tid === tid && event.ph === 'X');
  };
  const [calls, runs] = [on('calls to queue 1'), on('queue 1')];
  const names = [
    ...Array(9).fill('add'),
    'once',
    'third',
    'grey',
    'mask',
    ...Array(10).fill('modes'),
    'pairs',
    'partial',
    'partial',
    'download',
    'download',
  ];
  expect([calls, runs].map((events) => events.map(({ name }) => name))).toEqual([names, names]);
  expect(runs.filter(({ ts }, at) => ts < calls[at].ts)).toEqual([]);
  expect(await bench(['trace', '--out', SUITE, './program'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is no trace'),
  });
});

test("a turn's state for the next is checked, and neither a refused launch nor an image over a buffer does harm", async () => {
  const cwd = compiled('solver.c');
  const alone = execFileSync('./program', { cwd, encoding: 'utf8' });
  const each = await capture(cwd, '--out', 'each', './program');
  expect([each.stdout, each.table], each.stderr).toEqual([alone, { relax: '6 validated' }]);
  expect((await capture(cwd, '--sequence', './program')).stderr).toContain('one turn');
  expect(await verdicts(cwd, SUITE)).toEqual({ sequence: 'ok' });
  edit(join(cwd, 'captured/relax.cl'), ['next[i] = v;', 'next[i] = now[i];']);
  expect(await verdicts(cwd, SUITE)).toEqual({ sequence: 'invalid' });
});
