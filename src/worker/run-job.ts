// One round of a case, from its build to its samples.

import { setTimeout as delay } from 'node:timers/promises';
import { SuiteError } from '../core/protocol/diagnostic.js';
import { messageOf } from '../core/protocol/errors.js';
import { type Job, programsOf, refuseBlindCheck } from '../core/protocol/job.js';
import type {
  Failure,
  Outcome,
  PhaseChange,
  Restart,
  RoundRequest,
  Success,
} from '../core/protocol/messages.js';
import { median } from '../core/stats/summary.js';
import { usableTimes } from '../core/stored/measurement.js';
import { during } from './activity.js';
import { buildJob } from './built-job.js';
import { CaseFailure } from './case-failure.js';
import { inspect } from './inspection/inspect.js';
import { hiddenState } from './later-runs/hidden-state.js';
import { reviewLaterRuns } from './later-runs/review.js';
import { skipUnlessBuffersFit } from './memory/limits.js';
import { buffersInUse, OpenCase, type Reopen } from './open-case.js';
import { hasCode, OpenCLError } from './opencl/errors.js';
import { buildWarnings, kernelFacts } from './programs/kernel-facts.js';
import type { Built } from './programs/program-cache.js';
import type { Session } from './session.js';
import { rememberStart } from './stages.js';
import { endsSooner } from './steps/iteration-counter.js';
import { measure } from './timing/measure.js';
import { experimentsFor } from './validation/other-data.js';
import { validate } from './validation/validate.js';

/** After samples of this many nanoseconds in all, the check of later runs gets a timeout of its own. */
const LONG_ROUND = 1e6;

/** The first warm-up is shorter on a card that is known to be at its full clock, but NVML may never start. */
const SENSOR_WAIT_MS = 300;

/** The simulator and Nsight Compute have deadlines of their own, so this many nanoseconds only stop a kernel that hangs. */
const PROFILE_TIME = 600e9;

/** What drivers answer once a kernel has been stopped. Codes without a name are their own. */
const AFTER_A_BAD_ACCESS = /OUT_OF_RESOURCES|INVALID_COMMAND_QUEUE|EXEC_STATUS_ERROR|^error /;

type Announce = (change: PhaseChange) => Promise<void>;

/** A round, and in a case's first one the experiments on other data that are to follow it. */
interface Sampled {
  outcome: Success | Restart;
  experiments?: ReturnType<typeof experimentsFor>;
}

async function runRound(open: OpenCase, programs: Built[], announce: Announce): Promise<Sampled> {
  const { job, request, facts, usage, start } = open;
  during('fills', () => open.begin());
  const declared = job.buffers
    .filter(({ name, reset }) => reset && usage.run.uses.has(name))
    .map(({ name }) => name);
  start.remember(declared, true);
  rememberStart(open);

  const outcome: Success = { status: 'ok', facts };
  const sampled: Sampled = { outcome };
  if (request.validate) {
    facts.buildTime = programs.reduce((total, { buildTime }) => total + buildTime, 0);
    facts.kernels = kernelFacts(job, open.session);
    const checked = during('checks', () => validate(open));
    sampled.experiments = during('checks', () => experimentsFor(open, checked));
    outcome.validation = { ...checked.validation, buildWarnings: buildWarnings(programs) };
    facts.workingSet = outcome.validation.footprint.workingSet;
  }
  if (!request.sampling) return sampled;
  const buffers = outcome.validation?.buffers ?? request.checked;
  const changed = buffers?.filter(({ changed, drifts }) => changed || drifts).map(({ name }) => name) ?? [];
  const resets = [
    ...new Set([...declared, ...(request.leftovers ? [...changed, ...request.leftovers.buffers] : [])]),
  ];
  if (request.leftovers) {
    start.restore(resets);
    start.remember(resets, true);
  }
  const carried = changed.filter(
    (name) => !request.leftovers && !resets.includes(name) && !start.isPoison(name),
  );
  if (request.validate || carried.length > 0) await announce({ phase: 'sampling', carried });
  // Drivers finish a build at the first launch. Where this worker has not made one, it must not be a sample.
  if (!request.validate && programs.some(({ launched }) => !launched)) open.perform('run');
  for (const program of programs) program.launched = true;

  const { sampling } = request;
  const checkedTurns = facts.turns;
  const { sensors, warm } = open.session;
  if (job.energy || request.inspect) await sensors.open();
  else if (!warm) await Promise.race([sensors.open(), delay(SENSOR_WAIT_MS, undefined, { ref: false })]);
  outcome.round = during('sampling', () => measure(open, resets, sampling));
  await inspect(open, outcome.round, resets);
  open.touch([...usage.run.writes, ...changed]);
  if (!buffers) return sampled;
  const times = usableTimes(outcome.round.samples, job.timer);
  if (times.reduce((a, b) => a + b) > LONG_ROUND) await announce({ phase: 'check of later runs', carried });
  const leftovers =
    carried.length > 0 && endsSooner(facts.turns, checkedTurns)
      ? { buffers: carried, effect: 'ends the next run in fewer iterations' }
      : during('checks', () => reviewLaterRuns(open, buffers, resets, times));
  return leftovers ? { outcome: { status: 'restart', leftovers } } : sampled;
}

