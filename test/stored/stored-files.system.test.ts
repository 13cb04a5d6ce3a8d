// The files under test/stored/ were written by earlier releases, and are never edited.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectDevices, surveyDevices } from '../../src/devices/discover.js';
import { readJournal } from '../../src/results/journal.js';
import { readResults } from '../../src/results/read.js';
import { bench, ROOT, scratch } from '../support/bench.js';

const V1 = join(ROOT, 'test/stored/v1');
const SUITE = join(V1, 'stored.yaml');
const stored = (name: string) => readFileSync(join(V1, name), 'utf8');

test('a stored journal resumes, and keeps its samples', async () => {
  // It is given this machine's device, since any other is refused.
  const [device] = selectDevices(await surveyDevices(), ['pocl']).map(({ facts }) => facts);
  const { header } = readJournal(V1);
  const journal = stored('journal.jsonl')
    .replace(/.*/, () => JSON.stringify({ ...header, devices: [device] }))
    .replaceAll(header.devices[0]?.id as string, device?.id as string);
  const cwd = scratch({ 'journal.jsonl': journal });
  await bench(['run', SUITE, '--resume', '.'], { cwd });

  const [before, after] = [V1, cwd].map((folder) =>
    readResults(folder).cases.map((each) => (each.status === 'ok' ? each.samples.host : each.status)),
  );
  expect(after?.slice(0, 3)).toEqual(before?.slice(0, 3));
  expect(after?.[3]).toEqual([before?.[3]?.[0], before?.[3]?.[1], expect.any(Number), expect.any(Number)]);
});
