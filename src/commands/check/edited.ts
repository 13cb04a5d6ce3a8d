import { type Job, STAGES } from '../../core/protocol/job.js';
import { allSteps } from '../../core/protocol/steps/index.js';
import type { Launch, ProgramPlan } from '../../core/protocol/steps/launch.js';
import { hashOf } from '../../pipeline/suite/files.js';

export type Edit = (launch: Launch) => Partial<Pick<ProgramPlan, 'source' | 'options'>>;

/** A copy of a job for an experiment, with other sources or build options. A binary stays as it is. */
export function edited(job: Job, edit: Edit): Job {
  const copy = { ...job, ...structuredClone(Object.fromEntries(STAGES.map((stage) => [stage, job[stage]]))) };
  for (const step of allSteps(...STAGES.map((stage) => copy[stage]))) {
    if (step.kind !== 'launch' || step.program.binary) continue;
    const program = { ...step.program, ...edit(step) };
    step.program = { ...program, key: hashOf(program.key, program.source, program.options) };
  }
  return copy;
}

export function withOptions(job: Job, options: string): Job {
  return edited(job, ({ program }) => ({ options: `${program.options} ${options}`.trim() }));
}

export function unoptimized(job: Job): Job {
  return withOptions(job, '-cl-opt-disable');
}
