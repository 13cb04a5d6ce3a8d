// The checked run of a case: its reference, one run, and the checks.

import { allSteps, effects } from '../../core/protocol/steps/index.js';
import type { Validation } from '../../core/stored/journal.js';
import { CaseFailure } from '../case-failure.js';
import type { CheckedRun } from '../findings.js';
import { dumpBuffers } from '../inspection/dump.js';
import { footprintOf } from '../inspection/footprint.js';
import { problemOf } from '../inspection/problem.js';
import type { OpenCase } from '../open-case.js';
import { checkedInputs, namesRead, performAfter, performReference, restoreInputs } from '../stages.js';
import { nanosecondsSince } from '../timing/stopwatch.js';
import { doubtsAbout, examine } from './examine.js';
import { requireChecksHold } from './failures.js';
import { countNonFinite } from './views.js';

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
  // A loop's later iterations read what its earlier ones wrote.
  for (let before = -1; reached.size > before; ) {
    before = reached.size;
    for (const { inputs, writes } of steps)
      if ([...inputs, ...writes].some((name) => reached.has(name)))
        for (const name of writes) reached.add(name);
  }
  return reached;
}

/** Drivers do not stop a kernel from writing a buffer with `access: read`. Other steps may write one. */
function requireInputsIntact({ job, memory }: OpenCase, changed: Set<string>): void {
  const filled = allSteps(job.run)
    .map(effects)
    .flatMap(({ launches, writes }) => (launches ? [] : writes));
  const name = [...changed].find((each) => memory.get(each).plan.access === 'read' && !filled.includes(each));
  if (!name) return;
  const hint =
    'if it is meant to, give the buffer `reset: true` in place of `access`, and check against its `old` contents';
  throw new CaseFailure({
    status: 'invalid',
    message: `a kernel changed \`${name}\`, which has \`access: read\`\n  hint: ${hint}`,
  });
}

/** Views may lie side by side, with no guard between them. */
function sparingOtherViews({ memory, usage, checksums }: OpenCase, run: () => void): void {
  const others = memory
    .all()
    .flatMap(({ plan }) => (plan.view && !usage.run.uses.has(plan.name) ? plan.name : []));
  const untouched = checksums.watch(others);
  run();
  const intact = untouched();
  const name = others.find((each) => !intact.includes(each));
  if (name)
    throw new CaseFailure({
      status: 'invalid',
      message: `a kernel wrote to \`${name}\`, which the run is not given`,
      tainted: true,
    });
}

/** Takes a case from its starting contents to where its checks can be made. `run` performs that stage. */
export function performChecked(open: OpenCase, run: () => void): CheckedRun {
  const { memory, start, checksums, usage } = open;
  start.measure(memory.all().map(({ plan }) => plan.name));
  performReference(open);
  const references = new Set(changedAmong(open, usage.reference.uses));
  sparingOtherViews(open, run);
  open.requireGuardsIntact();
  const changed = new Set(changedAmong(open, usage.run.uses));
  requireInputsIntact(open, changed);
  const left = [...new Set([...usage.run.writes, ...changed])].map((name) => ({
    name,
    hash: checksums.of(name).hash,
    nonFinite: countNonFinite(open, name),
  }));
  performAfter(open);
  const reached = reachedByAfter(open, changed);
  for (const name of changedAmong(open, usage.after.uses))
    if (reached.has(name) && !references.has(name)) changed.add(name);
  const buffers = left.map((each) => ({ ...each, changed: changed.has(each.name) }));
  restoreInputs(open);
  for (const name of checkedInputs(open)) changed.delete(name);
  return { changed, references, buffers };
}

/** Makes the case invalid if its result is wrong. */
export function validate(open: OpenCase): CheckedRun & { validation: Validation } {
  const { request, facts } = open;
  const checked = performChecked(open, () => {
    const began = performance.now();
    open.iterations.watch(() => open.perform('run'));
    facts.firstLaunch = nanosecondsSince(began);
    const turns = open.iterations.takeMedians();
    if (turns) facts.turns = turns;
  });
  const footprint = footprintOf(open);
  dumpBuffers(open, [...new Set([...namesRead(open), ...open.usage.run.writes])]);
  const examination = examine(open, checked.changed);
  const checks = examination.checks.map((result, place) => ({
    ...result,
    name: open.job.checks[place]?.name,
  }));
  requireChecksHold(checks);
  if (Object.keys(examination.shares).length > 0) facts.coverage = examination.shares;
  facts.problem = problemOf(open, checked);
  const { buffers } = checked;
  const doubts = request.bare || checks.length === 0 ? {} : doubtsAbout(open, examination, checked);
  return { ...checked, validation: { checks, footprint, buffers, leftovers: request.leftovers, ...doubts } };
}
