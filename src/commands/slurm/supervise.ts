// Submits the tasks that are missing, waits for them, and names those that did not finish.

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/protocol/errors.js';
import { replaceFile, writing } from '../../pipeline/results/folder.js';
import { readShard } from './collect.js';
import { sbatchOptions, scriptOf } from './script.js';
import { cancel, listTasks, type QueuedTask, submit } from './slurm.js';
import { type Batch, everyShard, type Submission, shardName } from './submission.js';

/** Polling starts fast, for short runs, and slows down so as not to load a shared controller. */
const POLL = { firstMs: 500, growth: 1.1, longestMs: 30_000 };
/** Slurm gives a cancelled task 30 s by default to write what it has. */
const CANCEL_WAIT_MS = 35_000;
/** Enough of a log for an error and its hint. */
const LOG_LINES = 3;

export interface Supervision {
  submission: Submission;
  batches: Batch[];
  signal: AbortSignal;
  /** Prints a line of progress. */
  say: (line: string) => void;
}

function titleOf({ shards }: Submission, { target }: Batch, index: number): string {
  return `task ${index}/${shards}${target.name && ` on ${target.name}`}`;
}

export function unfinished(submission: Submission, batch: Batch): number[] {
  return everyShard(submission).filter(
    (index) => !readShard(submission, batch, index)?.results.run?.complete,
  );
}

function queueOf({ batches }: Supervision): Promise<QueuedTask[]> {
  return listTasks(batches.map(({ jobName }) => jobName));
}

/** Tasks that a killed command left in the queue are waited for, and not submitted twice. */
async function submitMissing(supervision: Supervision, jobs: Set<number>): Promise<void> {
  const { submission, batches, signal, say } = supervision;
  const active = (await queueOf(supervision)).filter((task) => task.active);
  for (const { job } of active) jobs.add(job);
  for (const batch of batches) {
    const shards = unfinished(submission, batch).filter(
      (index) => !active.some((task) => task.name === batch.jobName && task.index === index),
    );
    if (shards.length === 0 || signal.aborted) continue;
    const script = join(batch.folder, 'job.sh');
    writing(batch.folder, () => {
      mkdirSync(batch.folder, { recursive: true });
      replaceFile(script, scriptOf(submission, batch, shards));
    });
    const job = await submit(script, sbatchOptions(submission, batch, shards));
    jobs.add(job);
    say(`Submitted job ${job}: ${shards.length} of ${submission.shards} tasks, with logs in ${batch.folder}`);
  }
}

function progressOf({ submission, batches }: Supervision, active: QueuedTask[]): string {
  const total = submission.shards * batches.length;
  const waiting = active.filter(({ state }) => state === 'PENDING');
  const reasons = [...new Set(waiting.map(({ reason }) => reason))].filter((reason) => reason !== 'None');
  const why = reasons.length > 0 ? ` (${reasons.join('; ')})` : '';
  return `${total - active.length} of ${total} tasks ended, ${active.length - waiting.length} running, ${waiting.length} waiting${why}`;
}

/** Waits until no task is active, or `signal` aborts. `seen` records the last known state of each task. */
async function wait(
  supervision: Supervision,
  signal: AbortSignal,
  seen: Map<string, QueuedTask>,
): Promise<void> {
  let said = '';
  for (let pause = POLL.firstMs; !signal.aborted; pause = Math.min(POLL.longestMs, pause * POLL.growth)) {
    // Jobs survive a restart of the controller, so keep waiting when `squeue` fails.
    const queue = await queueOf(supervision).catch((error) => `warning: ${messageOf(error)}`);
    const tasks = typeof queue === 'string' ? [] : queue;
    const active = tasks.filter((task) => task.active);
    const line = typeof queue === 'string' ? queue : progressOf(supervision, active);
    if (line !== said) supervision.say(line);
    said = line;
    for (const task of tasks) seen.set(`${task.name} ${task.index}`, task);
    if (typeof queue !== 'string' && active.length === 0) return;
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}

function describeUnfinished(submission: Submission, batch: Batch, index: number, last?: QueuedTask): string {
  const log = join(batch.folder, `${shardName(index)}.log`);
  const fate = last && !last.active ? ` (job ${last.job}_${index}: ${last.state})` : '';
  const evidence = existsSync(log)
    ? [`${log} ends:`, ...readFileSync(log, 'utf8').trimEnd().split('\n').slice(-LOG_LINES)].join('\n    ')
    : 'it left no log: it never started, or its node does not share this folder';
  return `${titleOf(submission, batch, index)} did not finish${fate}; ${evidence}`;
}

/** Gives a message for each task that did not finish. An abort, or a refusal by sbatch, cancels the run's jobs. */
export async function supervise(supervision: Supervision): Promise<string[]> {
  const { submission, batches, signal, say } = supervision;
  const jobs = new Set<number>();
  const seen = new Map<string, QueuedTask>();
  try {
    await submitMissing(supervision, jobs);
  } catch (error) {
    await cancel([...jobs]);
    throw error;
  }
  await wait(supervision, signal, seen);
  if (signal.aborted) {
    if (jobs.size > 0) say(`Cancelling job ${[...jobs].join(', ')}`);
    await cancel([...jobs]);
    await wait(supervision, AbortSignal.timeout(CANCEL_WAIT_MS), seen);
    return [];
  }
  return batches.flatMap((batch) =>
    unfinished(submission, batch).map((index) =>
      describeUnfinished(submission, batch, index, seen.get(`${batch.jobName} ${index}`)),
    ),
  );
}
