// The checks again, for a run after the first.

import { type Pass, resultOf } from '../../core/expression/checks/pass.js';
import type { CheckResult } from '../../core/stored/measurement.js';
import { snapshotOf } from '../memory/snapshot.js';
import type { OpenCase } from '../open-case.js';
import { namesRead, performAfter, performReference, restoreInputs } from '../stages.js';
import { runCheck, wouldHold } from '../validation/run-check.js';
import { type Alteration, altering, NotKept } from '../validation/views.js';

/** Limits on checking a run that continues from the last one: operations, and bytes kept of its inputs. */
const CONTINUING = { budget: 2 ** 25, bytes: 2 ** 26 };

/** A later round leaves out the fills that only checks need. */
export function fillAll(open: OpenCase): void {
  open.start.fill(open.memory.all().map(({ plan }) => plan.name));
}

/** Checks what the last run left in `outputs`, taking it to have begun from the starting contents. */
export function checkAsLeft(open: OpenCase, outputs: string[]): CheckResult[] {
  fillAll(open);
  if (!open.hasReference) performReference(open);
  performAfter(open);
  restoreInputs(open);
  const all = [...outputs, ...open.usage.after.writes];
  return open.job.checks.map((check) => resultOf(check, runCheck(open, check, { outputs: all }) as Pass));
}

const minusStart: Alteration = (page, { old }) => {
  const before = old();
  for (let at = 0; at < page.length; at++) (page[at] as number) -= before[at] as number;
};

/**
 * Runs once more, and says whether the checks hold with the present contents of `state` as `old`.
 * For the accumulators in `sums`, the checks see only what this run added.
 */
export function continuesRightly(open: OpenCase, state: string[], sums: string[]): boolean {
  const { usage, start, job } = open;
  fillAll(open);
  const whole = state.filter((name) => usage.reference.writes.has(name));
  const kept = state.filter((name) => [...whole, ...sums, ...namesRead(open, true)].includes(name));
  const found = kept.map(
    (name) => [name, snapshotOf(name, open, whole.includes(name) ? Infinity : CONTINUING.bytes)] as const,
  );
  return start.replacedBy(new Map(found), () => {
    const moved = state.some((name) => usage.reference.uses.has(name));
    if (moved || !open.hasReference) performReference(open);
    open.hasReference = !moved;
    open.timeRun();
    open.requireGuardsIntact();
    performAfter(open);
    restoreInputs(open);
    const view = altering(open, ({ name, old }) => !old && sums.includes(name), minusStart);
    const options = {
      outputs: [...usage.run.writes, ...usage.after.writes],
      allowances: true,
      budget: CONTINUING.budget,
    };
    try {
      return job.checks.every((check) => wouldHold(open, check, view, options));
    } catch (error) {
      if (error instanceof NotKept) return true;
      throw error;
    }
  });
}
