// A case bound to a device: plain data, with every size worked out and every loop of steps unrolled.

import type { CacheState, Timer } from '../stored/measurement.js';
import { fail, type Location } from './diagnostic.js';
import type { ElementArray, ElementType } from './element.js';
import type { Check, Value } from './expression.js';
import type { Fill } from './fills.js';
import { type Step, usageOf } from './steps/index.js';
import type { Launch, ProgramPlan } from './steps/launch.js';

export type Memory = 'device' | 'shared' | 'host' | 'pinned';
export type Access = 'read-write' | 'read' | 'write';

export function onHost(memory: Memory): boolean {
  return memory === 'host' || memory === 'pinned';
}

/** Where a buffer is part of another. */
export interface View {
  /** The buffer that has the memory, and the byte of it at which the view begins. */
  root: string;
  offset: number;
  /** Set where kernels get an image. To all else, a view is a plain buffer. */
  image?: BufferPlan['image'];
  at: Location;
}

export interface BufferPlan extends ElementArray {
  name: string;
  view?: View;
  image?: { shape: number[]; normalized: boolean };
  /** Set where a plain buffer has rows: one to three sizes, width first. */
  shape?: number[];
  memory: Memory;
  access: Access;
  fill: Fill;
  reset: boolean;
  /** Set where it holds only working data, which needs no check. */
  scratch?: boolean;
  /** Set after the build, where no kernel takes it as `constant`, whose limit would leave no room for a margin. */
  global?: boolean;
}

/** In elements, width first. A buffer with no rows has one size, its length. */
export function shapeOf({ image, shape, length }: Pick<BufferPlan, 'image' | 'shape' | 'length'>): number[] {
  return image?.shape ?? shape ?? [length];
}

export interface CheckPlan extends Check {
  name?: string;
  /** `fields` are those that it reads of a buffer of structs. */
  reads: { name: string; old: boolean; fields?: string[] }[];
}

export const STAGES = ['setup', 'reference', 'run', 'after'] as const;
export type Stage = (typeof STAGES)[number];

export interface Job extends Record<Stage, Step[]> {
  /** Parameters and `let` values. */
  constants: [string, Value][];
  /** Those that the kernels of `run` take by name, where `run` comes from another suite than the rest. */
  runConstants?: [string, Value][];
  /** The benchmark's structs, where it has any. */
  structs?: ElementType[];
  /** All that the benchmark declares; only those in use are allocated. */
  buffers: BufferPlan[];
  checks: CheckPlan[];
  timer: Timer;
  batch: number;
  cache: CacheState;
  /** A count of runs, or nanoseconds. Absent for an adaptive warm-up. */
  warmup?: { runs: number } | { time: number };
  /** What the suite declares of one run: `bytes`, `flops`, `ops` or `items`. */
  work: Record<string, number>;
  /** Set where a metric needs the energy of a run. */
  energy?: boolean;
}

/** Those of all stages. */
export function launchesOf(job: Job): Launch[] {
  return usageOf(...STAGES.map((stage) => job[stage])).launches;
}

export function programsOf(job: Job): ProgramPlan[] {
  return [...new Map(launchesOf(job).map(({ program }) => [program.key, program])).values()];
}

/**
 * Refuses a check that cannot see what `run` did, since it would call any kernel right. The planner asks
 * where it knows every launch's buffers, and the worker asks again after the build.
 */
export function refuseBlindCheck({ reads, condition }: CheckPlan, job: Pick<Job, 'run' | 'after'>): void {
  const { uses, open } = usageOf(job.run, job.after);
  if (open || reads.some(({ name }) => uses.has(name))) return;
  fail(
    condition.at,
    'this check reads no buffer that `run` uses',
    `\`run\` uses ${[...uses].map((name) => `\`${name}\``).join(', ') || 'none'}`,
  );
}

/** Enough for a pipeline, without storing a loop that builds a program at each iteration. */
const KERNELS_RECORDED = 16;

function itemsOf({ global }: Launch): number {
  return global.reduce((a, b) => a * b);
}

export function kernelKey({ kernel, program }: Launch): string {
  return `${kernel} ${program.key}`;
}

/** The largest launch of each kernel of `run`, in the order of the fact `kernels`. */
export function mainLaunches(job: Job): Launch[] {
  const largest = new Map<string, Launch>();
  for (const launch of usageOf(job.run).launches) {
    const key = kernelKey(launch);
    if (itemsOf(launch) >= itemsOf(largest.get(key) ?? launch)) largest.set(key, launch);
  }
  return [...largest.values()].slice(0, KERNELS_RECORDED);
}
