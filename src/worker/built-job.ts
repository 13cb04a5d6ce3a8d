import { type Job, programsOf, STAGES, type Stage } from '../protocol/job.js';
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
  const prepare = stepPreparer({ session, job: written, onRelease });
  for (const stage of STAGES) {
    steps[stage] = written[stage].map(prepare);
    job[stage] = steps[stage].map(({ step }) => step);
  }
  return { job, programs, steps };
}
