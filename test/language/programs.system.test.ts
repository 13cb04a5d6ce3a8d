// `program` steps. The programs are Node scripts, which note each call in a file beside the suite.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load, plan, run } from '../../src/index.js';
import { bench, DEVICE, scratch, WINDOWS } from '../support/bench.js';

/** Doubles the integers of x.npy. `how` makes it misbehave. */
const SCRIPT = `
const fs = require('node:fs');
const text = fs.readFileSync('parameters.json', 'utf8');
fs.appendFileSync(__dirname + '/calls', text);
const how = process.argv[2];
if (how !== 'well') console.error('I am ' + how);
const file = fs.readFileSync('x.npy');
for (let at = 128; at < file.length; at += 4) file.writeInt32LE(2 * file.readInt32LE(at), at);
if (how === 'failing') process.exit(3);
if (how === 'hanging') setInterval(() => {}, 1000);
if (how === 'short') file.write('(7,)', file.indexOf('(8,)'));
if (how === 'mistyped') file.write('<U1', file.indexOf('<i4'));
if (how === 'linking' || how === 'dangling') fs.symlinkSync('kept.npy', 'want.npy');
if (how === 'linking') fs.writeFileSync('kept.npy', file);
else if (how !== 'silent' && how !== 'dangling') fs.writeFileSync('want.npy', file);
`;

function folderWith({ parameters = '{ n: 8, group: [1, 2, 4] }', step = ', depends: [n]', more = '' } = {}) {
  return scratch({
    'my reference.cjs': SCRIPT,
    'suite.yaml': `
benchmarks:
  twice:
    code: "kernel void twice(global const int *x, global int *y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }"
    parameters: ${parameters}
    let: { how: "'well'", half_of_n: n / 2, wide: 2 * group }
    buffers:
      x: { type: int, length: n, fill: { random: [1, 1000] } }
      y: { type: int, length: n }
      want: { type: int, length: n }
    reference: { program: [${JSON.stringify(process.execPath)}, my reference.cjs, $how], in: [x], out: [want]${step} }
    run: { kernel: twice, global: n, local: group }
    validate: y == want
    iterations: 2
    ${more}`,
  });
}

const callsIn = (cwd: string) =>
  existsSync(join(cwd, 'calls')) ? readFileSync(join(cwd, 'calls'), 'utf8').trim().split('\n') : [];
/** The first data, an uneven draw, one from each half of the range, and patches. */
const DRAWS = 5;
const ALLOWED = ['--allow-programs', ...DEVICE];

async function casesOf(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await bench(['run', 'suite.yaml', '--json', ...ALLOWED, ...args], { cwd });
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout).cases;
}

test('a sweep calls its reference for each value that it depends on, with the first data and with the other', async () => {
  const cwd = folderWith({ parameters: '{ n: [4, 8], group: [1, 2, 4] }' });
  expect(await casesOf(cwd)).toMatchObject(Array(6).fill({ status: 'ok', validated: true }));
  expect(callsIn(cwd)).toEqual([
    ...Array(DRAWS).fill('{"n": 4, "how": "well", "half_of_n": 2.0}'),
    ...Array(DRAWS).fill('{"n": 8, "how": "well", "half_of_n": 4.0}'),
  ]);
});

test('without `depends` it sees every parameter, and is called for each case but not each round', async () => {
  const cwd = folderWith({ step: '' });
  await casesOf(cwd);
  expect(callsIn(cwd).map((call) => JSON.parse(call).wide)).toEqual(
    [2, 4, 8].flatMap((wide) => Array(DRAWS).fill(wide)),
  );
});

test('other inputs make another call', async () => {
  const cwd = folderWith({ parameters: '{ n: [4, 8], group: 1 }', step: ', depends: []' });
  expect(await casesOf(cwd)).toMatchObject(Array(2).fill({ status: 'ok', validated: true }));
  expect(callsIn(cwd)).toHaveLength(2 * DRAWS);
});

