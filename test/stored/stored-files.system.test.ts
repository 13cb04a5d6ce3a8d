import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectDevices, surveyDevices } from '../../src/pipeline/devices/discover.js';
import { readJournal } from '../../src/pipeline/results/journal.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { edit } from '../capture/support.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { stored, V0_2, V1 } from './support.js';

test('a stored journal resumes, and keeps its samples', async () => {
  // It is given this machine's device, since any other is refused.
  const [device] = selectDevices(await surveyDevices(), ['pocl']).map(({ facts }) => facts);
  const { header } = readJournal(V1);
  const journal = stored('journal.jsonl')
    .replace(/.*/, () => JSON.stringify({ ...header, devices: [device] }))
    .replaceAll(header.devices[0]?.id as string, device?.id as string);
  const cwd = scratch({ 'journal.jsonl': journal });
  await bench(['run', join(V1, 'stored.yaml'), '--resume', '.'], { cwd });

  const [before, after] = [V1, cwd].map((folder) =>
    readResults(folder).cases.map((each) => (each.status === 'ok' ? each.samples.host : each.status)),
  );
  expect(after?.slice(0, 3)).toEqual(before?.slice(0, 3));
  expect(after?.[3]).toEqual([before?.[3]?.[0], before?.[3]?.[1], expect.any(Number), expect.any(Number)]);
});

/** What a case's result owes to the suite alone, and not to the device or the clock. */
function meaningOf(result) {
  const { suite, benchmark, parameters, status, validated, sourceHash, options, sizes, work } = result;
  const { timer, statistic, batch, cache, checks = [], metrics = {}, steps = {} } = result;
  return {
    ...{ suite, benchmark, parameters, status, validated, sourceHash, options, sizes, work },
    ...{ timer, statistic, batch, cache },
    checks: checks.map(({ check, points, failures }) => [check, points, failures]),
    metrics: Object.keys(metrics).map((name) => [name, metrics[name].unit, metrics[name].better]),
    steps: Object.keys(steps),
  };
}

test.each([
  ['0.1', join(V1, 'every-key')],
  ['0.2', join(V0_2, 'new-keys')],
])('a suite with the keys of release %s runs, and means what it meant', async (_, folder) => {
  const suite = join(folder, 'suite.yaml');
  const { code, stdout, stderr } = await bench(['run', suite, '--rounds', '2', '--json', ...DEVICE]);
  expect(code, stderr).toBe(0);
  const released = readResults(folder);
  expect(JSON.parse(stdout).cases.map(meaningOf)).toMatchObject(released.cases.map(meaningOf));
});

test('a stored capture validates, and its edit goes into its program', async () => {
  const cwd = scratch();
  cpSync(join(V0_2, 'captured'), join(cwd, 'captured'), { recursive: true });
  const { stdout } = await bench(['run', 'captured/suite.yaml', '--rounds', '1', '--json', ...DEVICE], {
    cwd,
  });
  expect(JSON.parse(stdout).cases).toMatchObject([{ validated: true }, { validated: true }]);
  execFileSync('cc', [join(V0_2, 'program.c'), '-o', 'program', '-lOpenCL'], { cwd });
  edit(join(cwd, 'captured/grow.cl'), ['+= STEP', '-= STEP']);
  const injected = await bench(['inject', 'captured', ...DEVICE, '--', './program'], { cwd, env: {} });
  expect([injected.stdout, injected.stderr]).toEqual(['-15.5\n', expect.stringContaining('invalid')]);
});
