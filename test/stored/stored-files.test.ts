import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/pipeline/report/formats.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, scratch, WINDOWS } from '../support/bench.js';
import { stored, V0_2, V1 } from './support.js';

const SUITE = join(V1, 'stored.yaml');

test('stored results open', () => {
  const { cases } = readResults(V1);
  expect(cases.map(({ status }) => status)).toEqual(['ok', 'invalid', 'skipped', 'ok']);
  expect(cases[0]).toMatchObject({ rounds: [2, 2], metrics: { bytes: { unit: 'B/s' } } });
});

test.each([
  'results.json',
  'every-key/results.json',
  'search/results.json',
  'templates/before.json',
  'templates/after.json',
  '../v0.2/new-keys/results.json',
  '../v0.2/workload/results.json',
])('%s opens whole, and renders in every format for figures', async (path) => {
  const results = readResults(join(V1, path));
  expect(results).toEqual(JSON.parse(stored(path)));
  for (const format of FORMATS.filter((each) => each !== 'header' && each !== 'tuning')) {
    const { code, stdout } = await bench(['report', join(V1, path), '--format', format]);
    expect([code, stdout], format).toEqual([0, expect.stringContaining(results.cases[0].benchmark)]);
  }
});

test('a stored search gives the tuning file that it gave', async () => {
  const { stdout } = await bench(['report', join(V0_2, 'workload'), '--format', 'tuning']);
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(stored('../v0.2/workload/tuning.json')));
});

test.skipIf(WINDOWS)('a stored run through Slurm resumes', async () => {
  const cwd = scratch({ 'slurm.json': stored('slurm.json') });
  const { stdout } = await bench(['run', SUITE, '--resume', '.', '--dry-run'], { cwd });
  expect(stdout).toMatch(/--array=1-2\n.*--partition=gpu\n#SBATCH --gres=gpu:1\n/s);
});

const RESULTS = stored('results.json');

test.each([
  ['cut short', RESULTS.slice(0, -200), 'is cut short'],
  ['empty', '', 'is cut short'],
  ['in UTF-16', Buffer.from(RESULTS, 'utf16le'), 'not JSON in UTF-8'],
  ['of another program', '{ "context": {}, "benchmarks": [] }', 'not an opencl-bench results file'],
  ['null', 'null', 'not an opencl-bench results file'],
  ['newer', RESULTS.replace('"version": 1', '"version": 2'), 'upgrade opencl-bench'],
  ['without a figure', RESULTS.replace('"median":', '"middle":'), '/cases/0'],
  ['with a case twice', RESULTS.replace('{"n":4}', '{"n":1}'), 'n=1 stands twice'],
  ['with an unlisted device', RESULTS.replace('"id": "', '"id": "other-'), 'unlisted device'],
])('a results file that is %s is an input error', (_, contents, why) => {
  expect(() => readResults(scratch({ 'results.json': contents }))).toThrow(
    expect.objectContaining({ name: 'InputError', message: expect.stringContaining(why) }),
  );
});

test('a path that leads through a file is an input error', () => {
  expect(() => readResults(join(SUITE, 'results.json'))).toThrow(/^cannot read results/);
});

test('a byte-order mark, CRLF and a field of a later release change nothing', () => {
  const saved = `\uFEFF${RESULTS.replace('"version": 1', '"version": 1, "later": true').replaceAll('\n', '\r\n')}`;
  expect(readResults(scratch({ 'results.json': saved })).cases).toEqual(readResults(V1).cases);
});
