// A suite as read: shapes are settled, and expressions and texts wait for a case.

import type { Expression, Functions, Value } from '../../core/protocol/expression.js';
import type { Stage } from '../../core/protocol/job.js';
import type { FillSpec } from './fills/index.js';
import type { Axis, LoopSpec, Named, Text } from './model-parts.js';
import type { StepSpec } from './steps/index.js';

export interface Requirement {
  condition: Expression;
  /** What a case that is skipped for it says. */
  reason?: Text;
}

export interface StructSpec extends Named {
  /** A member's type may end in the sizes of an array. */
  members: (Named & { type: Text })[];
  packed?: Expression;
  aligned?: Expression;
}

export interface BufferSpec extends Named {
  type: Text;
  view?: Expression;
  /** Of a view, its `at`. */
  first?: Expression;
  length?: Expression;
  shape?: Expression[];
  /** Empty for an image that has the sizes of its file. */
  image?: Expression[];
  normalized?: Expression;
  memory?: Text;
  access?: Text;
  fill: FillSpec;
  reset?: Expression;
  scratch?: Expression;
}

export interface CheckSpec {
  name?: string;
  condition: Expression;
  /** The names of its `let` values, which `condition` holds. */
  lets: Named[];
  loops: LoopSpec[];
  sample?: Expression;
  tolerance?: [part: string, Expression][];
}

export const RATE_UNITS = { bytes: 'B/s', flops: 'FLOP/s', ops: 'OP/s', items: 'items/s' } as const;

/** For a rate, `value` is the work of one run. */
export interface MetricSpec extends Named {
  rate: boolean;
  /** Set for those that `--energy` adds: the joules of a run, or the work in `value` for each joule. */
  energy?: 'joules' | 'work';
  value: Expression;
  unit?: Text;
  better?: Text;
}

export interface IterationsSpec {
  exact?: Expression;
  min?: Expression;
  max?: Expression;
  time?: Text;
  precision?: Text;
}

/** What a benchmark can declare to be so on purpose. */
export const EXPECTATIONS = [
  'cache',
  'launch-floor',
  'timer-resolution',
  'patterned',
  'zero-copy',
  'throttled',
  'spill',
  'compiler',
  'work',
  'race',
] as const;

/** The kinds of arithmetic that have a limit of their own. `suites/limits.yaml` has a benchmark of each name. */
export const ARITHMETIC = [
  'fp32',
  'fp64',
  'fp16',
  'int32',
  'int8-dot',
  'matrix-fp16',
  'matrix-bf16',
  'matrix-tf32',
  'matrix-fp8',
  'matrix-int8',
  'matrix-fp64',
] as const;

export interface Benchmark extends Named, Record<Stage, StepSpec[]> {
  suite: string;
  description?: string;
  suiteDescription?: string;
  group?: string;
  /** Set where some of its names could not be read. */
  incomplete: boolean;
  axes: Axis[];
  /** The values of some parameters, which mark the cases that the others are measured against. */
  baseline: [string, Value][];
  lets: (Named & { value: Expression })[];
  /** An expression carries those that it calls. */
  functions: Functions;
  where: Expression[];
  requires: Requirement[];
  structs: StructSpec[];
  buffers: BufferSpec[];
  checks: CheckSpec[];
  iterations: IterationsSpec;
  warmup?: Expression;
  batch?: Expression;
  weight?: Expression;
  timer?: Text;
  statistic?: Text;
  cache?: Text;
  timeout?: Text;
  arithmetic?: Text;
  /** In the order written. */
  metrics: MetricSpec[];
  expect: Text[];
}
