// Checks a case again, untimed, on data that its first run did not have.

import { createHash } from 'node:crypto';
import { parse } from '../../core/expression/syntax/parse.js';
import { equationsIn, isDistance, isOrder } from '../../core/expression/syntax/tree.js';
import { SuiteError } from '../../core/protocol/diagnostic.js';
import { bytesOf, componentsOf, isFloat } from '../../core/protocol/element.js';
import { type Fill, isRandom, type Redraw, redrawn, sourcesOf } from '../../core/protocol/fills.js';
import type { BufferPlan, CheckPlan, Job } from '../../core/protocol/job.js';
import { usageOf } from '../../core/protocol/steps/index.js';
import { listNames } from '../../core/protocol/wording.js';
import type { Warning } from '../../core/stored/results.js';
import { CaseFailure } from '../case-failure.js';
import type { CheckedRun } from '../findings.js';
import { dumpBuffers } from '../inspection/dump.js';
import type { OpenCase, Reopen } from '../open-case.js';
import { namesRead, rememberStart } from '../stages.js';
import { examine } from './examine.js';
import { allHold, requireChecksHold } from './failures.js';
import { performChecked } from './validate.js';
import { firstPage, onlyValue } from './views.js';

/** An input of fewer components may well be a setting, with one value on purpose. */
const LARGE_INPUT = 1024;
/** The host draws halves and patches, which beyond these bytes takes longer than the case. */
const MOST_ON_HOST = 2 ** 26;
/** In an uneven draw, each of so many inputs in a row has values of half the size of the last. */
const SIZES = 3;
/** Stands in for poison. Every type of float holds it, and no tolerance covers it. */
const SOLID_POISON = -60000;

/** What an experiment found. It throws where that makes the case invalid. */
export interface Finding {
  doubt?: Warning;
  /** Of the run on uneven data. */
  time?: number;
}

/** Is made from the checked run, while its case is open, and carried out once that is closed. */
type Experiment = (open: OpenCase, run: CheckedRun) => ((reopen: Reopen) => Finding) | undefined;

/** The values follow from the kernels' text, so that a run repeats and no answer can be written into a kernel. */
export function drawnAnew({ buffers, run }: Job, { salt, spread }: Redraw): BufferPlan[] {
  const texts = new Set(usageOf(run).launches.map(({ program }) => program.textHash));
  const own = createHash('sha256')
    .update([...texts, salt, spread].join())
    .digest('base64url');
  // Inputs of one size would have the same large values at their ends, which a difference of two cancels.
  const random = buffers.filter(({ fill }) => isRandom(fill));
  return buffers.map((plan) => ({
    ...plan,
    fill: redrawn(plan.fill, { salt: own, spread, halved: random.indexOf(plan) % SIZES }),
  }));
}

function refilled({ buffers }: Job, fills: Map<string, Fill>): BufferPlan[] {
  return buffers.map((plan) => ({ ...plan, fill: fills.get(plan.name) ?? plan.fill }));
}

/** Gives the time of the run. A failure says `lead` first, and its data replaces that of the first run in a dump. */
function requireRight(open: OpenCase, lead: string): number {
  let time = 0;
  rememberStart(open);
  try {
    const { changed } = performChecked(open, () => {
      time = open.timeRun();
    });
    requireChecksHold(examine(open, changed, true).checks);
    return time;
  } catch (error) {
    // A check may have no points for such data, or divide by a count of none.
    if (error instanceof SuiteError) return time;
    if (!(error instanceof CaseFailure) || error.failure.status !== 'invalid') throw error;
    const drawn = open.memory.all().flatMap(({ plan }) => (isRandom(plan.fill) ? plan.name : []));
    dumpBuffers(open, [...new Set([...namesRead(open), ...drawn])], namesRead(open, true));
    const message = `${lead}:\n${error.message}\n  hint: \`bench run --dump DIR\` saves this data, in place of the first run's`;
    throw new CaseFailure({ ...error.failure, message });
  }
}

/**
 * With its random inputs drawn anew, a right kernel is still right: unevenly, from each half of their range, which
 * gives all of them one sign, and in patches.
 */
