// The checked run of a case: its reference, one run, and the checks.

import { allSteps, effects } from '../../protocol/steps/index.js';
import type { CheckedBuffer, Validation } from '../../stored/journal.js';
import type { CheckResult } from '../../stored/measurement.js';
import { CaseFailure } from '../case-failure.js';
import { nonFiniteIn } from '../later-runs/non-finite.js';
import { storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';
import { nanosecondsSince } from '../timing/stopwatch.js';
import { dump } from './dump.js';
import { describeFailures, examine } from './examine.js';
import { footprintOf } from './footprint.js';

export function namesRead({ job }: OpenCase, old?: boolean): string[] {
  const reads = job.checks
    .flatMap((check) => check.reads)
    .filter((read) => old === undefined || read.old === old);
  return [...new Set(reads.map(({ name }) => name))];
}

/** The buffers with `access: read` that checks read and steps use. Checks see their starting contents. */
function checkedInputs(open: OpenCase): string[] {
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
}

/** Readies what `run` left for the checks. */
export function performAfter(open: OpenCase): void {
  const { reference, run, after } = open.usage;
  const own = (name: string): boolean => !run.uses.has(name) && !reference.writes.has(name);
  open.start.restore([...after.writes].filter((name) => own(name) && open.dirty.has(name)));
  open.perform('after');
  open.requireGuardsIntact();
}

/** A kernel that overwrites its input must not pass by changing what is expected of it. */
export function restoreInputs(open: OpenCase): void {
  open.start.restore(checkedInputs(open).filter((name) => open.dirty.has(name)));
}

export function requireChecksHold(checks: CheckResult[], lead = ''): void {
  const message = describeFailures(checks);
  if (message) throw new CaseFailure({ status: 'invalid', message: lead + message, checks });
}

/** Those of these buffers whose contents are no longer their starting ones, whatever the steps declared. */
function changedAmong(open: OpenCase, names: Iterable<string>): string[] {
  const { checksums, start } = open;
  checksums.forget(names);
  checksums.measure(names);
  const changed = [...names].filter((name) => checksums.of(name).hash !== start.checksumOf(name).hash);
  for (const name of names) open.dirty[changed.includes(name) ? 'add' : 'delete'](name);
  return changed;
}

/** The buffers into which `after` may carry something of these. What else it writes does not depend on the run. */
function reachedByAfter({ job }: OpenCase, changed: Set<string>): Set<string> {
  const reached = new Set(changed);
  const steps = allSteps(job.after).map(effects);
  // A loop's later turns read what its earlier ones wrote.
  for (let before = -1; reached.size > before; ) {
    before = reached.size;
    for (const { inputs, writes } of steps)
      if ([...inputs, ...writes].some((name) => reached.has(name)))
        for (const name of writes) reached.add(name);
  }
  return reached;
}

/** Makes the case invalid if its result is wrong. */
export function validate(open: OpenCase): Validation {
  const { request, memory, start, checksums, usage, facts } = open;
  start.measure(memory.all().map(({ plan }) => plan.name));
  performReference(open);
  open.hasReference = true;
  const references = changedAmong(open, usage.reference.uses);

  const began = performance.now();
  open.turns.watch(() => open.perform('run'));
  facts.firstLaunch = nanosecondsSince(began);
  const turns = open.turns.takeMedians();
  if (turns) facts.turns = turns;
  open.requireGuardsIntact();
  const changed = new Set(changedAmong(open, usage.run.uses));
  const left = [...new Set([...usage.run.writes, ...changed])].map((name) => ({
    name,
    ...checksums.of(name),
    nonFinite: nonFiniteIn(open, name),
  }));
  if (open.job.after.length > 0) performAfter(open);
  const reached = reachedByAfter(open, changed);
  for (const name of changedAmong(open, usage.after.uses))
    if (reached.has(name) && !references.includes(name)) changed.add(name);
  const buffers = left.map(({ name, hash, nonFinite, linear }): CheckedBuffer => {
    const delta = (linear - start.checksumOf(name).linear) >>> 0;
    return { name, hash, nonFinite, delta, changed: changed.has(name) };
  });
  const footprint = footprintOf(open);
  restoreInputs(open);
  for (const name of checkedInputs(open)) changed.delete(name);

  for (const name of request.dump ? namesRead(open) : []) {
    const { plan, storage } = memory.get(name);
    dump(request.dump as string, plan, storedContents(open.queue, storage, plan.type));
  }
  const { checks: found, doubts, shares } = examine(open, changed, new Set(references));
  const checks = found.map((result, place) => ({ ...result, name: open.job.checks[place]?.name }));
  requireChecksHold(checks);
  if (Object.keys(shares).length > 0) facts.coverage = shares;
  return { checks, footprint, doubts, buffers, leftovers: request.leftovers };
}
