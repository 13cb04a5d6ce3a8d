// What a captured suite now does otherwise than its program, kernel by kernel.

import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/protocol/errors.js';
import type { Launch, ProgramPlan } from '../../core/protocol/steps/launch.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import { type LaunchOutline, type Origins, outlineOf } from '../capture/origins.js';

type Ratio = [numerator: number, denominator: number];

export interface Edit {
  id: string;
  program: ProgramPlan;
  /** Set where the work-group's size is another. It is empty where the driver is to choose. */
  local?: number[];
  /** Of each side of the launch, and of each argument's local memory. */
  global: Ratio[];
  localMemory: Ratio[];
}

/** A launch as the suite has it now, and as it had it. */
export interface Pair {
  id: string;
  now: Launch;
  was: LaunchOutline;
}

export function refuse(name: string, why: string): never {
  throw new InputError(`\`${name}\` cannot be injected: ${why}`);
}

function ratioOf(now: number, was: number): Ratio {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  return was === 0 || now === 0 ? [1, 1] : [now / divisor(now, was), was / divisor(now, was)];
}

export function pairsOf(
  benchmark: string,
  launches: Launch[],
  which: string,
  { benchmarks }: Origins,
): Pair[] {
  const { order = [], cases = {} } = benchmarks[benchmark] ?? {};
  const earlier = cases[which] ?? [];
  if (
    !isDeepStrictEqual(
      launches.map(({ kernel }) => kernel),
      earlier.map(({ kernel }) => kernel),
    )
  )
    refuse(benchmark, 'it launches other kernels than the program does');
  return launches.map((now, at) => ({ id: order[at] as string, now, was: earlier[at] as LaunchOutline }));
}

/** Nothing for a kernel that is as it was. The program's launches are many, so an edit must change them all alike. */
export function editsIn(pairs: Pair[], { kernels }: Origins): Edit[] {
  return groupBy(pairs, ({ id }) => id).flatMap((own) => {
    const [{ id, now: first }] = own;
    const label = kernels[id]?.label ?? id;
    const outlines = own.map(({ now, was }) => ({ now: outlineOf(now), was }));
    if (outlines.every(({ now, was }) => JSON.stringify(now) === JSON.stringify(was))) return [];
    if (outlines.some(({ now, was }) => now.given !== was.given || now.global.length !== was.global.length))
      refuse(label, 'the suite changes its arguments, its offset or its dimensions, which the program sets');
    const regrouped = outlines.some(({ now, was }) => `${now.local}` !== `${was.local}`);
    const [change, ...others] = outlines.map(({ now, was }) => ({
      program: now.program,
      local: regrouped ? (now.local ?? []) : undefined,
      global: now.global.map((size, side) => ratioOf(size, was.global[side] as number)),
      localMemory: now.localBytes.map((bytes, at) => ratioOf(bytes, was.localBytes[at] as number)),
    }));
    if (!change || others.some((other) => !isDeepStrictEqual(other, change)))
      return refuse(label, 'the suite changes its launches in different ways');
    return { ...change, id, program: first.program };
  });
}

/** The library's `Changes`. */
export function encodeChanges({ local, global, localMemory }: Edit): Uint8Array {
  const sides = [0, 1, 2];
  const words = [
    Number(local !== undefined),
    ...sides.map((side) => local?.[side] ?? 0),
    ...sides.flatMap((side) => global[side] ?? [1, 1]),
    ...localMemory.flat(),
  ];
  return new Uint8Array(BigUint64Array.from(words, BigInt).buffer);
}
