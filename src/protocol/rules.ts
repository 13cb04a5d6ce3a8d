// Rules that the planner applies where it can, and the worker once a build has told it the rest.

import { fail } from './diagnostic.js';
import { buffersOf, type CheckPlan, type Job, type Launch } from './job.js';

/** A check that cannot see what `run` did would call any kernel right. */
export function refuseBlindCheck({ reads, condition }: CheckPlan, job: Pick<Job, 'run' | 'after'>): void {
  const steps = [...job.run, ...job.after];
  if (steps.some((step) => step.kind === 'launch' && !step.args)) return;
  const used = buffersOf(steps);
  if (!reads.some(({ name }) => used.has(name))) {
    fail(
      condition.at,
      'this check reads no buffer that `run` uses',
      `\`run\` uses ${[...used].map((name) => `\`${name}\``).join(', ') || 'none'}`,
    );
  }
}

/** Why a launch's work-groups do not tile its range, if they do not. */
export function unevenGroups({ global, local }: Pick<Launch, 'global' | 'local'>): string | undefined {
  if (!local || global.every((size, dimension) => size % (local[dimension] ?? 1) === 0)) return undefined;
  return `the local size ${local.join('×')} does not divide the global size ${global.join('×')}`;
}
