// After a round's samples: were the timed runs the same computation as the checked one?
//
// A checksum of what they left answers that for most cases. Where it does not, the checks are made again.

import { isFloat } from '../../protocol/element.js';
import { GROSS_EFFECT, PLAIN_EFFECT } from '../../stats/paired-effect.js';
import { summarize } from '../../stats/summary.js';
import type { CheckedBuffer, Leftovers } from '../../stored/journal.js';
import type { OpenCase } from '../open-case.js';
import { stopwatch } from '../timing/stopwatch.js';
import { describeFailures } from '../validation/examine.js';
import { namesRead, requireChecksHold } from '../validation/validate.js';
import { gainsDuring } from './gains.js';
import { nonFiniteIn } from './non-finite.js';
import { checkAsLeft, checkFromStart, nextRunHolds } from './recheck.js';
import { putBack, type State, stateOf, timeEffect, timesAgree } from './time-effect.js';

const CHANGES_RESULT = "changes the next run's result";

/** One run of fewer nanoseconds does not show that a buffer's data has no effect on the time. */
const SHORT_RUN = 1e5;

function namesOf(buffers: CheckedBuffer[]): string[] {
  return buffers.map(({ name }) => name);
}

export class Review {
  readonly #open: OpenCase;
  readonly #buffers: CheckedBuffer[];
  /** The buffers that get their starting contents before each timed run. */
  readonly #resets: string[];
  #timer: (() => number) | undefined;

  /** This sets `drifts` in `buffers`, for the rounds to come. */
  constructor(open: OpenCase, buffers: CheckedBuffer[], resets: string[]) {
    this.#open = open;
    this.#buffers = buffers;
    this.#resets = resets;
  }

