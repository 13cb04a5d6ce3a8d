// One round of a case, from its build to its samples.

import { hasCode, OpenCLError } from '../opencl/errors.js';
import { SuiteError } from '../protocol/diagnostic.js';
import { messageOf } from '../protocol/errors.js';
import { type Job, programsOf, refuseBlindCheck } from '../protocol/job.js';
import type { Failure, Outcome, Phase, RoundRequest, Success } from '../protocol/messages.js';
import { usageOf } from '../protocol/steps/index.js';
import { buildJob } from './built-job.js';
import { CaseFailure } from './case-failure.js';
import { skipUnlessBuffersFit } from './memory/limits.js';
import { buffersInUse, OpenCase } from './open-case.js';
import type { Built } from './programs/program-cache.js';
import type { Session } from './session.js';
import { measure } from './timing/measure.js';
import { footprintOf } from './validation/footprint.js';
import { validate } from './validation/validate.js';

type Announce = (phase: Phase) => Promise<void>;

async function runRound(open: OpenCase, programs: Built[], announce: Announce): Promise<Success> {
  const { job, request, session, facts } = open;
  open.begin();
  const { uses } = usageOf(job.run);
  const resets = job.buffers.filter(({ name, reset }) => reset && uses.has(name)).map(({ name }) => name);
  open.start.remember(resets);

  const outcome: Success = { status: 'ok', facts };
  if (request.validate) {
    facts.buildTime = programs.reduce((total, { buildTime }) => total + buildTime, 0);
    outcome.validation = { checks: validate(open), footprint: footprintOf(job, session.facts.unifiedMemory) };
    if (request.sampling) await announce('sampling');
  } else if (job.warmup === 0 && programs.some(({ launched }) => !launched)) {
    // Drivers finish a build at the first launch. This worker has not made one, and it must not be a sample.
    open.perform('run');
  }
  for (const program of programs) program.launched = true;
  if (request.sampling) outcome.round = measure(open, resets, request.sampling);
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

/** The parent takes a round to begin with `validation`, or with `sampling` if it validates nothing. */
export async function runJob(
  session: Session,
  job: Job,
  request: RoundRequest,
  announce: Announce,
): Promise<Outcome> {
  const releases: (() => void)[] = [];
  let open: OpenCase | undefined;
  let outcome: Outcome;
  try {
    // Asked before the build too, which would otherwise fail on what the device lacks without saying so.
    if (request.validate) skipUnlessBuffersFit(buffersInUse(job, true), session);
    const builds = programsOf(job).some((plan) => !session.programs.has(plan));
    if (builds) await announce('build');
    const built = buildJob(session, job, (release) => releases.push(release));
    if (builds) await announce(request.validate ? 'validation' : 'sampling');
    if (request.validate) {
      for (const check of job.checks) refuseBlindCheck(check, built.job);
      skipUnlessBuffersFit(buffersInUse(built.job, true), session);
    }
    open = new OpenCase(session, built, request);
    outcome = await runRound(open, built.programs, announce);
  } catch (error) {
    outcome = failureOf(error);
  }
  if (outcome.status === 'ok' || !outcome.tainted) {
    open?.close(outcome.status === 'ok');
    for (const release of releases) release();
  }
  return outcome;
}
