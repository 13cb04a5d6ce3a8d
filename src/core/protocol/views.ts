// Buffers that share memory. A case follows the data of some of them, its holders: only those are filled, watched and
// checked. The others, such as an arena or an image over a buffer, are ways for a kernel to reach holders.

import { fail } from './diagnostic.js';
import { bytesOf } from './element.js';
import { sourcesOf } from './fills.js';
import { type BufferPlan, type Job, STAGES } from './job.js';
import type { Aliases } from './steps/effects.js';
import { allSteps, namedEffects } from './steps/index.js';

/** The buffer that has the memory. */
export function rootOf({ name, view }: BufferPlan): string {
  return view?.root ?? name;
}

/** The buffers that have the memory of these, among all that are declared. */
export function ownersOf(plans: BufferPlan[], declared: BufferPlan[]): BufferPlan[] {
  const roots = new Set(plans.map(rootOf));
  return declared.filter(({ name }) => roots.has(name));
}

/** Its first byte in that buffer, and the one after its last. */
export function extentOf(plan: BufferPlan): [start: number, end: number] {
  const start = plan.view?.offset ?? 0;
  return [start, start + bytesOf(plan)];
}

export function shareBytes(a: BufferPlan, b: BufferPlan): boolean {
  const [[start, end], [otherStart, otherEnd]] = [extentOf(a), extentOf(b)];
  return rootOf(a) === rootOf(b) && start < otherEnd && otherStart < end;
}

function contains(outer: BufferPlan, inner: BufferPlan): boolean {
  const [[start, end], [innerStart, innerEnd]] = [extentOf(outer), extentOf(inner)];
  return rootOf(outer) === rootOf(inner) && start <= innerStart && innerEnd <= end;
}

/** Whether each of a buffer's bytes is also in one of these. */
export function isCoveredBy(plan: BufferPlan, others: BufferPlan[]): boolean {
  const extents = others.filter((other) => shareBytes(plan, other)).map(extentOf);
  let [reached, end] = extentOf(plan);
  for (const [from, to] of extents.sort((a, b) => a[0] - b[0]))
    if (from <= reached) reached = Math.max(reached, to);
  return reached >= end;
}

/** The views, and the buffers that have any. */
export function sharingMemory(buffers: BufferPlan[]): BufferPlan[] {
  const roots = new Set(buffers.map(({ view }) => view?.root));
  return buffers.filter(({ name, view }) => view || roots.has(name));
}

/** Those that have a fill, or that anything but a launch names; and each innermost view whose bytes none of these has. */
function holdersAmong(sharing: BufferPlan[], job: Job): BufferPlan[] {
  const named = new Set([
    ...job.checks.flatMap(({ reads }) => reads.map(({ name }) => name)),
    ...job.buffers.flatMap(({ fill }) => sourcesOf(fill)),
    ...allSteps(...STAGES.map((stage) => job[stage]))
      .map(namedEffects)
      .flatMap(({ launches, inputs, writes }) => (launches ? [] : [...inputs, ...writes])),
  ]);
  const holders = sharing.filter(({ name, fill }) => named.has(name) || fill.kind !== 'poison');
  for (const plan of sharing.toReversed())
    if (plan.view && !holders.some((other) => shareBytes(plan, other))) holders.push(plan);
  return sharing.filter((plan) => holders.includes(plan));
}

export interface Sharing {
  aliases: Aliases;
  /** The job's, where a holder within another starts with that one's bytes. */
  buffers: BufferPlan[];
}

/** Refuses holders that overlap, unless one is within an earlier one and leaves the fill to that. */
export function sharingOf(job: Job): Sharing | undefined {
  const sharing = sharingMemory(job.buffers);
  if (sharing.length === 0) return undefined;
  const holders = holdersAmong(sharing, job);
  const buffers = job.buffers.map((plan): BufferPlan => {
    const earlier = holders
      .slice(0, Math.max(0, holders.indexOf(plan)))
      .filter((other) => shareBytes(other, plan));
    const [outer] = earlier;
    if (!outer || !plan.view) return plan;
    const { at } = plan.view;
    if (!contains(outer, plan))
      fail(
        at,
        `\`${plan.name}\` overlaps \`${outer.name}\`, but does not lie within it`,
        'correct `at`, or declare the larger one first',
      );
    if (plan.fill.kind !== 'poison')
      fail(
        at,
        `\`${plan.name}\` has a fill, but its bytes are those of \`${outer.name}\`, which is filled, checked or copied as a whole`,
        `give the fill to \`${outer.name}\`, or fill and name only views that lie apart`,
      );
    return { ...plan, fill: { kind: 'shared', reads: [outer.name] } };
  });
  const aliases = sharing.map((plan) => ({
    name: plan.name,
    holders: holders.filter((holder) => shareBytes(holder, plan)).map(({ name }) => name),
  }));
  return { aliases, buffers };
}
