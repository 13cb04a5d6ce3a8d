// Finds outputs that the run left partly as they were, unseen by the checks, while the declared work counts all of them.

import { Coverage } from '../../expression/checks/coverage.js';
import { PAGE, type PagedContents } from '../../expression/scope.js';
import { bytesOf, componentsOf, isFloat, layoutOf, SCALARS } from '../../protocol/element.js';
import { arrayOf, fieldsOf, fullName } from '../../protocol/struct.js';
import type { Warning } from '../../stored/results.js';
import type { Allocation } from '../memory/allocations.js';
import type { View } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { wouldHold } from './run-check.js';
import { plainView } from './views.js';

/** A border that is not the same on both sides may have up to this share of an output. */
const LARGEST_BORDER = 1 / 8;
/** Any one of up to this many integers may say how much of an output is in use. */
const LARGEST_COUNTER = 16;

/** What the run changed, and what the checks saw of that. */
export interface Seen {
  changed: Set<string>;
  /** The number of components that the checks read, for each changed buffer that they read. */
  covered: Map<string, number>;
  /** The most points that a check has. */
  points: number;
}

/** An output, or one field of it. */
interface Output {
  allocation: Allocation;
  field?: string;
  count: number;
  /** The number of its components that the checks read. Absent where they read none. */
  covered?: number;
  /** Whether a component still has its starting value. */
  untouched(index: number): boolean;
}

function componentAt(contents: PagedContents, index: number): number | bigint {
  const number = Math.floor(index / PAGE);
  return (contents.pages[number] ?? contents.load(number))[index % PAGE] as number | bigint;
}

/** A field that no check reads is left out, since many structs have one that is only padding. */
function outputsOf(open: OpenCase, name: string, { covered }: Seen): Output[] {
  const allocation = open.memory.get(name);
  const { plan } = allocation;
  const fields = plan.type.struct
    ? fieldsOf(plan.type.struct)
        .map(({ path }) => path)
        .filter((field) => covered.has(fullName({ name, field })))
    : [undefined];
  return fields.map((field) => {
    let views: PagedContents[] | undefined;
    const untouched = (index: number): boolean => {
      views ??= [false, true].map((old) => plainView(open)({ name, field, old }));
      const [now, before] = views as [PagedContents, PagedContents];
      return Object.is(componentAt(now, index), componentAt(before, index));
    };
    const count = componentsOf(arrayOf(plan, field));
    return { allocation, field, count, covered: covered.get(fullName({ name, field })), untouched };
  });
}

function poisonComponents({ checksums }: OpenCase, { plan }: Allocation): number {
  const { scalar } = plan.type;
  const { bytes } = SCALARS[scalar];
  // Of a double, only the upper word is counted.
  const found = checksums.of(plan.name).poisonWords * (scalar === 'double' ? 1 : 4 / bytes);
  return Math.max(0, Math.floor(found) - (layoutOf(plan.type).padding / bytes) * plan.length);
}

/** How many components are still poison, and unseen by the checks. */
function poisonIn(open: OpenCase, { allocation, field, count, covered = 0, untouched }: Output): number {
  const unseen = count - covered;
  if (!field) return Math.min(poisonComponents(open, allocation), unseen);
  let missing = 0;
  for (let index = 0; index < count && missing < unseen; index++) if (untouched(index)) missing++;
  return missing;
}

/**
 * Any value but poison may have been written again as it was, or be an input that needs no change. So such an output
 * counts as cut short only where its end is untouched, and the checks stop just where the changes do.
 */
function checksFollowChanges({ count, covered = 0, untouched }: Output): boolean {
  if (!untouched(count - 1)) return false;
  let changes = 0;
  for (let index = 0; index < count && changes <= covered; index++) if (!untouched(index)) changes++;
  return changes <= covered && changes > covered / 2;
}

/** Whether the checks read all of a buffer's starting contents, as those of a fold in place do. */
function isWholeInput(open: OpenCase, { allocation: { plan }, field, count }: Output): boolean {
  const [coverage, plain] = [new Coverage(count), plainView(open)];
  const view: View = (buffer) =>
    buffer.old && buffer.name === plan.name && buffer.field === field
      ? { ...plain(buffer), coverage }
      : plain(buffer);
  for (const check of open.job.checks)
    if (check.reads.some(({ name, old }) => old && name === plan.name)) wouldHold(open, check, view);
  return coverage.count() === count;
}

