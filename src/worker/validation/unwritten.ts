// Finds outputs that are partly still poison, unseen by the checks, while the declared work counts all of them.

import { PAGE } from '../../expression/scope.js';
import { bytesOf, componentsOf, isFloat, layoutOf, SCALARS } from '../../protocol/element.js';
import type { Warning } from '../../stored/results.js';
import { poisonOf } from '../fills/poison.js';
import type { Allocation } from '../memory/allocations.js';
import { pageOf } from '../memory/pages.js';
import { storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';

/** A stencil may leave a border of up to this share, and still count its work by the whole. */
const LARGEST_BORDER = 1 / 8;
/** A buffer of up to this many integers may say how much of an output is in use. */
const LARGEST_COUNTER = 16;

function poisonComponents({ checksums }: OpenCase, { plan }: Allocation): number {
  const { scalar } = plan.type;
  const { bytes } = SCALARS[scalar];
  // Of a double, only the upper word is counted.
  const found = checksums.of(plan.name).poisonWords * (scalar === 'double' ? 1 : 4 / bytes);
  return Math.max(0, Math.floor(found) - (layoutOf(plan.type).padding / bytes) * plan.length);
}

function hasPoisonAtBothEnds({ queue }: OpenCase, allocation: Allocation): boolean {
  const { plan, storage } = allocation;
  const contents = storedContents(queue, storage, plan.type);
  const [poison] = pageOf(plan.type.scalar, [poisonOf(allocation)]);
  return [0, componentsOf(plan) - 1].every((at) =>
    Object.is(contents.load(Math.floor(at / PAGE))[at % PAGE], poison),
  );
}

/** Whether the run has stored, in a small buffer, how many elements it wrote. A compaction does. */
function statesItsLength(
  { memory, queue }: OpenCase,
  changed: Set<string>,
  written: number,
  slack: number,
): boolean {
  return [...changed].some((name) => {
    const { plan, storage } = memory.get(name);
    if (isFloat(plan.type.scalar) || componentsOf(plan) > LARGEST_COUNTER) return false;
    return [...storedContents(queue, storage, plan.type).load(0)].some(
      (count) => Math.abs(Number(count) - written) <= slack,
    );
  });
}

/** The kind of declared work that counts the whole of a buffer, and not just its written part. */
function workThatCounts(
  open: OpenCase,
  { plan }: Allocation,
  missing: number,
  checked: boolean,
): string | undefined {
  const all = [...open.usage.run.uses].reduce(
    (total, name) => total + bytesOf(open.memory.get(name).plan),
    0,
  );
  const [length, written] = [plan.length, plan.length - missing / layoutOf(plan.type).components];
  return Object.entries(open.job.work).find(([kind, work]) => {
    if (kind === 'bytes' && work === all) return true;
    if (!checked || work === 0) return false;
    if (kind === 'items' && work === length) return true;
    return work % length === 0 && work % written !== 0;
  })?.[0];
}

/** `covered` has the number of components that the checks read, for each changed buffer that they read. */
export function unwrittenOutputs(
  open: OpenCase,
  changed: Set<string>,
  covered: Map<string, number>,
): Warning[] {
  const outputs = [...open.usage.run.writes].filter((name) => open.start.isPoison(name));
  return outputs.flatMap((name) => {
    const allocation = open.memory.get(name);
    const count = componentsOf(allocation.plan);
    const { components } = layoutOf(allocation.plan.type);
    const missing = Math.min(poisonComponents(open, allocation), count - (covered.get(name) ?? 0));
    // A difference of neighbours has one element fewer than its input.
    if (missing <= components) return [];
    const kind = workThatCounts(open, allocation, missing, covered.has(name));
    if (
      !kind ||
      statesItsLength(
        open,
        changed,
        (count - missing) / components,
        4 / SCALARS[allocation.plan.type.scalar].bytes,
      )
    )
      return [];
    if (missing <= LARGEST_BORDER * count && hasPoisonAtBothEnds(open, allocation)) return [];
    return {
      code: 'unwritten',
      message: `the run never wrote ${missing} of the ${count} components of \`${name}\` and no check reads them, yet \`${kind}\` counts them`,
      remedy: `launch enough work-items and check all of \`${name}\`, or count only the work that is done`,
    };
  });
}
