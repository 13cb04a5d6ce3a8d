// After a round's samples: were the timed runs the same computation as the checked one?
//
// Timed runs follow each other, so each finds what the last one left. One more run from what is left must be right, and
// take as long as one from the starting contents; or else the case begins again, with those put back before each run.

import { bytesOf } from '../../core/protocol/element.js';
import type { CheckedBuffer, Leftovers } from '../../core/stored/journal.js';
import type { CheckResult } from '../../core/stored/measurement.js';
import type { OpenCase } from '../open-case.js';
import { namesRead, performReference } from '../stages.js';
import { nanosecondsSince } from '../timing/stopwatch.js';
import { allHold, requireChecksHold } from '../validation/failures.js';
import { countNonFinite, firstPage, onlyValue } from '../validation/views.js';
import { checkAsLeft, continuesRightly, fillAll } from './recheck.js';
import { effectOfLeftovers, timesOver } from './time-effect.js';

/** Leftovers excuse a wrong run only if half of this many runs go wrong with them, and none does without. */
const EXCUSE_RUNS = 6;
/** A race shows in few runs. Where outputs have at most these bytes, each sample is repeated and checked, for these nanoseconds. */
const REPEATS = { bytes: 2 ** 16, time: 10e6 };

interface Review {
  open: OpenCase;
  /** As the checked run left them. */
  buffers: CheckedBuffer[];
  changed: string[];
  /** The changed buffers that are not reset before each run. */
  carried: string[];
}

/** Those of these buffers that no longer hold what the checked run left. */
function differing({ open: { checksums }, buffers }: Pick<Review, 'open' | 'buffers'>): CheckedBuffer[] {
  checksums.measure(buffers.map(({ name }) => name));
  return buffers.filter(({ name, hash }) => checksums.of(name).hash !== hash);
}

function isChecked(open: OpenCase, name: string): boolean {
  return namesRead(open, false).includes(name) || open.usage.after.uses.has(name);
}

/** The checks on the last run, as if it were the first. There is none to make where it left the same result. */
function checkLastRun(review: Review): CheckResult[] {
  const { open, changed } = review;
  return differing(review).some(({ name }) => isChecked(open, name)) ? checkAsLeft(open, changed) : [];
}

/** Runs from the starting contents, and gives the time. Ends the case if the result is wrong. */
function freshRun(review: Review): number {
  const { open, changed } = review;
  open.start.restore(changed);
  // Such a reference cannot be computed once the run has changed its inputs.
  if (!open.hasReference && changed.some((name) => open.usage.reference.uses.has(name))) {
    fillAll(open);
    performReference(open);
  }
  const time = open.timeRun();
  requireChecksHold(
    checkLastRun(review),
    'the first run was right, but a later one from the same starting contents was not:\n',
  );
  return time;
}

/** A kernel cannot use what a buffer starts with if that is poison, so such a buffer is blamed last. */
function blame({ start }: OpenCase, names: string[], effect: string): Leftovers {
  const meaningful = names.filter((name) => !start.isPoison(name));
  return { buffers: meaningful.length > 0 ? meaningful : names, effect };
}

function reviewResults(review: Review, drifting: string[]): Leftovers | undefined {
  const { open, changed, carried } = review;
  const { start, usage } = open;
  // A result that is still right may only be the one that an earlier run left, so results are written anew.
  const state = carried.filter(
    (name) => !isChecked(open, name) || (drifting.includes(name) && !start.isPoison(name)),
  );
  const results = changed.filter((name) => !state.includes(name));
  const inPlace = state.some(
    (name) => namesRead(open, true).includes(name) || usage.reference.uses.has(name),
  );
  const sums = state.filter(
    (name) => !inPlace && isChecked(open, name) && onlyValue(firstPage(open, { name }, true)) === 0,
  );
  // What the last timed run found is gone, so an update in place is judged by the next run alone.
  const unknowable =
    inPlace || (!open.hasReference && changed.some((name) => usage.reference.uses.has(name)));
  let seen = unknowable ? [] : checkLastRun(review);
  const nextRun = (): 'goes on' | 'repeats' | 'wrong' => {
    start.restore(results);
    if (!inPlace && sums.length === 0 && !unknowable) open.timeRun();
    else if (continuesRightly(open, state, sums)) return 'goes on';
    if (inPlace) return 'wrong';
    open.requireGuardsIntact();
    const checks = checkLastRun(review);
    if (allHold(seen)) seen = checks;
    return allHold(checks) ? 'repeats' : 'wrong';
  };
  const next = state.length > 0 ? nextRun() : 'repeats';
  if (next === 'goes on' || (next === 'repeats' && allHold(seen))) return undefined;

  const wrong = Array.from({ length: state.length > 0 ? EXCUSE_RUNS : 0 }, nextRun).filter(
    (run) => run === 'wrong',
  );
  if (2 * wrong.length < EXCUSE_RUNS)
    requireChecksHold(seen, 'the first run was right, but a later one was not:\n');
  for (let run = 0; run < EXCUSE_RUNS; run++) freshRun(review);
  const moving = state.filter((name) => drifting.includes(name));
  return blame(open, moving.length > 0 ? moving : state, "changes the next run's result");
}

/**
 * `resets` are the buffers that get their starting contents before each timed run, and `times` the round's samples. Gives
 * what must be put back too, if the case has to begin again. This sets `drifts` in `buffers`, for the rounds to come.
 */
export function reviewLaterRuns(
  open: OpenCase,
  buffers: CheckedBuffer[],
  resets: string[],
  times: number[],
): Leftovers | undefined {
  const { request, start, memory, job, usage } = open;
  const moved = differing({ open, buffers });
  const unexpected = moved.some(({ drifts }) => !drifts);
  for (const buffer of moved) buffer.drifts = true;
  const changed = buffers.filter((each) => each.changed || each.drifts).map(({ name }) => name);
  const carried = changed.filter((name) => !request.leftovers && !resets.includes(name));
  const review = { open, buffers, changed, carried };

  const grown = moved.filter(
    ({ name, nonFinite }) => carried.includes(name) && countNonFinite(open, name) > nonFinite,
  );
  if (grown.length > 0)
    return blame(
      open,
      grown.map(({ name }) => name),
      'grows to infinity or NaN over the runs',
    );
  if (changed.length === 0 || !(request.validate || request.last || unexpected)) return undefined;

  // The runs of a batch see each other's leftovers whatever is put back before it.
  const judged =
    job.checks.length > 0 && !(request.leftovers && job.batch > 1) && (request.validate || moved.length > 0);
  const leftovers = judged
    ? reviewResults(
        review,
        moved.map(({ name }) => name),
      )
    : undefined;
  if (leftovers) return leftovers;

  const kept = carried.filter((name) => !usage.run.replaces.has(name));
  const drifts = moved.length > 0 && carried.some((name) => !start.isPoison(name));
  const readable = kept.some((name) => memory.get(name).plan.access !== 'write');
  if (kept.length > 0 && (readable ? request.validate || drifts : request.last)) {
    const ratio = effectOfLeftovers(open, { carried, resets, drifts }, times, () => freshRun(review));
    if (ratio) return blame(open, carried, `makes the next run ${timesOver(ratio)}`);
  } else if (request.last || !request.validate) freshRun(review);

  const small = changed.every((name) => bytesOf(memory.get(name).plan) <= REPEATS.bytes);
  const [began, runTime] = [performance.now(), Math.min(...times)];
  for (let run = 1; small && run < times.length && nanosecondsSince(began) + runTime < REPEATS.time; run++)
    freshRun(review);
  return undefined;
}
