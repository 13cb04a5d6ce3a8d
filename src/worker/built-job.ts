import { type Job, launchesOf, programsOf, STAGES, type Stage } from '../core/protocol/job.js';
import type { Built } from './programs/program-cache.js';
import type { Session } from './session.js';
import type { PreparedStep } from './steps/context.js';
import { stepPreparer } from './steps/index.js';

/** A job whose programs are built and whose steps are prepared. */
export interface BuiltJob {
  /** With every argument explicit. */
  job: Job;
  programs: Built[];
  steps: Record<Stage, PreparedStep[]>;
}

export function buildJob(session: Session, written: Job, onRelease: (release: () => void) => void): BuiltJob {
  const programs = programsOf(written).map((plan) => session.programs.build(plan));
  const [job, steps] = [{ ...written }, {} as BuiltJob['steps']];
  for (const stage of STAGES) {
    const constants = (stage === 'run' && written.runConstants) || written.constants;
    steps[stage] = written[stage].map(stepPreparer({ session, job: { ...written, constants }, onRelease }));
    job[stage] = steps[stage].map(({ step }) => step);
  }
  const args = launchesOf(job).flatMap((launch) => launch.args ?? []);
  const constant = args.flatMap((each) => (each.kind === 'buffer' && !each.global ? each.name : []));
  job.buffers = job.buffers.map((plan) => ({ ...plan, global: !constant.includes(plan.name) }));
  return { job, programs, steps };
}
