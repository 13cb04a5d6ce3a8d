import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newSubmission } from '../../src/commands/slurm/request.js';
import { scriptOf } from '../../src/commands/slurm/script.js';
import { type Batch, batchesOf } from '../../src/commands/slurm/submission.js';
import { makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { bench, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';

const AWKWARD = `it's "a" $(touch x) \`touch y\` \\ #1`;

async function submission(request: Parameters<typeof newSubmission>[1]) {
  const cwd = scratch({ [`${AWKWARD}.yaml`]: countingSuite('{ from: 1, to: 9 }') });
  return { ...(await newSubmission(makePlan(loadSuites([join(cwd, `${AWKWARD}.yaml`)])), request, [])), cwd };
}

/** What a task would pass to `bench`, by a real shell. */
async function taskWords(request: Parameters<typeof newSubmission>[1], env = {}) {
  const made = await submission(request);
  const [batch] = batchesOf(made, join(made.cwd, AWKWARD.replace('\\', ''))) as [Batch];
  const script = scriptOf(made, batch, [1]).replace(
    /^exec /m,
    `printf '%s\\n' "GPUs: \${CUDA_VISIBLE_DEVICES:-}" `,
  );
  const variables = { SLURM_ARRAY_TASK_ID: '2', SLURM_CPUS_ON_NODE: '1', ...env };
  return {
    made,
    batch,
    words: execFileSync('/bin/sh', { input: script, env: variables, encoding: 'utf8' }).split('\n'),
  };
}

test('paths and values reach a task as data', async () => {
  const { made, batch, words } = await taskWords({ shards: 3, device: [AWKWARD] });
  expect(words).toEqual(
    expect.arrayContaining([
      ...made.suites,
      `--device=${AWKWARD}`,
      '--shard=2/3',
      `--resume=${batch.folder}/shard-2`,
    ]),
  );
  expect(readdirSync(made.cwd)).toHaveLength(1);
});

test('a task gets the GPUs that Slurm grants, and none otherwise', async () => {
  const granted = await taskWords({}, { SLURM_JOB_GPUS: '3', CUDA_VISIBLE_DEVICES: '3' });
  expect(granted.words.filter((word) => /^GPUs|^--device/.test(word))).toEqual(['GPUs: 3']);
  const none = await taskWords({}, { CUDA_VISIBLE_DEVICES: '0,1' });
  expect(none.words.filter((word) => /^GPUs|^--device/.test(word))).toEqual(['GPUs: -1', '--device=cpu']);
});

test('only the missing tasks are in the array', async () => {
  const made = await submission({ shards: 9 });
  expect(scriptOf(made, batchesOf(made, 'out')[0] as Batch, [1, 2, 3, 5, 8, 9])).toContain(
    '--array=1-3,5,8-9\n',
  );
});

test.each([
  [{ sbatch: ['--array=1-2'] }, 'bench must set itself'],
  [{ sbatch: ['--time 30'] }, 'one long option'],
  [{ partition: ['a,b'], nodelist: ['c', 'd'] }, 'not both'],
])('%j is refused', async (request, why) => {
  await expect(submission(request)).rejects.toThrow(why);
});

/** Without a PATH, so that no Slurm is within reach. */
async function command(...flags: string[]) {
  const cwd = scratch({ 'suite.yaml': countingSuite('[1, 2, 3]') });
  return {
    ...(await bench(['run', 'suite.yaml', ...flags], { cwd, env: { PATH: cwd } })),
    files: readdirSync(cwd),
  };
}

test('--dry-run prints a script for each partition, and writes nothing', async () => {
  const flags = [
    '--shards',
    '8',
    '--partition',
    'a,b',
    '--gres',
    'gpu:1',
    '--constraint',
    'x&y',
    '--sbatch=--comment=a "b"',
  ];
  const { code, stdout, files } = await command('--slurm', '--dry-run', ...flags);
  expect([code, files]).toEqual([0, ['suite.yaml']]);
  expect(stdout.match(/(?<=^#SBATCH )--(array|partition|gres|constraint|comment).*/gm)).toEqual(
    ['a', 'b'].flatMap((name) => [
      '--array=1-3',
      `--partition=${name}`,
      '--gres=gpu:1',
      '--constraint=x&y',
      '--comment="a \\"b\\""',
    ]),
  );
});

test.each([
  [['--slurm'], 'a machine that can submit Slurm jobs'],
  [['--slurm', '--constraint', 'a\nb'], 'control character'],
  [['--slurm', '--out', 'a\\b'], 'backslash'],
  [['--dry-run'], '--dry-run needs --slurm'],
  [['--shard', '0/2'], 'counted from 1'],
])('%j exits 2, and leaves nothing', async (flags, why) => {
  expect(await command(...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(why),
    files: ['suite.yaml'],
  });
});