/** A stencil leaves as much untouched before its first value as after its last. A launch that is too short does not. */
function isBorder({ count, untouched }: Output, missing: number): boolean {
  if (!untouched(0) || !untouched(count - 1)) return false;
  if (missing <= LARGEST_BORDER * count) return true;
  let depth = 0;
  while (depth < count / 2 && untouched(depth) && untouched(count - 1 - depth)) depth++;
  return !untouched(depth) && !untouched(count - 1 - depth);
}

/** Whether another output says how many elements were written: as a counter, as counts of rows, or as the end of a scan. */
function statesItsLength(open: OpenCase, others: string[], written: number, slack: number): boolean {
  return others.some((name) => {
    const { plan } = open.memory.get(name);
    if (isFloat(plan.type.scalar)) return false;
    const [count, contents] = [componentsOf(plan), plainView(open)({ name, old: false })];
    const matches = (value: number): boolean => Math.abs(value - written) <= slack;
    let total = 0;
    for (let index = 0; index < count; index++) {
      const value = Number(componentAt(contents, index));
      // A scan that leaves out each element's own flag ends one short.
      if (index === count - 1 && count > LARGEST_COUNTER && matches(value + 1)) return true;
      if ((count <= LARGEST_COUNTER || index === count - 1) && matches(value)) return true;
      total += value;
    }
    return matches(total);
  });
}

/** The kind of declared work that counts the whole of a buffer, and not just its written part. */
function workThatCounts(
  open: OpenCase,
  output: Output,
  written: number,
  { points }: Seen,
): string | undefined {
  const { usage, memory, job } = open;
  const { name, length } = output.allocation.plan;
  const all = [...usage.run.uses].reduce((total, each) => total + bytesOf(memory.get(each).plan), 0);
  const checked = output.covered !== undefined;
  // A multiple of the length may be chance. It is for a triangle, which reaches the end, and for partial sums
  // with room to spare, which a check only adds up.
  const cutShort = (): boolean => checked && points > 1 && output.untouched(output.count - 1);
  return Object.entries(job.work).find(([kind, work]) => {
    if (kind === 'bytes' && work === all) return true;
    if (kind === 'items' && work === length) return checked || usage.after.uses.has(name);
    return work > 0 && work % length === 0 && work % written !== 0 && cutShort();
  })?.[0];
}

function warningFor(open: OpenCase, output: Output, seen: Seen): Warning | undefined {
  const { allocation, field, count, covered = 0 } = output;
  const { plan } = allocation;
  const poisoned = open.start.isPoison(plan.name);
  const missing = poisoned ? poisonIn(open, output) : count - covered;
  const components = count / plan.length;
  // A difference of neighbours has one element fewer than its input.
  if (missing <= components) return undefined;
  const written = (count - missing) / components;
  const kind = workThatCounts(open, output, written, seen);
  if (!kind || isBorder(output, missing)) return undefined;
  if (!poisoned && (!checksFollowChanges(output) || isWholeInput(open, output))) return undefined;
  const others = [...seen.changed].filter((name) => name !== plan.name);
  if (statesItsLength(open, others, written, 4 / SCALARS[arrayOf(plan, field).type.scalar].bytes))
    return undefined;
  const name = fullName({ name: plan.name, field });
  return {
    code: 'unwritten',
    message: `the run never ${poisoned ? 'wrote' : 'changed'} ${missing} of the ${count} components of \`${name}\` and no check reads them, yet \`${kind}\` counts them`,
    remedy: `launch enough work-items and check all of \`${name}\`, or count only the work that is done`,
  };
}

export function unwrittenOutputs(open: OpenCase, seen: Seen): Warning[] {
  return [...open.usage.run.writes]
    .flatMap((name) => outputsOf(open, name, seen))
    .filter(({ allocation, covered }) => covered !== undefined || open.start.isPoison(allocation.plan.name))
    .flatMap((output) => warningFor(open, output, seen) ?? []);
}
