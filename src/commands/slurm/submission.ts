// What a run through Slurm was asked to do, and where each of its files lies.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/protocol/errors.js';
import type { SuiteChoice } from '../../core/stored/journal.js';
import type { PlanHashes } from '../../core/stored/results.js';
import { replaceFile, SLURM_FILE, writing } from '../../pipeline/results/folder.js';
import { refuseNewer } from '../../pipeline/results/upgrade.js';

export const SUBMISSION_VERSION = 1;

/** A place where the whole suite runs. */
export interface Target {
  /** The partition or node; empty where the run has only one target. */
  name: string;
  /** The sbatch options that choose it. */
  options: string[];
}

/** The flags that each task's `bench run` gets. */
export interface TaskSettings {
  device?: string[];
  seed?: number;
  rounds?: number;
  /** Nanoseconds. */
  timeout?: number;
  allowPrograms?: boolean;
  label?: string;
  timings?: boolean;
}

export interface Submission extends SuiteChoice, PlanHashes, TaskSettings {
  submission: typeof SUBMISSION_VERSION;
  /** Random. It tells this run's jobs and files from all others. */
  id: string;
  command: string[];
  cwd: string;
  shards: number;
  targets: Target[];
  /** Further sbatch options. */
  options: string[];
}

export function hasSubmission(folder: string): boolean {
  return existsSync(join(folder, SLURM_FILE));
}

export function readSubmission(folder: string): Submission {
  const path = join(folder, SLURM_FILE);
  let data: Partial<Submission> | null;
  try {
    data = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${messageOf(error)}`);
  }
  refuseNewer(path, data?.submission, SUBMISSION_VERSION);
  if (data?.submission !== SUBMISSION_VERSION || !data.id || !data.suites || !data.targets || !data.options)
    throw new InputError(`${path} is not the record of an opencl-bench run`);
  return data as Submission;
}

export function writeSubmission(submission: Submission, folder: string): void {
  writing(folder, () => replaceFile(join(folder, SLURM_FILE), `${JSON.stringify(submission, null, 2)}\n`));
}

/** The job array of one target. */
export interface Batch {
  target: Target;
  jobName: string;
  /** Holds its script, and a folder and a log for each shard. */
  folder: string;
}

export function batchesOf({ id, targets }: Submission, folder: string): Batch[] {
  return targets.map((target, at) => ({
    target,
    jobName: `bench-${id}-${at + 1}`,
    folder: join(
      folder,
      `slurm-${id}`,
      target.name && `on-${target.name.replace(/[^\p{L}\p{N}_.-]/gu, '_')}`,
    ),
  }));
}

export function shardName(index: number | string): string {
  return `shard-${index}`;
}

export function everyShard({ shards }: Submission): number[] {
  return Array.from({ length: shards }, (_, at) => at + 1);
}
