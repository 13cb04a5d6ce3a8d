import { type Job, launchesOf, programsOf, STAGES, type Stage } from '../core/protocol/job.js';
import { allSteps, type Step } from '../core/protocol/steps/index.js';
import { sharingOf } from '../core/protocol/views.js';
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
  /** Each step of `job`, those inside others too. */
  prepared: Map<Step, PreparedStep>;
}

/** From here on, the effects of each step are on the buffers that hold data. */
function withViews(job: Job): Job {
  const sharing = sharingOf(job);
  if (!sharing) return job;
  for (const step of allSteps(...STAGES.map((stage) => job[stage]))) step.aliases = sharing.aliases;
  return { ...job, buffers: sharing.buffers };
}

export function buildJob(session: Session, planned: Job, onRelease: (release: () => void) => void): BuiltJob {
  const written = withViews(planned);
  const programs = programsOf(written).map((plan) => session.programs.build(plan));
  const [job, steps] = [{ ...written }, {} as BuiltJob['steps']];
  const prepared: BuiltJob['prepared'] = new Map();
  for (const stage of STAGES) {
    const constants = (stage === 'run' && written.runConstants) || written.constants;
    steps[stage] = written[stage].map(
      stepPreparer({ session, job: { ...written, constants }, onRelease }, prepared),
    );
    job[stage] = steps[stage].map(({ step }) => step);
  }
  const args = launchesOf(job).flatMap((launch) => launch.args ?? []);
  const constant = args.flatMap((each) => (each.kind === 'buffer' && !each.global ? each.name : []));
  job.buffers = job.buffers.map((plan) => ({ ...plan, global: !constant.includes(plan.name) }));
  return { job, programs, steps, prepared };
}
