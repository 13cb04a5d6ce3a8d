// The untimed steps around a checked run.

import type { CheckPlan } from '../core/protocol/job.js';
import type { OpenCase } from './open-case.js';
import type { Part } from './validation/views.js';

export function namesRead({ job }: OpenCase, old?: boolean): string[] {
  const reads = job.checks
    .flatMap((check) => check.reads)
    .filter((read) => old === undefined || read.old === old);
  return [...new Set(reads.map(({ name }) => name))];
}

export function partsRead({ reads }: CheckPlan, old: boolean): Part[] {
  return reads
    .filter((read) => read.old === old)
    .flatMap(({ name, fields = [undefined] }) => fields.map((field) => ({ name, field })));
}

/** The buffers with `access: read` that checks read and steps use. Checks see their starting contents. */
export function checkedInputs(open: OpenCase): string[] {
  const { reference, run, after } = open.usage;
  return namesRead(open).filter(
    (name) =>
      open.memory.get(name).plan.access === 'read' &&
      [reference, run, after].some(({ uses }) => uses.has(name)),
  );
}

/** Keeps the starting contents of all that may have to be restored, or read as `old`. Call it before any run. */
export function rememberStart(open: OpenCase): void {
  const { reference, run, after } = open.usage;
  open.start.remember([
    ...reference.writes,
    ...run.writes,
    ...after.writes,
    ...checkedInputs(open),
    ...namesRead(open, true),
  ]);
}

/** Computes the expected values, and gives the buffers of `run` their starting contents back. */
export function performReference(open: OpenCase): void {
  const { reference, run } = open.usage;
  const written = [...reference.writes];
  open.start.restore(written.filter((name) => !run.uses.has(name) && open.dirty.has(name)));
  open.perform('reference');
  open.start.restore(written.filter((name) => run.uses.has(name)));
  open.hasReference = true;
}

/** Readies what `run` left for the checks. */
export function performAfter(open: OpenCase): void {
  if (open.job.after.length === 0) return;
  const { reference, run, after } = open.usage;
  const own = (name: string): boolean => !run.uses.has(name) && !reference.writes.has(name);
  open.start.restore([...after.writes].filter((name) => own(name) && open.dirty.has(name)));
  open.perform('after');
  open.requireGuardsIntact();
}

export function restoreInputs(open: OpenCase): void {
  open.start.restore(checkedInputs(open).filter((name) => open.dirty.has(name)));
}
