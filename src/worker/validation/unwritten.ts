// Finds outputs that are partly still poison, unseen by the checks, while the declared work counts all of them.

import { PAGE } from '../../expression/scope.js';
import { bytesOf, componentsOf, isFloat, layoutOf, SCALARS } from '../../protocol/element.js';
import { arrayOf, fieldsOf, fullName } from '../../protocol/struct.js';
import type { Warning } from '../../stored/results.js';
import { poisonOf } from '../fills/poison.js';
import type { Allocation } from '../memory/allocations.js';
import { fieldContents } from '../memory/derived.js';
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

/** An output, or one field of it, and the number of its components that the checks read. */
interface Output {
  allocation: Allocation;
  field?: string;
  /** Absent where the checks read none of it. */
  covered?: number;
}

/** A field that no check reads is left out, since many structs have one that is only padding. */
function outputsOf(allocation: Allocation, covered: Map<string, number>): Output[] {
  const { name, type } = allocation.plan;
  if (!type.struct) return [{ allocation, covered: covered.get(name) }];
  return fieldsOf(type.struct)
    .map(({ path: field }) => ({ allocation, field, covered: covered.get(fullName({ name, field })) }))
    .filter((output) => output.covered !== undefined);
}

/** Says whether the component at an index is poison. */
function poisonTest({ queue }: OpenCase, { allocation, field }: Output): (index: number) => boolean {
  const { plan, storage } = allocation;
  const contents = fieldContents(storedContents(queue, storage, plan.type), plan, field);
  const { type } = arrayOf(plan, field);
  const [poison] = pageOf(type.scalar, [poisonOf({ ...allocation, plan: { ...plan, type } })]);
  return (index) => {
    const number = Math.floor(index / PAGE);
    return Object.is((contents.pages[number] ?? contents.load(number))[index % PAGE], poison);
  };
}

/** How many of its `count` components are still poison, and unseen by the checks. */
function missingFrom(open: OpenCase, output: Output, count: number): number {
  const unseen = count - (output.covered ?? 0);
  if (!output.field) return Math.min(poisonComponents(open, output.allocation), unseen);
  const isPoison = poisonTest(open, output);
  let missing = 0;
  for (let index = 0; index < count && missing < unseen; index++) if (isPoison(index)) missing++;
  return missing;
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
  missingElements: number,
  checked: boolean,
): string | undefined {
  const all = [...open.usage.run.uses].reduce(
    (total, name) => total + bytesOf(open.memory.get(name).plan),
    0,
  );
  const [length, written] = [plan.length, plan.length - missingElements];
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
  return outputs
    .flatMap((name) => outputsOf(open.memory.get(name), covered))
    .flatMap((output) => {
      const { allocation, field } = output;
      const name = fullName({ name: allocation.plan.name, field });
      const array = arrayOf(allocation.plan, field);
      const count = componentsOf(array);
      const components = count / allocation.plan.length;
      const missing = missingFrom(open, output, count);
      // A difference of neighbours has one element fewer than its input.
      if (missing <= components) return [];
      const kind = workThatCounts(open, allocation, missing / components, covered.has(name));
      if (
        !kind ||
        statesItsLength(open, changed, (count - missing) / components, 4 / SCALARS[array.type.scalar].bytes)
      )
        return [];
      if (missing <= LARGEST_BORDER * count && [0, count - 1].every(poisonTest(open, output))) return [];
      return {
        code: 'unwritten',
        message: `the run never wrote ${missing} of the ${count} components of \`${name}\` and no check reads them, yet \`${kind}\` counts them`,
        remedy: `launch enough work-items and check all of \`${name}\`, or count only the work that is done`,
      };
    });
}