  /** The buffers that no longer hold what the checked run left. */
  #differing(): CheckedBuffer[] {
    const { checksums } = this.#open;
    checksums.measure(namesOf(this.#buffers));
    return this.#buffers.filter(({ name, hash }) => checksums.of(name).hash !== hash);
  }

  /** One run, and its time. */
  #timeRun = (): number => {
    const open = this.#open;
    if (!this.#timer) {
      const { timer, run } = open.job;
      const sample = stopwatch(timer, {
        queue: open.queue,
        commands: open.timedCommands(),
        names: run.map(({ name }) => name),
        batch: 1,
      });
      this.#timer = () => sample()[timer] as number;
    }
    const time = this.#timer();
    open.checksums.forget(namesOf(this.#buffers));
    return time;
  };

  /** A kernel cannot use what a buffer starts with if that is poison, so such a buffer is blamed last. */
  #blame(names: string[], effect: string): Leftovers {
    const meaningful = names.filter((name) => !this.#open.start.isPoison(name));
    return { buffers: meaningful.length > 0 ? meaningful : names, effect };
  }

  /**
   * Runs once more, with `left` as they are and `outputs` to be written anew, and says whether that does what
   * the first run did. A counter or a histogram that is never cleared does: it gains the same each time.
   */
  #repeatsFirstRun(left: string[], outputs: string[]): boolean {
    const open = this.#open;
    const { checksums, memory, start } = open;
    const before = new Map(left.map((name) => [name, checksums.of(name).linear]));
    start.restore(outputs);
    this.#timeRun();
    open.requireGuardsIntact();
    const gainsTheSame = ({ name, delta }: CheckedBuffer): boolean =>
      !isFloat(memory.get(name).plan.type.scalar) &&
      before.has(name) &&
      (checksums.of(name).linear - (before.get(name) as number)) >>> 0 === delta;
    return this.#differing().every(gainsTheSame);
  }

  /** The same question for counters whose gain no checksum shows: narrow or wide integers, and floats that count exactly. */
  #gainsAsFirstRun(left: string[], outputs: string[]): boolean {
    const open = this.#open;
    const late = stateOf(open, left);
    if (!late) return false;
    try {
      open.start.restore([...left, ...outputs]);
      const first = gainsDuring(open, left, this.#timeRun);
      putBack(open, late);
      open.start.restore(outputs);
      const next = gainsDuring(open, left, this.#timeRun);
      const gainsTheSame = (name: string): unknown => first.get(name)?.equals(next.get(name) as Buffer);
      const differing = namesOf(this.#differing());
      return differing.length > 0 && differing.every(gainsTheSame);
    } finally {
      for (const snapshot of late.values()) snapshot.release();
    }
  }

  #nextRunIsRight(left: string[], changed: string[]): boolean {
    const outputs = changed.filter((name) => !left.includes(name));
    if (this.#repeatsFirstRun(left, outputs)) return true;
    this.#open.start.restore(outputs);
    return nextRunHolds(this.#open, left) || this.#gainsAsFirstRun(left, outputs);
  }

  /** Ends the case if the last timed run was wrong, unless what earlier runs left behind can be the cause. */
  #reviewLastRun(changed: string[], carried: string[]): Leftovers | undefined {
    const checks = checkAsLeft(this.#open, changed);
    if (!checks || !describeFailures(checks)) return undefined;
    this.#open.start.restore(this.#resets);
    if (carried.length > 0 && !nextRunHolds(this.#open, carried)) return this.#blame(carried, CHANGES_RESULT);
    requireChecksHold(checks, 'the first run was right, but a timed run was not:\n');
    return undefined;
  }

  /** Ends nothing: where a buffer carries data from run to run, any wrong result may be due to that. */
  #reviewNextRun(changed: string[], carried: string[], drifting: string[]): Leftovers | undefined {
    const open = this.#open;
    if (open.job.checks.length === 0) return undefined;
    const moving = carried.filter((name) => drifting.includes(name) && !open.start.isPoison(name));
    if (drifting.length > 0 && !this.#nextRunIsRight(carried, changed))
      return this.#blame(moving.length > 0 ? moving : carried, CHANGES_RESULT);
    // An output that is still right may only be the one that an earlier run left, so have it written anew.
    const outputs = new Set([...namesRead(open, false), ...open.usage.after.uses]);
    const left = carried.filter((name) => drifting.includes(name) || !outputs.has(name));
    if (left.length === 0 || left.length === carried.length || this.#nextRunIsRight(left, changed))
      return undefined;
    return this.#blame(left, CHANGES_RESULT);
  }

  /** Runs from the starting contents once more, and gives its time. Ends the case if its result is wrong. */
  #lateRun(changed: string[]): number {
    const open = this.#open;
    open.start.restore(changed);
    const time = this.#timeRun();
    if (this.#differing().length > 0 && open.job.checks.length > 0) {
      const checks = checkAsLeft(open, changed) ?? checkFromStart(open, changed);
      requireChecksHold(
        checks,
        'the first run was right, but a later one from the same starting contents was not:\n',
      );
    }
    return time;
  }

  #reviewTime(
    changed: string[],
    carried: string[],
    evolving: boolean,
    times: number[],
  ): Leftovers | undefined {
    const open = this.#open;
    let late: State | undefined = evolving ? stateOf(open, carried) : undefined;
    try {
      const time = this.#lateRun(changed);
      const { min, q1, q3 } = summarize(times);
      const alike = time >= q1 / PLAIN_EFFECT && time <= q3 * PLAIN_EFFECT;
      const single = open.job.batch === 1;
      if (single && alike && time > SHORT_RUN) return undefined;
      const timeRun = (): number => {
        open.start.restore(this.#resets);
        return this.#timeRun();
      };
      if (!evolving) {
        // Copying buffers is slow, so first see whether the difference was only noise.
        const tells = time > SHORT_RUN || carried.every((name) => open.start.isPoison(name));
        if (single && tells && timesAgree(open, carried, [time, min], timeRun)) return undefined;
        late = stateOf(open, carried);
      }
      const ratio = timeEffect(open, carried, late, timeRun);
      if (ratio === undefined) return undefined;
      const factor = Number(Math.max(ratio, 1 / ratio).toPrecision(2));
      return this.#blame(carried, `makes the next run ${factor} times ${ratio < 1 ? 'faster' : 'slower'}`);
    } finally {
      for (const snapshot of late?.values() ?? []) snapshot.release();
    }
  }

  /** `times` are the round's samples. Gives what must be put back before each run, if the case has to begin again. */
  run(times: number[]): Leftovers | undefined {
    const { request, start, memory } = this.#open;
    const differing = this.#differing();
    const unexpected = differing.some(({ drifts }) => !drifts);
    for (const buffer of differing) buffer.drifts = true;
    const drifting = namesOf(differing);
    const changed = namesOf(this.#buffers.filter(({ changed, drifts }) => changed || drifts));
    const carried = changed.filter((name) => !request.leftovers && !this.#resets.includes(name));

    const overflowing = differing.filter(
      ({ name, nonFinite }) => carried.includes(name) && nonFiniteIn(this.#open, name) > nonFinite,
    );
    if (overflowing.length > 0)
      return this.#blame(namesOf(overflowing), 'grows to infinity or NaN over the runs');
    if (changed.length === 0 || !(request.validate || request.last || unexpected)) return undefined;

    const evolving = drifting.length > 0 && carried.some((name) => !start.isPoison(name));
    // The runs of a batch see each other's leftovers whatever is put back before it.
    const batched = request.leftovers !== undefined && this.#open.job.batch > 1;
    let leftovers: Leftovers | undefined;
    if (drifting.length > 0 && !evolving && !batched) leftovers = this.#reviewLastRun(changed, carried);
    else if (request.validate || evolving) leftovers = this.#reviewNextRun(changed, carried, drifting);
    if (leftovers) return leftovers;

    const kept = carried.filter((name) => !this.#open.usage.run.replaces.has(name));
    const readable = kept.some((name) => memory.get(name).plan.access !== 'write');
    if (readable && (request.validate || evolving))
      return this.#reviewTime(changed, carried, evolving, times);
    if (!request.last && request.validate) return undefined;
    const slower = this.#lateRun(changed) > GROSS_EFFECT * summarize(times).q3;
    // Drivers do not stop a kernel from reading a buffer with `access: write`.
    return slower && !readable && kept.length > 0
      ? this.#reviewTime(changed, carried, evolving, times)
      : undefined;
  }
}