const otherInputs: Experiment = ({ job, usage, memory }, { changed }) => {
  const moved = new Set<string>();
  for (const { name, fill } of job.buffers)
    if (isRandom(fill) || sourcesOf(fill).some((source) => moved.has(source))) moved.add(name);
  for (const { uses, writes } of [usage.setup, usage.reference])
    if ([...uses].some((name) => moved.has(name))) for (const name of writes) moved.add(name);
  if (![...usage.run.uses].some((name) => moved.has(name))) return undefined;
  // A check that reads no input, and asks for more than an order, holds expected values that are for the first data.
  const compares = usage.after.launches.length > 0;
  const checks = job.checks.filter(
    ({ condition, reads }) =>
      isOrder(parse(condition)) ||
      reads.some(
        ({ name, old }) =>
          (moved.has(name) && (old || !changed.has(name))) ||
          (compares && !changed.has(name) && usage.after.writes.has(name)),
      ),
  );
  // One sign makes sums far larger, and their errors too. A bound on floats that is written by hand does not grow with them.
  const scalable = checks.filter(({ condition, reads }) => {
    if (!compares && reads.every(({ name }) => !isFloat(memory.get(name).plan.type.scalar))) return true;
    const found = equationsIn(parse(condition));
    return !compares && found.length > 0 && !found.some(({ left }) => isDistance(left));
  });
  const bytes = memory
    .all()
    .reduce((total, { plan }) => total + (isRandom(plan.fill) ? bytesOf(plan) : 0), 0);
  return (reopen) => {
    const draw = (spread: Redraw['spread'], how: string, some: CheckPlan[]): number =>
      reopen({ buffers: drawnAnew(job, { spread }), checks: some }, (open) =>
        requireRight(
          open,
          `the result is right for the first data, but not with the random inputs drawn anew ${how}`,
        ),
      );
    const time = draw('uneven', 'and unevenly', checks);
    if (scalable.length > 0 && bytes <= MOST_ON_HOST) {
      for (const half of ['lower', 'upper'] as const)
        draw(half, `from the ${half} half of their range`, scalable);
      draw('patches', 'in patches', scalable);
    }
    return { time };
  };
};

/** A kernel in `after` may let a NaN by, as `fabs(a - b) > 1e-5f` does. A large number in its place shows what it compares. */
const poisonInComparison: Experiment = ({ job, usage, start, checksums, memory }) => {
  const names = [...usage.after.uses].filter(
    (name) =>
      usage.run.writes.has(name) &&
      start.isPoison(name) &&
      isFloat(memory.get(name).plan.type.scalar) &&
      checksums.of(name).poisonWords > 0,
  );
  if (usage.after.launches.length === 0 || names.length === 0) return undefined;
  const buffers = refilled(
    job,
    new Map(names.map((name) => [name, { kind: 'list', values: [SOLID_POISON] }])),
  );
  const lead = `\`after\` compares a part of ${listNames(names)} that the run never wrote. With ${SOLID_POISON} in place of that poison`;
  return (reopen) => {
    reopen({ buffers }, (open) => requireRight(open, lead));
    return {};
  };
};

/** One value throughout an input hides any wrong index, so such floats are varied. That is outside their fill, and never invalid. */
const constantInputs: Experiment = (open, { changed, references }) => {
  const { job, usage, memory, start, session } = open;
  const constants = memory.all().flatMap(({ plan }) => {
    const { name } = plan;
    const isData = !changed.has(name) && !references.has(name) && !plan.scratch && !start.isPoison(name);
    if (!isData || isRandom(plan.fill) || plan.type.struct || componentsOf(plan) < LARGE_INPUT) return [];
    const { hash } = start.checksumOf(name);
    const [value] =
      session.constants.get(hash) ??
      session.constants.set(hash, [onlyValue(firstPage(open, { name }, false))]);
    return value === undefined ? [] : { plan, value, hash };
  });
  const inputs = constants.filter(
    ({ plan: { name } }) =>
      usage.run.inputs.has(name) || (usage.run.uses.has(name) && namesRead(open).includes(name)),
  );
  if (inputs.length === 0) return undefined;
  const varied = constants
    .filter(({ plan, value }) => isFloat(plan.type.scalar) && Number.isFinite(value))
    .map(({ plan, value }): [string, Fill] => [
      plan.name,
      { kind: 'random', range: value < 0 ? [value, value / 2] : [value / 2, value || 1] },
    ]);
  const holds = (other: OpenCase): boolean => {
    rememberStart(other);
    const run = performChecked(other, () => other.timeRun());
    return (
      inputs.every(({ plan, hash }) => other.start.checksumOf(plan.name).hash !== hash) &&
      allHold(examine(other, run.changed, true).checks)
    );
  };
  const doubt = {
    code: 'weak-check',
    message: `the checks are known to hold only while ${listNames(inputs.map(({ plan }) => plan.name))} ${inputs.length > 1 ? 'have' : 'has'} one value throughout, which hides any wrong index`,
    remedy: 'use `fill: random`, and compute the expected values from the inputs',
  };
  return (reopen) => {
    try {
      return varied.length > 0 && reopen({ buffers: refilled(job, new Map(varied)) }, holds) ? {} : { doubt };
    } catch (error) {
      if (error instanceof CaseFailure && !error.failure.tainted) return { doubt };
      throw error;
    }
  };
};

/** Copies and fills do the same with any data, so only a run with a kernel has these. */
export function experimentsFor(open: OpenCase, run: CheckedRun): ((reopen: Reopen) => Finding)[] {
  if (open.request.bare || open.job.checks.length === 0 || open.usage.run.launches.length === 0) return [];
  return [poisonInComparison, otherInputs, constantInputs].flatMap(
    (experiment) => experiment(open, run) ?? [],
  );
}
