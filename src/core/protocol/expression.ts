import type { Location } from './diagnostic.js';

/** Integers are `bigint`, floats are `number` and words are `string`. */
export type Value = bigint | number | boolean | string;

/** One component of a buffer or an argument. */
export type Scalar = bigint | number;

/** An expression as the suite spells it. */
export interface Expression {
  text: string;
  at: Location;
  /** In a check, the `let` values that it may use. Each of them may use those before it. */
  lets?: [name: string, value: Expression][];
  /** Those of the benchmark's functions that its text names. */
  functions?: [name: string, definition: Definition][];
}

export interface Definition {
  parameters: string[];
  body: Expression;
}

export type Functions = Map<string, Definition>;

export interface ValueRange {
  from: Expression;
  to: Expression;
  progression: 'step' | 'times' | 'divide';
  /** Absent for a step of 1. */
  by?: Expression;
}

/** The values of a loop's index: 0 below a count, a list, or a range. */
export type Sequence = { count: Expression } | { values: Expression[] } | ValueRange;

export interface Loop {
  name: string;
  over: Sequence;
}

export interface Tolerance {
  abs?: number;
  rel?: number;
  ulp?: number;
  /** Bounds the 2-norm of the errors that meet no other part, as a share of that of all expected values. */
  norm?: number;
}

export interface Check {
  condition: Expression;
  loops: Loop[];
  sample?: number;
  tolerance?: Tolerance;
}

/** A value as `$name` gives it: plain digits, 1 or 0, or a float with its point. */
export function spell(value: Value): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value !== 'number') return String(value);
  if (Number.isNaN(value)) return 'NAN';
  if (!Number.isFinite(value)) return value > 0 ? 'INFINITY' : '-INFINITY';
  return (Object.is(value, -0) ? '-0' : String(value)).replace(/^(-?\d+)(e|$)/, '$1.0$2');
}