/** Adds the doubts that the experiments raise, unless the case has one already. */
function tryOtherData(
  { facts }: Session,
  job: Job,
  { validation, round }: Success,
  experiments: NonNullable<Sampled['experiments']>,
  reopen: Reopen,
): void {
  const findings = experiments.map((experiment) => experiment(reopen));
  if (!validation || validation.doubts?.length) return;
  const fresh = findings.find(({ time }) => time)?.time;
  const doubt =
    findings.find((finding) => finding.doubt)?.doubt ??
    (fresh && round && hiddenState(job, facts, reopen, fresh, median(usableTimes(round.samples, job.timer))));
  if (doubt) validation.doubts = [doubt];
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
    error instanceof OpenCLError && AFTER_A_BAD_ACCESS.test(error.code)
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
  let warnings: string[] | undefined;
  if (request.sampling) void session.sensors.open();
  try {
    // Asked before the build too, which would otherwise fail on what the device lacks without saying so.
    if (request.validate) skipUnlessBuffersFit(buffersInUse(job), session, job.buffers);
    const builds = programsOf(job).some((plan) => !session.programs.has(plan));
    if (builds) await announce({ phase: 'build' });
    const built = buildJob(session, job, (release) => releases.push(release));
    if (builds) await announce({ phase: request.validate ? 'validation' : 'sampling' });
    if (request.validate) {
      for (const check of job.checks) refuseBlindCheck(check, built.job);
      skipUnlessBuffersFit(buffersInUse(built.job), session, built.job.buffers);
    }
    warnings = buildWarnings(built.programs);
    open = new OpenCase(session, built, request);
    const { experiments = [], ...sampled } = await runRound(open, built.programs, announce);
    outcome = sampled.outcome;
    const reopen: Reopen = (changes, work) => {
      open?.close(true);
      const other = new OpenCase(session, { ...built, job: { ...built.job, ...changes } }, request);
      open = other;
      during('fills', () => other.begin());
      return work(other);
    };
    if (sampled.outcome.status === 'ok' && experiments.length > 0) {
      await announce({ phase: 'check on other data' });
      during('checks', () =>
        tryOtherData(session, built.job, sampled.outcome as Success, experiments, reopen),
      );
    }
    const { inspect: asked } = request;
    if (outcome.status === 'ok' && outcome.facts.kernels && asked && request.sampling) {
      await announce({ phase: 'profile', extra: PROFILE_TIME });
      const [{ facts }, { profile }] = [outcome, await import('./profile/profile.js')];
      facts.profiles = await reopen({}, (other) => profile(other, facts, asked));
    }
  } catch (error) {
    outcome = failureOf(error);
    // A warning is often the cause of a wrong result.
    if (outcome.status === 'invalid' && warnings)
      outcome = { ...outcome, message: [outcome.message, ...warnings].join('\n  compiler warning: ') };
  }
  if (!('tainted' in outcome && outcome.tainted)) {
    open?.close(outcome.status === 'ok');
    for (const release of releases) release();
  }
  return outcome;
}
