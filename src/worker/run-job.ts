// One visit to a case, from its build to its samples.

import { hasCode, OpenCLError } from '../opencl/errors.js';
import { SuiteError } from '../protocol/diagnostic.js';
import { messageOf } from '../protocol/errors.js';
import { buffersOf, type Job, programsOf } from '../protocol/job.js';
import type {
  Failure,
  Outcome,
  Phase,
  Round,
  RoundRequest,
  SamplingPlan,
  Success,
} from '../protocol/messages.js';
import { refuseBlindCheck } from '../protocol/rules.js';
import { CaseFailure } from './case-failure.js';
import { Buffers } from './memory/buffers.js';
import { skipUnlessBuffersFit } from './memory/limits.js';
import type { Session } from './session.js';
import { Steps } from './steps/index.js';
import { evictor } from './timing/evict.js';
import { sampleRound } from './timing/sampling.js';
import { stopwatch } from './timing/stopwatch.js';
import { buffersInUse, footprintOf } from './validation/footprint.js';
import { validate } from './validation/validate.js';

type Announce = (phase: Phase) => Promise<void>;

function measure(
  session: Session,
  steps: Steps,
  buffers: Buffers,
  resets: string[],
  plan: SamplingPlan,
): Round {
  const { job } = steps;
  const { queue } = buffers;
  const evict = job.cache === 'cold' ? evictor(session, queue) : undefined;
  const commands = steps.timed(buffers);
  const prepare = (): void => {
    if (resets.length > 0) buffers.restore(resets);
    evict?.();
  };
  const runOnce = (): void => {
    for (const command of commands) command();
    queue.finish();
  };
  const sample = stopwatch(job.timer, {
    queue,
    commands,
    names: job.run.map(({ name }) => name),
    batch: job.batch,
  });
  const round = sampleRound({ prepare, runOnce, sample }, job, plan);
  buffers.refuseOverruns();
  return round;
}

async function visitCase(
  session: Session,
  steps: Steps,
  buffers: Buffers,
  visit: RoundRequest,
  announce: Announce,
): Promise<Success> {
  const { job } = steps;
  const built = [...steps.built.values()];
  buffers.create();
  steps.perform(job.setup, buffers);
  const used = buffersOf(job.run);
  const resets = job.buffers.filter(({ name, reset }) => reset && used.has(name)).map(({ name }) => name);
  buffers.remember(resets);

  const outcome: Success = { status: 'ok' };
  if (visit.validate) {
    outcome.validation = {
      ...validate(steps, buffers, visit.dump),
      footprint: footprintOf(job, steps.inputs, session.facts.unifiedMemory),
      buildTime: built.reduce((total, { buildTime }) => total + buildTime, 0),
    };
    if (visit.sampling) await announce('sampling');
  } else if (job.warmup === 0 && built.some(({ launched }) => !launched)) {
    // This worker is new to the case, and the rest of its build must stay out of the samples.
    steps.perform(job.run, buffers);
  }
  for (const program of built) program.launched = true;
  if (visit.sampling) outcome.round = measure(session, steps, buffers, resets, visit.sampling);
  return outcome;
}

function failureOf(error: unknown): Failure {
  if (error instanceof CaseFailure) return error.failure;
  if (error instanceof SuiteError) return { status: 'error', message: error.message };
  if (hasCode(error, 'CL_MEM_OBJECT_ALLOCATION_FAILURE', 'CL_INVALID_BUFFER_SIZE')) {
    return {
      status: 'skipped',
      message: `the device has no room for the buffers: ${error.message}`,
      tainted: true,
    };
  }
  const hint =
    error instanceof OpenCLError
      ? '\n  hint: on a GPU this often means an access out of bounds, which `bench check` finds'
      : '';
  return { status: 'error', message: messageOf(error) + hint, tainted: true };
}

/** The parent takes a visit to begin with `validation`, or with `sampling` if it validates nothing. */
export async function runJob(
  session: Session,
  job: Job,
  visit: RoundRequest,
  announce: Announce,
): Promise<Outcome> {
  const steps = new Steps(session, job);
  let buffers: Buffers | undefined;
  let outcome: Outcome;
  try {
    // Before the build too, which would fail on what the device lacks instead of saying so.
    if (visit.validate) skipUnlessBuffersFit(buffersInUse(job, true), session);
    const builds = programsOf(job).some((plan) => !session.programs.has(plan));
    if (builds) await announce('build');
    steps.build();
    if (builds) await announce(visit.validate ? 'validation' : 'sampling');
    if (visit.validate) {
      for (const check of job.checks) refuseBlindCheck(check, steps.job);
      skipUnlessBuffersFit(buffersInUse(steps.job, true), session);
    }
    buffers = new Buffers(session, steps.job, visit);
    outcome = await visitCase(session, steps, buffers, visit, announce);
  } catch (error) {
    outcome = failureOf(error);
  }
  if (outcome.status === 'ok' || !outcome.tainted) {
    buffers?.close(outcome.status === 'ok');
    steps.release();
  }
  return outcome;
}
