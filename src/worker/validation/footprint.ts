import { bytesOf } from '../../protocol/element.js';
import { sourcesOf } from '../../protocol/fills.js';
import { type BufferPlan, type Job, onHost } from '../../protocol/job.js';
import { type Step, usageOf } from '../../protocol/steps/index.js';
import type { Footprint } from '../../stored/journal.js';

/** A table or a few coefficients say nothing of bandwidth; an input counts from this share of the largest buffer. */
const SIGNIFICANT_SHARE = 1 / 8;

export function footprintOf(job: Job, unifiedMemory: boolean): Footprint {
  const plans = new Map(job.buffers.map((plan) => [plan.name, plan]));
  const plansOf = (steps: Step[]): BufferPlan[] =>
    [...usageOf(steps).uses].map((name) => plans.get(name) as BufferPlan);
  const transfers = job.run.filter((step) => plansOf([step]).some(({ memory }) => onHost(memory)));

  const used = plansOf(job.run);
  const largest = Math.max(0, ...used.map(bytesOf));
  const { inputs, replaces } = usageOf(job.run);
  const computed = new Set([...usageOf(job.setup).writes, ...replaces]);
  const isInput = ({ name, access, fill }: BufferPlan): boolean =>
    access === 'read' || inputs.has(name) || (access !== 'write' && fill.kind !== 'poison');
  const patterned = used.filter(
    (plan) =>
      isInput(plan) &&
      !computed.has(plan.name) &&
      !['random', 'file'].includes(plan.fill.kind) &&
      sourcesOf(plan.fill).length === 0 &&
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
