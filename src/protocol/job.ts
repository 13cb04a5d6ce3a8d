// A case bound to a device: plain data, with every size worked out and every loop of steps unrolled.

import type { CacheState, Timer } from '../stored/measurement.js';
import type { Location } from './diagnostic.js';
import type { ElementType } from './element.js';
import type { Check, Expression, Value } from './expression.js';

export type Memory = 'device' | 'shared' | 'host' | 'pinned';
export type Access = 'read-write' | 'read' | 'write';

export function onHost(memory: Memory): boolean {
  return memory === 'host' || memory === 'pinned';
}

export type Scalar = bigint | number;

/** An expression in `i`. `reads` names the buffers in it, and `indices` holds the enclosing loops' values. */
export interface Formula {
  kind: 'formula';
  expression: Expression;
  reads: string[];
  indices: [string, Value][];
}

export type Fill =
  | { kind: 'poison' }
  | { kind: 'random'; range?: [Scalar, Scalar] }
  | { kind: 'list'; values: Scalar[] }
  | { kind: 'file'; path: string; offset: number; hash: string }
  | Formula;

export interface BufferPlan {
  name: string;
  type: ElementType;
  /** In elements. */
  length: number;
  image?: { shape: number[]; normalized: boolean };
  memory: Memory;
  access: Access;
  fill: Fill;
  reset: boolean;
}

export interface ProgramPlan {
  /** Equal for programs that build alike. */
  key: string;
  source: string;
  options: string;
}

export interface SamplerPlan {
  normalized: boolean;
  addressing: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  filter: 'nearest' | 'linear';
}

export type Argument = { at: Location } & (
  | { kind: 'buffer'; name: string }
  | { kind: 'number'; value: Scalar }
  | { kind: 'typed'; type: ElementType; values: Scalar[] }
  | { kind: 'local'; bytes: number }
  | { kind: 'sampler'; sampler: SamplerPlan }
);

export interface Launch {
  kind: 'launch';
  program: ProgramPlan;
  kernel: string;
  /** Absent where the kernel's parameters take the values of their names. */
  args?: Argument[];
  /** The enclosing loops' values. */
  indices: [string, Value][];
  global: number[];
  local?: number[];
  offset?: number[];
}

export type Step = { at: Location; name?: string } & (
  | Launch
  | { kind: 'copy'; from: string; to: string; map: boolean }
  | { kind: 'fill'; buffer: string; with: Formula | { kind: 'list'; values: [Scalar] } }
  | { kind: 'allocate'; buffers: string[] }
);

export interface CheckPlan extends Check {
  reads: { name: string; old: boolean }[];
}

export const STAGES = ['setup', 'reference', 'run', 'after'] as const;
export type Stage = (typeof STAGES)[number];

export interface Job extends Record<Stage, Step[]> {
  seed: number;
  /** Parameters and `let` values. */
  constants: [string, Value][];
  /** All that the benchmark declares; only those in use are allocated. */
  buffers: BufferPlan[];
  checks: CheckPlan[];
  timer: Timer;
  batch: number;
  cache: CacheState;
  /** Absent for an adaptive warm-up. */
  warmup?: number;
}

/** The buffers that steps name. Those of a launch without `args` are known only after its build. */
export function buffersOf(steps: Step[]): Set<string> {
  return new Set(
    steps.flatMap((step) => {
      if (step.kind === 'launch')
        return step.args?.flatMap((arg) => (arg.kind === 'buffer' ? [arg.name] : [])) ?? [];
      if (step.kind === 'copy') return [step.from, step.to];
      if (step.kind === 'allocate') return step.buffers;
      return [step.buffer, ...(step.with.kind === 'formula' ? step.with.reads : [])];
    }),
  );
}

export function programsOf(job: Job): ProgramPlan[] {
  const launches = STAGES.flatMap((stage) => job[stage]).filter((step) => step.kind === 'launch');
  return [...new Map(launches.map(({ program }) => [program.key, program])).values()];
}
