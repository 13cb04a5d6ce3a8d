// Finds the inputs that a check takes its expected values from, although the run changed them.

import { equationsOf, presentPathsIn } from '../../expression/checks/claims.js';
import { type Node, parse } from '../../expression/syntax/parse.js';
import type { CheckPlan } from '../../protocol/job.js';
import { fieldAt } from '../../protocol/struct.js';
import type { OpenCase } from '../open-case.js';
import { plainView, startingConstant } from './views.js';

/** A buffer, or one field of a buffer of structs. */
interface Source {
  name: string;
  field?: string;
}

type Sides = Record<'actual' | 'expected', Source[]>;

/** The changed sources on each side of a check's equations. The actual side is the left, unless a formula there gives a new output. */
function sidesOf({ start, memory }: OpenCase, { condition }: CheckPlan, changed: Set<string>): Sides[] {
  const isNew = (name: string): boolean => changed.has(name) && start.isPoison(name);
  const isBare = (node: Node): boolean =>
    node.type === 'index' ? isBare(node.object) : node.type === 'name' && isNew(node.name);
  const sourcesIn = (node: Node): Source[] =>
    presentPathsIn(node).flatMap((path) => {
      const [name = '', ...members] = path.split('.');
      return changed.has(name)
        ? { name, field: fieldAt(memory.get(name).plan.type, members.join('.'))?.path }
        : [];
    });
  return equationsOf(parse(condition)).map(({ left, right }) => {
    const swapped = isBare(right) && left.type !== 'index' && left.type !== 'name';
    const [actual, expected] = (swapped ? [right, left] : [left, right]).map(sourcesIn);
    return { actual, expected } as Sides;
  });
}

/** One that starts as poison or as zeros is an output, and never was an input. */
function wasInput(open: OpenCase, changed: Set<string>, { name, field }: Source): boolean {
  if (open.usage.reference.writes.has(name)) return true;
  if (open.start.isPoison(name)) return false;
  const constant = startingConstant({ open, changed }, name, field);
  if (constant === undefined || !field) return constant !== 0;
  const { fill } = open.memory.get(name).plan;
  const filled =
    fill.kind === 'fields'
      ? fill.fields.some(([path, { kind }]) => path === field && kind !== 'poison')
      : fill.kind !== 'poison';
  return filled && constant !== 0;
}

/** A checksum tells only that some field has changed. Which ones is judged by their first pages. */
function hasChanged(open: OpenCase, source: Source): boolean {
  if (!source.field) return true;
  const firstPage = (old: boolean): ArrayLike<number | bigint> => plainView(open)({ ...source, old }).load(0);
  const [before, now] = [firstPage(true), firstPage(false)];
  for (let at = 0; at < now.length; at++) if (!Object.is(before[at], now[at])) return true;
  return false;
}

export function overwrittenInputs(open: OpenCase, check: CheckPlan, changed: Set<string>): Source[] {
  // What stands on an actual side is checked in its own right, and so may serve as an expected value.
  const pinned = open.job.checks
    .flatMap((each) => sidesOf(open, each, changed))
    .flatMap(({ actual }) => actual);
  const isPinned = ({ name, field }: Source): boolean =>
    pinned.some((other) => other.name === name && (!other.field || !field || other.field === field));
  const isRead = ({ name }: Source): boolean => check.reads.some((read) => read.name === name && !read.old);
  return sidesOf(open, check, changed)
    .filter(({ actual }) => actual.some(isRead))
    .flatMap(({ expected }) => expected)
    .filter(
      (each) => isRead(each) && !isPinned(each) && wasInput(open, changed, each) && hasChanged(open, each),
    );
}
