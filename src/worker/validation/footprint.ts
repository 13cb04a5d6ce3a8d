// What a job does with its buffers.

import { type BufferPlan, buffersOf, type Job, onHost, type Step } from '../../protocol/job.js';
import type { Footprint } from '../../protocol/messages.js';
import { bytesOf } from '../memory/storage.js';

/** The buffers that a visit needs, in the order declared: those that it names, and those that their fills read. */
export function buffersInUse(job: Job, validating: boolean): BufferPlan[] {
  const names = buffersOf([
    ...job.setup,
    ...job.run,
    ...(validating ? [...job.reference, ...job.after] : []),
  ]);
  for (const { name } of validating ? job.checks.flatMap(({ reads }) => reads) : []) names.add(name);
  for (const { name, fill } of job.buffers.toReversed()) {
    if (names.has(name) && fill.kind === 'formula') for (const other of fill.reads) names.add(other);
  }
  return job.buffers.filter(({ name }) => names.has(name));
}

/** The buffers that steps other than launches write. */
export function overwrittenBy(steps: Step[]): Set<string> {
  return new Set(
    steps.flatMap((step) => {
      if (step.kind === 'launch') return [];
      return step.kind === 'allocate' ? step.buffers : step.kind === 'copy' ? step.to : step.buffer;
    }),
  );
}

/** The buffers that steps may change. A kernel is not trusted to leave any of its arguments alone. */
export function changedBy(steps: Step[]): Set<string> {
  return new Set([...overwrittenBy(steps), ...buffersOf(steps.filter(({ kind }) => kind === 'launch'))]);
}

/** A table or a few coefficients say nothing of bandwidth; an input counts from this share of the largest buffer. */
const SIGNIFICANT_SHARE = 1 / 8;

/** `inputs` names the buffers that kernels are known to only read. */
export function footprintOf(job: Job, inputs: Set<string>, unifiedMemory: boolean): Footprint {
  const plans = new Map(job.buffers.map((plan) => [plan.name, plan]));
  const plansOf = (steps: Step[]): BufferPlan[] =>
    [...buffersOf(steps)].map((name) => plans.get(name) as BufferPlan);
  const transfers = job.run.filter((step) => plansOf([step]).some(({ memory }) => onHost(memory)));

  const used = plansOf(job.run);
  const largest = Math.max(0, ...used.map(bytesOf));
  const computed = new Set([...changedBy(job.setup), ...overwrittenBy(job.run)]);
  const sources = new Set(job.run.flatMap((step) => (step.kind === 'copy' ? [step.from] : [])));
  const isInput = ({ name, access, fill }: BufferPlan): boolean =>
    access === 'read' ||
    inputs.has(name) ||
    sources.has(name) ||
    (access !== 'write' && fill.kind !== 'poison');
  const patterned = used.filter(
    (plan) =>
      isInput(plan) &&
      !computed.has(plan.name) &&
      !['random', 'file'].includes(plan.fill.kind) &&
      !(plan.fill.kind === 'formula' && plan.fill.reads.length > 0) &&
      bytesOf(plan) >= largest * SIGNIFICANT_SHARE,
  );

  return {
    // A run that also crosses the link is bound by that, not by a cache.
    workingSet: transfers.length > 0 ? 0 : used.reduce((total, plan) => total + bytesOf(plan), 0),
    patterned: patterned.map(({ name }) => name),
    zeroCopy: plansOf(transfers).some(
      ({ memory }) => memory === 'shared' || (memory === 'device' && unifiedMemory),
    ),
  };
}