test.each([
  [['run', 'suite.yaml', ...DEVICE]],
  // These need Slurm's paths, or Oclgrind.
  ...(WINDOWS
    ? []
    : [
        [['run', 'suite.yaml', '--slurm', '--dry-run']],
        [['tune', 'suite.yaml', ...DEVICE]],
        [['check', 'suite.yaml']],
      ]),
  [['compare', 'suite.yaml', 'suite.yaml', '--time', '1ms', ...DEVICE]],
])('%j needs --allow-programs', async (args) => {
  const cwd = folderWith();
  const refused = await bench(args, { cwd });
  expect([refused.code, callsIn(cwd), existsSync(join(cwd, 'results'))]).toEqual([2, [], false]);
  expect(refused.stderr).toMatch(/^suite.yaml:11:.*would run a program.*--allow-programs/s);
  const { code, stdout, stderr } = await bench([...args, '--allow-programs'], { cwd });
  expect(code, stdout + stderr).toBe(0);
  if (args.includes('--slurm')) expect(stdout).toContain('--allow-programs');
  else expect(callsIn(cwd)).toHaveLength({ check: 1, tune: DRAWS + 1 }[args[0]] ?? DRAWS);
});

test('`plan` never runs it, and the library needs its option', async () => {
  const cwd = folderWith();
  expect((await bench(['plan', 'suite.yaml'], { cwd })).code).toBe(0);
  const planned = plan(load(join(cwd, 'suite.yaml')));
  await expect(run(planned, { devices: DEVICE[1] })).rejects.toThrow('allowPrograms: true');
  expect(callsIn(cwd)).toEqual([]);
});

test('a program that misbehaves costs its own case, and the message has its standard error', async () => {
  const cwd = folderWith({ parameters: '{ n: 8, group: 1 }', step: ', depends: [how]' });
  const cases = await casesOf(cwd, '--set', 'how=failing,silent,short,mistyped,well');
  expect(cases.map(({ status }) => status)).toEqual(['error', 'error', 'error', 'error', 'ok']);
  const causes = ['exited with code 3', 'left no want.npy', 'has 7 components, but `want` has 8', "'<U1'"];
  for (const [at, cause] of causes.entries()) {
    expect(cases[at].message).toContain(cause);
    expect(cases[at].message).toContain(`I am ${cases[at].parameters.how}`);
  }
});

// Windows lets only some users make links.
test.skipIf(WINDOWS)(
  'an output may be a link, and one that leads nowhere costs only its own case',
  async () => {
    const cwd = folderWith({ parameters: '{ n: 8, group: 1 }', step: ', depends: [how]' });
    expect(await casesOf(cwd, '--set', 'how=dangling,linking,well')).toMatchObject([
      { status: 'error', message: expect.stringContaining('left no want.npy') },
      { status: 'ok', validated: true },
      { status: 'ok', validated: true },
    ]);
  },
);

test('a program that hangs is ended, once for all the cases that share it', async () => {
  const cwd = folderWith({ more: 'timeout: 4s' });
  const cases = await casesOf(cwd, '--set', 'how=hanging');
  const message = expect.stringMatching(/did not end within 3 s.*I am hanging/s);
  expect(cases).toMatchObject(Array(3).fill({ status: 'timeout', message }));
  expect(callsIn(cwd)).toHaveLength(1);
});

test('a resumed run needs the permission again, and the same script', async () => {
  const cwd = folderWith();
  await casesOf(cwd, '--out', 'out');
  const resume = (...args: string[]) => bench(['run', '--resume', 'out', ...args], { cwd });
  expect([(await resume()).code, (await resume('--allow-programs')).code]).toEqual([2, 0]);
  writeFileSync(join(cwd, 'my reference.cjs'), `${SCRIPT}\n// edited`);
  const { code, stderr } = await resume('--allow-programs');
  expect([code, stderr]).toEqual([2, expect.stringContaining('changed')]);
});
