import { typeName } from '../../core/protocol/element.js';
import type { BufferPlan, Job } from '../../core/protocol/job.js';

/** An output may have another size, as partial sums do under another tuning. */
function fits(base: BufferPlan, own: BufferPlan): boolean {
  const [was, is] = [base, own].map(({ type, length }) =>
    base.fill.kind === 'poison' ? type.scalar : `${typeName(type)} ${length}`,
  );
  return was === is && base.view?.root === own.view?.root;
}

/**
 * The `run` of one job amid the fills, `setup`, `reference`, `after` and checks of another. Nothing where their
 * buffers do not fit each other.
 */
export function heldTo(base: Job, job: Job): Job | undefined {
  const own = new Map(job.buffers.map((plan) => [plan.name, plan]));
  if (!base.buffers.every((plan) => fits(plan, own.get(plan.name) ?? plan))) return undefined;
  const shared = base.buffers.map((plan): BufferPlan => {
    const { fill, scratch, access } = plan;
    return { ...(own.get(plan.name) ?? plan), fill, scratch, ...(access === 'read' && { access }) };
  });
  const added = job.buffers.filter(({ name }) => !base.buffers.some((plan) => plan.name === name));
  const { constants, structs, setup, reference, after, checks } = base;
  const buffers = [...shared, ...added];
  return {
    ...job,
    constants,
    runConstants: job.constants,
    structs,
    buffers,
    setup,
    reference,
    after,
    checks,
  };
}
