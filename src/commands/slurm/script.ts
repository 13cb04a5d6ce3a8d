// The batch script of a job array: each task is an ordinary `bench run --shard`.

import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shlex';
import { InputError } from '../../core/protocol/errors.js';
import { type Batch, type Submission, shardName } from './submission.js';

const BENCH = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url));

/** `1-3,7`, since Slurm limits the length of the list. */
function ranges(indices: number[]): string {
  const has = new Set(indices);
  const ends = indices.filter((index) => !has.has(index + 1));
  return indices
    .filter((index) => !has.has(index - 1))
    .map((start, at) => (start === ends[at] ? `${start}` : `${start}-${ends[at]}`))
    .join(',');
}

/** Slurm reads `%` in a log's path as a pattern, and expands no pattern at all if the path has a backslash. */
function logPattern(folder: string): string {
  if (folder.includes('\\'))
    throw new InputError(`Slurm cannot write logs to a path with a backslash: ${folder}`);
  return join(folder.replaceAll('%', '%%'), `${shardName('%a')}.log`);
}

export function sbatchOptions({ options }: Submission, batch: Batch, shards: number[]): string[] {
  return [
    `--job-name=${batch.jobName}`,
    `--array=${ranges(shards)}`,
    `--output=${logPattern(resolve(batch.folder))}`,
    '--open-mode=append',
    ...batch.target.options,
    ...options,
  ];
}

/** An `#SBATCH` line. sbatch parses it with its own quoting rules, which are not the shell's. */
function directive(option: string): string {
  if (/\p{Cc}/u.test(option))
    throw new InputError(`Slurm cannot take the control character in ${JSON.stringify(option)}`);
  return `#SBATCH ${option.replace(/(?<==)(.*[\s"'\\#].*)/, (value) => `"${value.replace(/["\\]/g, '\\$&')}"`)}`;
}

function flagsOf({
  set,
  filter,
  ignoreRequires,
  energy,
  device = [],
  seed,
  rounds,
  timeout,
  allowPrograms,
  timings,
}: Submission): string[] {
  return [
    ...Object.entries(set).map(([name, values]) => `--set=${name}=${values.join(',')}`),
    ...filter.map((glob) => `--filter=${glob}`),
    ...(ignoreRequires ? ['--ignore-requires'] : []),
    ...(energy ? ['--energy'] : []),
    ...device.map((selector) => `--device=${selector}`),
    ...(allowPrograms ? ['--allow-programs'] : []),
    ...(timings ? ['--timings'] : []),
    `--seed=${seed}`,
    `--rounds=${rounds}`,
    ...(timeout === undefined ? [] : [`--timeout=${Math.ceil(timeout / 1e6)}ms`]),
  ];
}

export function scriptOf(submission: Submission, batch: Batch, shards: number[]): string {
  const words = [process.execPath, BENCH, 'run', ...submission.suites, ...flagsOf(submission)];
  return `#!/bin/sh
${sbatchOptions(submission, batch, shards).map(directive).join('\n')}

# Every path here must be the same on the nodes: the run relies on a shared file system.
set -eu
cd ${quote(submission.cwd)}

# Slurm shows drivers only the GPUs that it grants; but where it grants none, it may hide none.
if [ -z "\${SLURM_JOB_GPUS:-}\${SLURM_GPUS_ON_NODE:-}" ]; then
  export CUDA_VISIBLE_DEVICES=-1 ROCR_VISIBLE_DEVICES=-1 GPU_DEVICE_ORDINAL=-1
${submission.device ? '' : '  set -- --device=cpu\n'}fi
# PoCL would start a thread for each core of the node.
export POCL_MAX_PTHREAD_COUNT="$SLURM_CPUS_ON_NODE" POCL_CPU_MAX_CU_COUNT="$SLURM_CPUS_ON_NODE"

# With --resume, a task that is started again goes on from its journal.
exec ${words.map(quote).join(' ')} "$@" \\
  --shard="$SLURM_ARRAY_TASK_ID/${submission.shards}" \\
  --resume=${quote(resolve(batch.folder, shardName('')))}"$SLURM_ARRAY_TASK_ID"
`;
}
