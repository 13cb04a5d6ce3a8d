// How far rounding can move the value of an expression. The expression is emitted a second time, with a small
// error of random sign on every operand. So errors cancel, grow and pass through functions as a kernel's do.

import { f16round } from '@petamoriken/float16';
import { type FloatName, SCALARS } from '../../protocol/element.js';
import { bfloat16round } from '../operations/small-floats.js';
import type { Code, Steps } from './code.js';

export const ROUNDING = { half: f16round, float: Math.fround, double: Number, bfloat16: bfloat16round };

/** The relative error allowed by default: about a hundred roundings of a float, ten of a 16-bit type. */
export const DEFAULT_RELATIVE: Record<FloatName, number> = {
  half: 1e-2,
  float: 1e-5,
  double: 1e-12,
  bfloat16: 4e-2,
};

/** An operand is off by this share of the default tolerance. For a float that is 5 ulp, as OpenCL's functions may be. */
const OPERAND_SHARE = 1 / 16;

function unitRoundoff(precision: FloatName): number {
  return 2 ** -SCALARS[precision].digits;
}

/** A sum as a plain loop computes it, which is the order with the largest errors. */
class SerialSum {
  readonly #precision: FloatName;
  readonly #round: (x: number) => number;
  #total = 0;
  /** The loop's own error so far, and the largest that it has been. It grows with each term where errors have one sign. */
  #error = 0;
  #worst = 0;
  /** The sums of the squares of the terms, and of the partial sums. The latter gives the spread over other orders. */
  #terms = 0;
  #partials = 0;

  /** A type loses most terms of a longer sum than this, so no right kernel keeps such a sum in it. */
  constructor(precision: FloatName, count: number) {
    const holds = (type: FloatName): boolean => count * unitRoundoff(type) <= 1 / 4;
    this.#precision = holds(precision) ? precision : holds('float') ? 'float' : 'double';
    this.#round = ROUNDING[this.#precision];
  }

  add(term: number): void {
    const next = this.#round(this.#total + term);
    this.#error += next - this.#total - term;
    this.#worst = Math.max(this.#worst, Math.abs(this.#error));
    this.#total = next;
    this.#terms += term * term;
    this.#partials += Math.max(next * next, this.#terms);
  }

  result(sign: number): number {
    const spread = unitRoundoff(this.#precision) * Math.sqrt(this.#partials);
    return this.#total - this.#error + sign * (this.#worst + spread);
  }
}

/** The errors for one comparison. Each method takes and gives generated code. */
export class Perturbation {
  /** Lines at the start of each trial, for the variables that last through it. */
  readonly head: string[] = [];
  /** The variable that numbers the trials of a point. */
  trial = '0';
  #parts = 0;
  readonly #variables = new Map<object, string>();
  readonly #precision: FloatName;
  readonly #ties: boolean;
  readonly #tight: boolean;
  #state = 1;

  /**
   * With `ties`, the comparison is of integers, and only a value that the type cannot hold is in doubt. With `tight`,
   * an operand is off by a single rounding.
   */
  constructor(precision: FloatName, { ties, tight = false }: { ties: boolean; tight?: boolean }) {
    this.#tight = tight;
    this.#precision = precision;
    this.#ties = ties;
  }

  /** Makes the signs of a point's trials independent of the points before it. */
  readonly restart = (): void => {
    this.#state = 0x2545f491;
  };

  /** Gives `body` signs of its own in each trial, so that it does not matter at which point it is worked out. */
  apart(code: Code, body: () => void): void {
    const part = ++this.#parts;
    const swap = (state: number): number => {
      const before = this.#state;
      this.#state = state;
      return before;
    };
    const seed = (trial: number): number => Math.imul(64 * part + trial, 0x9e3779b1);
    const before = code.declare(`${code.refer(swap)}(${code.refer(seed)}(${this.trial}))`);
    body();
    code.line(`${code.refer(swap)}(${before});`);
  }

  /** A variable that is undefined at the start of each trial. */
  variableFor(code: Code, key: object): string {
    const name = this.#variables.get(key) ?? code.declare('undefined', this.head);
    this.#variables.set(key, name);
    return name;
  }

  /** By Marsaglia's xorshift. */
  #sign(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >> 31) | 1;
  }

  /** A kernel computes in 16 bits only what comes from such buffers and goes into one. */
  #precisionFor(source: FloatName = 'float'): FloatName {
    return SCALARS[source].digits > SCALARS[this.#precision].digits && source !== 'double'
      ? source
      : this.#precision;
  }

  /** `source` is the least precise buffer that the value comes from. */
  operand(code: Code, value: string, source: FloatName | undefined, steps?: Steps): string {
    const precision = this.#precisionFor(source);
    const [share, round] = [
      this.#tight ? unitRoundoff(precision) : OPERAND_SHARE * DEFAULT_RELATIVE[precision],
      ROUNDING[precision],
    ];
    const smallestNormal = 2 ** SCALARS[precision].minExponent;
    const sparesExact = steps ? steps === 'anywhere' : this.#ties;
    const perturb = (x: number): number =>
      x === 0 || (sparesExact && round(x) === x)
        ? x
        : x * (1 + this.#sign() * share * Math.max(1, smallestNormal / Math.abs(x)));
    return code.declare(`${code.refer(perturb)}(${value})`);
  }

  /** `loop` emits the loop, in which it passes each term to `add`. */
  sum(
    code: Code,
    count: string,
    source: FloatName | undefined,
    loop: (add: (term: string) => void) => void,
  ): string {
    const precision = this.#precisionFor(source);
    const total = code.declare(`${code.refer((terms: number) => new SerialSum(precision, terms))}(${count})`);
    loop((term) => code.line(`${total}.add(${this.operand(code, term, source)});`));
    return `${total}.result(${code.refer(() => this.#sign())}())`;
  }

  /** For a sum of `count` terms that was computed elsewhere. */
  total(code: Code, value: string, count: string): string {
    const unit = unitRoundoff(this.#precisionFor());
    return `${value} * (1 + ${code.refer(() => this.#sign())}() * ${unit} * Math.sqrt(${count}))`;
  }
}
