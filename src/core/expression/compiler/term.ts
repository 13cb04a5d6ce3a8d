import { SuiteError } from '../../protocol/diagnostic.js';
import { type FloatName, SCALARS } from '../../protocol/element.js';
import type { Value } from '../../protocol/expression.js';
import type { PagedContents } from '../pages.js';
import type { Code, Steps } from './code.js';
import { ANY, type Range, SAFE, spanning, within } from './range.js';

export type Kind = 'int' | 'float' | 'bool' | 'word';

/** Bit flags for what must be known before a term can be evaluated. */
export const NEEDS = { device: 1, contents: 2, case: 4 } as const;

/** A value of fewer operations than this is cheaper to work out again than to keep. */
export const WORTH_KEEPING = 32;

/** What a term inherits from its operands. */
export interface Traits {
  needs: number;
  /** Roughly how many operations one evaluation takes. */
  cost: number;
  /** The longest chain of operations in it. */
  depth?: number;
  /** The least precise float buffer that it reads. */
  precision?: FloatName;
  /** Whether it does arithmetic on floats, which a kernel would round. */
  rounds?: boolean;
  /** Set where evaluating it is certain to throw. */
  fault?: SuiteError;
}

/** An integer as a constant plus multiples of loops' indices. */
export interface Linear {
  offset: number;
  factors: [Variable, number][];
}

export interface Source {
  name: string;
  /** In components. */
  count: number;
  contents(): PagedContents;
}

export type Fraction = [numerator: Term, denominator: Term];

/** A typed expression: a constant, or a way to emit the code that computes it. */
export interface Term extends Traits {
  kind: Kind;
  constant?: Value;
  range: Range;
  /** Whether generated code holds this integer as a BigInt. Otherwise it is a double, and exact. */
  big: boolean;
  emit(code: Code): string;
  /** Emits the low 32 bits, signed, where that is cheaper than computing the whole integer. */
  low?: (code: Code) => string;
  linear?: Linear;
  /** The exact value of a float that was computed from integers alone. */
  fraction?: Fraction;
  /** All the values that it can have, where it is an `if` between a few constants. */
  choices?: Value[];
  /** Set where it is just a component of a buffer's present contents. */
  source?: Source;
}

export function inherit(operands: readonly Traits[]): Traits {
  const traits: Traits = {
    needs: 0,
    cost: 1,
    depth: 1,
    precision: undefined,
    rounds: false,
    fault: undefined,
  };
  for (const { needs, cost, depth = 0, precision, rounds, fault } of operands) {
    traits.rounds ||= rounds;
    traits.needs |= needs;
    traits.cost += cost;
    traits.depth = Math.max(traits.depth ?? 0, depth + 1);
    traits.fault ??= fault;
    if (precision && (!traits.precision || SCALARS[precision].bytes < SCALARS[traits.precision].bytes)) {
      traits.precision = precision;
    }
  }
  return traits;
}

export function kindOf(value: Value): Kind {
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'number') return 'float';
  return typeof value === 'boolean' ? 'bool' : 'word';
}

export function constant(value: Value): Term {
  const range = typeof value === 'bigint' ? spanning(value) : ANY;
  const big = typeof value === 'bigint' && !within(range, SAFE);
  const emit = (code: Code): string => {
    if (typeof value === 'string') return code.refer(value);
    return Object.is(value, -0) ? '-0' : `${value}${big ? 'n' : ''}`;
  };
  return { kind: kindOf(value), constant: value, range, big, needs: 0, cost: 0, emit };
}

export function computed(kind: Kind, traits: Traits, emit: Term['emit'], range: Range = ANY): Term {
  const { needs, cost, depth, precision, rounds, fault } = traits;
  return {
    kind,
    needs,
    cost,
    depth,
    precision,
    rounds,
    fault,
    range,
    big: kind === 'int' && !within(range, SAFE),
    emit,
  };
}

/** A value that is not known yet: it has a type, but no code. */
export function unknown(kind: Kind, needs: number): Term {
  return computed(kind, { needs, cost: 0 }, () => {
    throw new Error('an unknown value was evaluated');
  });
}

/** The values that a term can have, where they are few and known. */
export function choicesOf({ constant: value, choices }: Term): Value[] | undefined {
  return value === undefined ? choices : [value];
}

/** A variable of the generated code, such as a loop's index. `name` is set when the loop is emitted. */
export interface Variable extends Term {
  name: string;
}

export function variable(kind: Kind, range: Range = ANY, traits: Traits = { needs: 0, cost: 0 }): Variable {
  const self: Variable = { ...computed(kind, traits, () => self.name, range), name: '' };
  return self;
}

/**
 * Constant folding: evaluates a term now if its operands are constants. An error is stored, not thrown, since
 * the term may be in a branch that is never taken.
 */
export function folded<V extends Value>(
  operands: Term[],
  exact: (...values: V[]) => Value,
  build: () => Term,
): Term {
  if (operands.some((operand) => operand.constant === undefined)) return build();
  try {
    return constant(exact(...operands.map((operand) => operand.constant as V)));
  } catch (error) {
    if (!(error instanceof SuiteError)) throw error;
    return { ...build(), fault: error };
  }
}

export function emit(code: Code, term: Term): string {
  return code.once(term, () => term.emit(code));
}

export function emitBig(code: Code, term: Term): string {
  if (term.constant !== undefined) return `(${term.constant}n)`;
  return term.big ? emit(code, term) : `BigInt(${emit(code, term)})`;
}

/** Emits a number as a double. Adding 0 turns an integer's -0 into 0. */
export function emitFloat(code: Code, term: Term): string {
  const value = emit(code, term);
  if (term.kind !== 'int') return value;
  return term.big ? `Number(${value})` : `(${value} + 0)`;
}

/** Emits an operand of an operation on floats. */
export function emitOperand(code: Code, term: Term, steps?: Steps): string {
  const value = emitFloat(code, term);
  return (term.kind === 'float' && code.perturbation?.operand(code, value, term.precision, steps)) || value;
}

export function emitLow(code: Code, term: Term): string {
  const { low } = term;
  if (typeof term.constant === 'bigint') return `(${BigInt.asIntN(32, term.constant)})`;
  if (low) return code.once(low, () => low(code));
  return term.big ? `Number(BigInt.asIntN(32, ${emit(code, term)}))` : `(${emit(code, term)} | 0)`;
}

/** Emits a term as the same JavaScript type as `target`, whose kind and range must include the term's. */
export function emitAs(code: Code, term: Term, target: Pick<Term, 'kind' | 'big'>): string {
  if (target.big) return emitBig(code, term);
  return target.kind === 'float' || term.big ? emitFloat(code, term) : emit(code, term);
}
