import { appendFileSync, cpSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runPlan } from '../../src/pipeline/execute/run.js';
import { makePlan } from '../../src/pipeline/plan/plan.js';
import { readJournal } from '../../src/pipeline/results/journal.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { bench, scratch } from '../support/bench.js';
import { countingSuite, journalLines, resultsIn, shared } from '../support/running.js';
import { scripted } from '../support/scripted.js';

const FILES = {
  'suite.yaml': `
benchmarks:
  set:
    source: set.cl
    parameters: { n: [1, 2] }
    buffers: { a: { type: int, length: 4 } }
    run: { kernel: set, global: 4 }
    validate: ["a[i] == n"]
    iterations: 2
`,
  'set.cl': '#include "set.h"\nkernel void set(global int *a, int n) { a[ITEM] = n; }\n',
  'set.h': '#define ITEM get_global_id(0)\n',
};

/** The journal of a run that died in its last line: the first case is done, and the others are half done. */
const journal = shared(async () => {
  const cwd = scratch(FILES);
  await bench(['run', 'suite.yaml', '--out', 'out', '--set', 'n=1,2,3', '--seed', '5'], {
    cwd,
    backend: scripted(),
  });
  const lines = journalLines(join(cwd, 'out'));
  return { cwd, text: lines.slice(0, -1).join('\n').slice(0, -30) };
});

async function diedRun(edit = (text: string) => text) {
  const inJson = (path: string) => JSON.stringify(path).slice(1, -1);
  const { cwd: old, text } = await journal();
  const cwd = scratch({ ...FILES, 'out/journal.jsonl': '' });
  appendFileSync(join(cwd, 'out/journal.jsonl'), edit(text.replaceAll(inJson(old), inJson(cwd))));
  return cwd;
}

test('a resumed run measures only what is missing, as it was first asked', async () => {
  const cwd = await diedRun();
  const out = join(cwd, 'out');
  const before = journalLines(out);
  const backend = scripted();
  expect((await bench(['run', '--resume', 'out'], { cwd, backend })).code).toBe(0);
  expect(backend.calls).toMatchObject([2, 3].map((n) => ({ values: { n }, validate: false, seed: 5 })));
  expect(backend.events).not.toContain('a calibrate');
  const { run, cases } = resultsIn(out);
  expect(run).toMatchObject({ seed: 5, complete: true });
  expect(cases.map(({ parameters }) => parameters.n)).toEqual([1, 2, 3]);
  expect(cases[0]).toEqual(JSON.parse(before.at(-1) as string).result);
  expect(
    journalLines(out)
      .slice(before.length)
      .map((line) => JSON.parse(line).result),
  ).toEqual(cases.slice(1));
});

test('200 cases, cut off at 20 seeded bytes of the journal and resumed, end with each case exactly once', {
  tags: 'long',
}, async () => {
  const suite = countingSuite('{ from: 1, to: 200 }').replace('iterations: 2', 'iterations: 10');
  const cwd = scratch({ 'suite.yaml': suite });
  const plan = makePlan(loadSuites([join(cwd, 'suite.yaml')]));
  const path = join(cwd, 'journal.jsonl');
  const time = ({ values }) => 1e6 * values.n;
  const whole = await runPlan(plan, { backend: scripted(time), folder: () => cwd });
  const [lines, bytes] = [journalLines(cwd), readFileSync(path).length];
  // A header, a launch floor, and a line for each round.
  expect(lines).toHaveLength(2 + 200 * 5);
  expect(whole.cases).toMatchObject(
    Array.from({ length: 200 }, (_, at) => ({ parameters: { n: at + 1 }, rounds: [2, 2, 2, 2, 2] })),
  );

  const cuts = fc.noBias(fc.integer({ min: lines[0].length + lines[1].length + 2, max: bytes }));
  for (const cut of fc.sample(cuts, { seed: 1, numRuns: 20 })) {
    truncateSync(path, cut);
    const missing = lines.length - journalLines(cwd).length;
    const backend = scripted(time);
    const resumed = await runPlan(plan, { backend, folder: () => cwd, resume: readJournal(cwd) });
    expect(backend.calls).toHaveLength(missing);
    expect(JSON.stringify(resumed.cases)).toBe(JSON.stringify(whole.cases));
    expect(journalLines(cwd)).toEqual(lines);
  }
});

test('a case that failed is not tried again, and a finished run measures nothing', async () => {
  const cwd = scratch(FILES);
  const first = scripted(({ values }) => (values.n === 1 ? 'crashed' : undefined));
  await bench(['run', 'suite.yaml', '--out', 'out'], { cwd, backend: first });
  const [before, backend] = [resultsIn(join(cwd, 'out')), scripted()];
  expect((await bench(['run', '--resume', 'out'], { cwd, backend })).code).toBe(1);
  expect([backend.calls, resultsIn(join(cwd, 'out'))]).toEqual([[], before]);
});

test('a run goes on in a checkout that has moved', async () => {
  const cwd = scratch();
  cpSync(await diedRun(), cwd, { recursive: true });
  const { code } = await bench(['run', 'suite.yaml', '--resume', 'out'], { cwd, backend: scripted() });
  expect([code, resultsIn(join(cwd, 'out')).cases.length]).toEqual([0, 3]);
});

async function refusal(cwd: string, flags: string[] = []) {
  const path = join(cwd, 'out/journal.jsonl');
  const before = readFileSync(path, 'utf8');
  const { code, stderr } = await bench(['run', '--resume', 'out', ...flags], { cwd, backend: scripted() });
  expect([code, readFileSync(path, 'utf8')]).toEqual([2, before]);
  return stderr;
}

test('a changed suite, source and header are each named', async () => {
  const cwd = await diedRun();
  for (const name of Object.keys(FILES)) appendFileSync(join(cwd, name), '\n');
  expect(await refusal(cwd)).toMatch(/cannot resume: .* changed .*suite\.yaml, .*set\.cl, .*set\.h/);
});

test.each([
  [['--seed', '6'], '--seed is now 6, but was 5'],
  [['--rounds', '2'], '--rounds is now 2, but was 5'],
  [['--set', 'n=1'], '--set is now'],
  [['--filter', 's*'], '--filter is now'],
  [['--shard', '1/2'], '--shard is now'],
  [['--out', 'elsewhere'], '--out cannot name another'],
  [['--slurm'], 'did not go through Slurm'],
])('%j is refused', async (flags, why) => {
  expect(await refusal(await diedRun(), flags)).toContain(why);
});

test.each([
  ['another driver', /"driver":"[^"]*"/, '"driver":"0.1"', /its driver is .*, and was 0\.1/],
  ['another device', /"id":"[^"]*"/, '"id":"gone"', /\(gone\) is not here/],
  ['a search', '"command":"run"', '"command":"tune"', /the command is now "run", but was "tune"/],
  ['a newer release', '"journal":1', '"journal":2', /newer release/],
  ['another program', /^.*/, '{"log":1}', /not an opencl-bench journal/],
])('the journal of %s is refused', async (_, pattern, replacement, why) => {
  expect(await refusal(await diedRun((text) => text.replace(pattern, replacement)))).toMatch(why);
});

test('a folder without a run is refused', async () => {
  expect(await bench(['run', '--resume', '.'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no run to resume'),
  });
});
