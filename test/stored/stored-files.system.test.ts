import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectDevices, surveyDevices } from '../../src/pipeline/devices/discover.js';
import { readJournal } from '../../src/pipeline/results/journal.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { stored, V1 } from './support.js';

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

test('a suite with every released key runs, and means what it meant', async () => {
  const suite = join(V1, 'every-key/suite.yaml');
  const { code, stdout, stderr } = await bench(['run', suite, '--rounds', '2', '--json', ...DEVICE]);
  expect(code, stderr).toBe(0);
  const released = readResults(join(V1, 'every-key'));
  expect(JSON.parse(stdout).cases.map(meaningOf)).toMatchObject(released.cases.map(meaningOf));
});
