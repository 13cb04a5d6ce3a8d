// `bench run --slurm`: from the suites, or an earlier submission, to the merged results in the run's folder.

import { join } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import { claimFolder, RESUME_HINT, requireRoom } from '../../pipeline/results/folder.js';
import { hasJournal } from '../../pipeline/results/journal.js';
import { whileLocked } from '../../pipeline/results/lock.js';
import { planOf, type RunRequest, startFolder } from '../run/request.js';
import { type StoredRun, storeRun } from '../run/store.js';
import { collect } from './collect.js';
import { newSubmission, resumedSubmission, type SlurmRequest } from './request.js';
import { scriptOf } from './script.js';
import { requireSlurm } from './slurm.js';
import { batchesOf, hasSubmission, readSubmission, type Submission, writeSubmission } from './submission.js';
import { type Supervision, supervise, unfinished } from './supervise.js';

type Request = RunRequest & SlurmRequest;

/** Writes nothing. Making the scripts also refuses values that cannot go into one. */
export async function prepareSlurm(
  suites: string[],
  request: Request,
): Promise<{ plan: Plan; submission: Submission; resumed: boolean; scripts: string[] }> {
  const { resume, out = join('results', 'new'), command = [] } = request;
  if (resume && hasJournal(resume))
    throw new InputError(`the run in ${resume} did not go through Slurm: resume it without --slurm`);
  const before =
    resume && (suites.length === 0 || hasSubmission(resume)) ? readSubmission(resume) : undefined;
  const plan = await planOf(suites, request, before);
  const submission = await (before
    ? resumedSubmission(before, plan, request)
    : newSubmission(plan, request, command));
  const scripts = batchesOf(submission, resume ?? out).flatMap((batch) => {
    const shards = unfinished(submission, batch);
    return shards.length > 0 ? scriptOf(submission, batch, shards) : [];
  });
  return { plan, submission, resumed: before !== undefined, scripts };
}

/** `stored` is absent where no task left results. `failures` name the tasks that did not finish. */
export async function runThroughSlurm(
  suites: string[],
  request: Request & Pick<Supervision, 'signal' | 'say'>,
): Promise<{ folder: string; stored?: StoredRun; failures: string[] }> {
  const { signal, say, force = false } = request;
  const { plan, submission, resumed } = await prepareSlurm(suites, request);
  await requireSlurm();
  const folder = startFolder(plan, request);
  const batches = batchesOf(submission, folder);
  requireRoom(folder, plan.count * batches.length);
  return whileLocked(folder, async () => {
    if (!resumed) claimFolder(folder, force);
    writeSubmission(submission, folder);
    say(`This relies on a shared file system: the nodes must see ${folder}, the suites, bench and Node.`);
    const failures = await supervise({ submission, batches, signal, say });
    const results = collect(submission, batches, (warning) => request.onProblem?.(warning));
    return { folder, stored: results && (await storeRun(results, folder, request, RESUME_HINT)), failures };
  });
}
