// The checks again, for a run after the first.

import { bytesOf } from '../../protocol/element.js';
import type { CheckResult } from '../../stored/measurement.js';
import { snapshotOf } from '../memory/snapshot.js';
import type { OpenCase } from '../open-case.js';
import { runCheck } from '../validation/run-check.js';
import { namesRead, performAfter, performReference, restoreInputs } from '../validation/validate.js';
import { NotKept } from '../validation/views.js';

/** Of a buffer that a check reads as `old`, this much is kept for a later run. The check covers as much. */
const MOST_KEPT = 2 ** 26;

function fillAll(open: OpenCase): void {
  open.start.fill(open.memory.all().map(({ plan }) => plan.name));
}

function runChecks(open: OpenCase, share?: number): CheckResult[] {
  performAfter(open);
  restoreInputs(open);
  return open.job.checks.map((check) => runCheck(open, check, { share }).result);
}

/** Gives these buffers their starting contents, runs once, and checks. */
export function checkFromStart(open: OpenCase, changed: string[]): CheckResult[] {
  fillAll(open);
  open.start.restore(changed);
  if (!open.hasReference) performReference(open);
  open.hasReference = true;
  open.perform('run');
  return runChecks(open);
}

/**
 * Checks what the last run left, taking it to have begun from the starting contents. Nothing where the
 * expected values are missing, and computing them would need the buffers that the run has changed.
 */
export function checkAsLeft(open: OpenCase, changed: string[]): CheckResult[] | undefined {
  if (!open.hasReference && changed.some((name) => open.usage.reference.uses.has(name))) return undefined;
  fillAll(open);
  if (!open.hasReference) performReference(open);
  open.hasReference = true;
  return runChecks(open);
}

/** Runs once more from what these buffers now hold, and says whether the checks hold with `old` as it found them. */
export function nextRunHolds(open: OpenCase, left: string[]): boolean {
  const { usage, memory, start } = open;
  fillAll(open);
  // An input that was overwritten keeps its own starting contents, since those are what the run should have had.
  const state = left.filter((name) => memory.get(name).plan.access !== 'read');
  const whole = state.filter((name) => usage.reference.writes.has(name));
  const inPart = namesRead(open, true).filter((name) => state.includes(name) && !whole.includes(name));
  const found = new Map(
    [...whole, ...inPart].map((name) => [
      name,
      snapshotOf(name, open, whole.includes(name) ? Infinity : MOST_KEPT),
    ]),
  );
  const kept = Math.min(1, ...[...found].map(([name, { bytes }]) => bytes / bytesOf(memory.get(name).plan)));
  return start.replacedBy(found, () => {
    const moved = state.some((name) => usage.reference.uses.has(name));
    if (moved || !open.hasReference) performReference(open);
    open.hasReference = !moved;
    open.perform('run');
    try {
      return runChecks(open, kept < 1 ? kept / 2 : 1).every(({ failures }) => failures === 0);
    } catch (error) {
      if (error instanceof NotKept) return true;
      throw error;
    }
  });
}
