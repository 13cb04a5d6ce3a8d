// From the flags of `bench run --slurm` to a submission.

import { randomBytes } from 'node:crypto';
import { InputError } from '../../core/protocol/errors.js';
import {
  choiceOf,
  hashesOf,
  requireSame,
  requireSameOptions,
  requireSamePlan,
} from '../../pipeline/execute/resume.js';
import { DEFAULT_ROUNDS } from '../../pipeline/execute/rounds.js';
import { listCases, type Plan, requirePermission } from '../../pipeline/plan/plan.js';
import { expandNodes } from './slurm.js';
import { SUBMISSION_VERSION, type Submission, type Target, type TaskSettings } from './submission.js';

export interface SlurmRequest extends TaskSettings {
  shards?: number;
  partition?: string[];
  nodelist?: string[];
  gres?: string;
  constraint?: string;
  /** Whole options, such as `--time=30`. */
  sbatch?: string[];
}

/** Options that users may not set, because finding the jobs and their logs depends on them. */
const RESERVED = /^--(array|clusters|error|job-name|output|wait|wrap)(=|$)/;

function optionsOf({ gres, constraint, sbatch = [] }: SlurmRequest): string[] {
  for (const option of sbatch) {
    if (!/^--[a-z][a-z-]*(=|$)/.test(option))
      throw new InputError(
        `--sbatch takes one long option of sbatch, as in --sbatch=--time=30; not \`${option}\``,
      );
    if (RESERVED.test(option)) throw new InputError(`--sbatch ${option} is one that bench must set itself`);
  }
  return [
    ...(gres ? [`--gres=${gres}`] : []),
    ...(constraint ? [`--constraint=${constraint}`] : []),
    ...sbatch,
  ];
}

async function targetsOf({ partition = [], nodelist = [] }: SlurmRequest): Promise<Target[]> {
  const partitions = [...new Set(partition.flatMap((list) => list.split(',')).filter(Boolean))];
  const nodes = [...new Set(await expandNodes(nodelist))];
  if (partitions.length > 1 && nodes.length > 1)
    throw new InputError('name several partitions or several nodes, but not both');
  const choices = (option: string, names: string[]): Target[] =>
    names.length === 0
      ? [{ name: '', options: [] }]
      : names.map((name) => ({ name: names.length > 1 ? name : '', options: [`--${option}=${name}`] }));
  return choices('partition', partitions).flatMap((outer) =>
    choices('nodelist', nodes).map((inner) => ({
      name: outer.name || inner.name,
      options: [...outer.options, ...inner.options],
    })),
  );
}

export async function newSubmission(
  plan: Plan,
  request: SlurmRequest,
  command: string[],
): Promise<Submission> {
  requirePermission(plan, request.allowPrograms);
  const { device, seed = 0, rounds = DEFAULT_ROUNDS, timeout, label, shards = 1 } = request;
  return {
    submission: SUBMISSION_VERSION,
    id: randomBytes(4).toString('hex'),
    ...hashesOf(plan),
    command,
    cwd: process.cwd(),
    ...choiceOf(plan),
    device,
    seed,
    rounds,
    timeout,
    allowPrograms: request.allowPrograms,
    label,
    timings: request.timings,
    shards: Math.min(shards, listCases(plan).length),
    targets: await targetsOf(request),
    options: optionsOf(request),
  };
}

/** Refuses what would change the results. New sbatch options, such as a longer time, are added. */
export async function resumedSubmission(
  before: Submission,
  plan: Plan,
  request: SlurmRequest,
): Promise<Submission> {
  const now = await newSubmission(plan, request, before.command);
  requireSameOptions(
    ['seed', 'rounds', 'device', 'shards'],
    { ...request, shards: request.shards && now.shards },
    before,
  );
  const places = ({ targets }: Submission): string[] => targets.map(({ options }) => options.join(' '));
  if (request.partition || request.nodelist) requireSame('the place to run', places(now), places(before));
  requireSamePlan(before, plan);
  return {
    ...before,
    suites: now.suites,
    allowPrograms: now.allowPrograms,
    timeout: now.timeout ?? before.timeout,
    label: now.label ?? before.label,
    timings: now.timings ?? before.timings,
    options: [...before.options.filter((option) => !now.options.includes(option)), ...now.options],
  };
}
