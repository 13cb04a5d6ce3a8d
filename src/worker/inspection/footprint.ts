// What a run touches, as far as it bears on trust in a bandwidth figure.

import { deflateRawSync } from 'node:zlib';
import { bytesOf, SCALARS, sizeOf } from '../../core/protocol/element.js';
import { type BufferPlan, onHost } from '../../core/protocol/job.js';
import { bytesTouched } from '../../core/protocol/steps/accesses.js';
import { allSteps, effects, type Step, usageOf } from '../../core/protocol/steps/index.js';
import type { Footprint } from '../../core/stored/journal.js';
import { type Storage, transfer } from '../memory/storage.js';
import type { OpenCase } from '../open-case.js';

/** A table or a few coefficients say nothing of bandwidth; an input counts from this share of the largest buffer. */
const SIGNIFICANT_SHARE = 1 / 8;
/** So many stretches of a buffer are looked at, spread over it. Less than the smallest shows no pattern. */
const WINDOWS = { count: 3, bytes: 2 ** 14, smallest: 64 };
/** Random floats shrink to nine tenths, and random bytes held in words to a third. Constants and ramps shrink far below this. */
const PATTERNED = 1 / 10;
/** What even a constant deflates to. */
const DEFLATE_OVERHEAD = 16;

/** Each component less the one before it, which turns a ramp into a constant. */
function differences(bytes: Uint8Array, size: number): Uint8Array {
  const result = new Uint8Array(bytes.length);
  for (let at = size, borrow = 0; at < bytes.length; at++) {
    const difference = (bytes[at] as number) - (bytes[at - size] as number) - (at % size === 0 ? 0 : borrow);
    result[at] = difference;
    borrow = difference < 0 ? 1 : 0;
  }
  return result;
}

function followsPattern({ queue }: OpenCase, storage: Storage, { type }: BufferPlan): boolean {
  const window = new Uint8Array(Math.min(WINDOWS.bytes, storage.bytes));
  const spare = (storage.bytes - window.length) / sizeOf(type);
  const shrinks = (bytes: Uint8Array): boolean =>
    deflateRawSync(bytes).length < PATTERNED * bytes.length + DEFLATE_OVERHEAD;
  const count = spare > 0 ? WINDOWS.count : 1;
  const patterned = Array.from({ length: count }).filter((_, place) => {
    transfer(queue, storage, 'read', Math.floor((spare * (place + 0.5)) / count) * sizeOf(type), window);
    return shrinks(window) || shrinks(differences(window, SCALARS[type.scalar].bytes));
  });
  return window.length >= WINDOWS.smallest && patterned.length > count / 2;
}

/** Whether a buffer follows a pattern as the timed runs find it: as it starts if it has `reset`, and else as it is now. */
function isPatterned(open: OpenCase, plan: BufferPlan): boolean {
  const { start, memory, checksums, session } = open;
  const snapshot = plan.reset ? start.snapshotOf(plan.name) : undefined;
  const { hash } = snapshot ? start.checksumOf(plan.name) : checksums.of(plan.name);
  return (
    session.patterns.get(hash) ??
    session.patterns.set(hash, followsPattern(open, snapshot ?? memory.get(plan.name).storage, plan))
  );
}

/** Call it after a run. */
export function footprintOf(open: OpenCase): Footprint {
  const { job, memory, usage, start, session } = open;
  const plansOf = (steps: Step[]): BufferPlan[] =>
    [...usageOf(steps).uses].map((name) => memory.get(name).plan);
  const transfers = allSteps(job.run).filter(
    (step) => !effects(step).inner && plansOf([step]).some((plan) => onHost(plan.memory)),
  );

  const used = plansOf(job.run);
  const largest = Math.max(0, ...used.map(bytesOf));
  const isInput = ({ name, access }: BufferPlan): boolean =>
    usage.run.inputs.has(name) ||
    (!usage.run.replaces.has(name) && (access === 'read' || (access !== 'write' && !start.isPoison(name))));
  const inputs = job.work.bytes
    ? used.filter((plan) => isInput(plan) && bytesOf(plan) >= largest * SIGNIFICANT_SHARE)
    : [];

  return {
    // A run that also crosses the link is bound by that, not by a cache.
    workingSet: transfers.length > 0 ? 0 : bytesTouched(job.run, used),
    patterned: inputs.filter((plan) => isPatterned(open, plan)).map(({ name }) => name),
    narrowest: Math.min(8, ...used.map(({ type }) => SCALARS[type.scalar].bytes)),
    zeroCopy: plansOf(transfers).some(
      (plan) => plan.memory === 'shared' || (plan.memory === 'device' && session.facts.unifiedMemory),
    ),
  };
}
