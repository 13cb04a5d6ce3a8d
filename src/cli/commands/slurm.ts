// `bench run --slurm`

import { join, parse } from 'node:path';
import { quote } from 'shlex';
import { collect } from '../../cluster/collect.js';
import { newSubmission, resumedSubmission, type SlurmRequest } from '../../cluster/request.js';
import { scriptOf } from '../../cluster/script.js';
import { requireSlurm } from '../../cluster/slurm.js';
import { batchesOf, hasSubmission, readSubmission, writeSubmission } from '../../cluster/submission.js';
import { supervise, unfinished } from '../../cluster/supervise.js';
import { InputError } from '../../protocol/errors.js';
import { claimFolder, newFolder, RESUME_HINT, requireRoom } from '../../results/folder.js';
import { hasJournal } from '../../results/journal.js';
import { lockFolder } from '../../results/lock.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import type { RunFlags } from '../flags.js';
import { signals } from '../interruption.js';
import { commandLine, planOf, publish, requireSuitesOrResume } from '../session.js';

export interface SlurmFlags extends RunFlags, SlurmRequest {
  dryRun?: boolean;
}

export async function runThroughSlurm(suites: string[], flags: SlurmFlags): Promise<void> {
  const { signal } = signals;
  requireSuitesOrResume(suites, flags);
  const { resume } = flags;
  if (resume && hasJournal(resume))
    throw new InputError(`the run in ${resume} did not go through Slurm: resume it without --slurm`);
  const before =
    resume && (suites.length === 0 || hasSubmission(resume)) ? readSubmission(resume) : undefined;
  const plan = planOf(suites, flags, before);
  const submission = await (before
    ? resumedSubmission(before, plan, flags)
    : newSubmission(plan, flags, commandLine()));
  const scriptsFor = (folder: string): string[] =>
    batchesOf(submission, folder).flatMap((batch) => {
      const shards = unfinished(submission, batch);
      return shards.length > 0 ? [scriptOf(submission, batch, shards)] : [];
    });
  // Making the scripts first also refuses values that cannot go into one, before anything is written.
  const scripts = scriptsFor(resume ?? flags.out ?? join('results', 'new'));
  if (flags.dryRun) {
    process.stdout.write(scripts.join('\n'));
    return;
  }

  await requireSlurm();
  signals.defer();
  const folder = resume ?? flags.out ?? newFolder(parse(plan.paths[0] ?? '').name);
  const batches = batchesOf(submission, folder);
  const say = (line: string): void => console.error(line);
  requireRoom(folder, plan.count * batches.length);
  const unlock = lockFolder(folder);
  try {
    if (!before) claimFolder(folder, flags.force ?? false);
    writeSubmission(submission, folder);
    say(`This relies on a shared file system: the nodes must see ${folder}, the suites, bench and Node.`);
    const failures = await supervise({ submission, batches, signal, say });
    const results = collect(submission, batches, (warning) => say(`warning: ${warning}`));
    if (results) await publish(results, folder, flags.json, RESUME_HINT);
    for (const failure of failures) say(`error: ${failure}`);
    if (results?.run?.complete) process.exitCode = exitCodeOf(results);
    else {
      const permission = flags.allowPrograms ? ' --allow-programs' : '';
      say(`To submit only what is missing: bench run --resume ${quote(folder)}${permission}`);
      process.exitCode = signal.aborted ? EXIT.interrupted : EXIT.failed;
    }
  } finally {
    unlock();
  }
}
