// Slurm's own commands.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { InputError, messageOf } from '../../core/protocol/errors.js';

/** Slurm keeps a task in its lists for some minutes after it reaches one of these. */
const ENDED = [
  'BOOT_FAIL',
  'CANCELLED',
  'COMPLETED',
  'DEADLINE',
  'FAILED',
  'NODE_FAIL',
  'OUT_OF_MEMORY',
  'PREEMPTED',
  'TIMEOUT',
];

/**
 * Variables that are not passed on. Users' defaults could hide tasks from `squeue` and `scancel`, send them to a
 * cluster where those do not look, or take their errors out of their logs. An enclosing job's GPUs do not belong
 * to the new tasks.
 */
const NOT_INHERITED = /^(SQUEUE_|SCANCEL_|SBATCH_(WAIT|CLUSTERS|ERROR)$|SLURM_JOB_GPUS$|SLURM_GPUS_ON_NODE$)/;

export interface QueuedTask {
  /** The job's name. */
  name: string;
  /** The id of its array. */
  job: number;
  index: number;
  state: string;
  active: boolean;
  /** Why it waits. */
  reason: string;
}

async function call(command: string, args: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name)));
  // Detached, so that Ctrl-C cannot cut a submission short and leave a job that nobody knows of.
  const child = spawn(command, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const [[code], output, complaint] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]).catch((error) => {
    throw new InputError(
      `cannot run ${command}: ${messageOf(error)}\n  hint: use --slurm on a machine that can submit Slurm jobs`,
    );
  });
  if (code !== 0) throw new InputError(`${command} failed: ${complaint.trim()}`);
  return output;
}

/** Throws on a machine without Slurm. */
export async function requireSlurm(): Promise<void> {
  await call('sbatch', ['--version']);
}

/**
 * Returns the job's id. The options are in the script too, but only on the command line do they override
 * SBATCH_ variables.
 */
export async function submit(script: string, options: string[]): Promise<number> {
  const answer = await call('sbatch', ['--parsable', ...options, script]);
  const [, id] = /^(\d+)(;.*)?$/m.exec(answer) ?? [];
  if (id === undefined) throw new InputError(`sbatch gave no job id: ${answer.trim()}`);
  return Number(id);
}

/** The tasks of the jobs with these names, the latest submission last. */
export async function listTasks(names: string[]): Promise<QueuedTask[]> {
  const listing = await call('squeue', [
    '--noheader',
    '--all',
    '--array',
    '--states=all',
    `--name=${names.join(',')}`,
    '--format=%j|%F|%K|%T|%r',
  ]);
  return [...listing.matchAll(/^(.*)\|(\d+)\|(\d+)\|(\w+)\|(.*)$/gm)]
    .map(([, name = '', job, index, state = '', reason = '']) => ({
      name,
      job: Number(job),
      index: Number(index),
      state,
      active: !ENDED.includes(state),
      reason,
    }))
    .sort((a, b) => a.job - b.job);
}

export async function cancel(jobs: number[]): Promise<void> {
  if (jobs.length > 0) await call('scancel', ['--quiet', ...jobs.map(String)]);
}

/** Expands `a,b` and `gpu[01-04]` into single node names. */
export async function expandNodes(lists: string[]): Promise<string[]> {
  const list = lists.join(',');
  const names = list.includes('[') ? await call('scontrol', ['show', 'hostnames', list]) : list;
  return names.split(/[,\n]/).filter(Boolean);
}
