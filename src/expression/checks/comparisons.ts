// Generates the comparisons of a check: applies tolerances, and adds up the errors.

import type { Tolerance } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import type { Watcher } from '../compiler/context.js';
import { emit, emitBig, emitFloat, type Term } from '../compiler/term.js';
import { DEFAULT_RELATIVE, emitWithin } from './tolerance.js';

/**
 * What a pass does with a value whose error exceeds the default relative tolerance. `stop` ends the pass.
 * `survey` accepts it for now, and works out a floor for each `==`: the tolerance at the mean of |expected|.
 * With a list of those floors, the value fails if its error also exceeds the floor of its `==`.
 */
export type OnMiss = 'stop' | 'survey' | number[];

export class Comparisons implements Watcher {
  /** In a survey: for each `==`, the code that gives its floor and the largest error that was accepted. */
  readonly sites: string[] = [];
  readonly squares: string;
  readonly maxError: string;
  readonly #tolerance: Tolerance | undefined;
  readonly #onMiss: OnMiss;
  #seen = 0;

  constructor(code: Code, tolerance: Tolerance | undefined, onMiss: OnMiss) {
    this.#tolerance = tolerance;
    this.#onMiss = onMiss;
    this.squares = code.tally();
    this.maxError = code.tally();
  }

  note(code: Code, actual: string, expected: string): void {
    code.line(`compared = true; actual = ${actual}; expected = ${expected};`);
  }

  equal(code: Code, left: Term, right: Term): string {
    const [a, e] = [emit(code, left), emit(code, right)];
    const floats = [left, right].filter(({ kind }) => kind === 'float').map((term) => emit(code, term));
    const noteNaN = floats.map((value) => `if (${value} !== ${value}) nan = true;`).join(' ');
    if (left.constant === undefined && !(left.needs | right.needs)) {
      code.line(noteNaN);
      return `${a} == ${e}`;
    }
    this.note(code, a, e);
    const same = code.declare('true');
    const { precision } = left;
    if (!precision || (this.#tolerance && Object.values(this.#tolerance).every((part) => part === 0))) {
      code.block(`if (${a} != ${e})`, () => {
        const error = emitError(code, left, right);
        code.line(`${same} = false; ${noteNaN} if (${error} < Infinity) { ${this.#tally(error)} }`);
      });
      return same;
    }
    const error = emitError(code, left, right);
    const size = code.declare(`Math.abs(${emitFloat(code, right)})`);
    const judge = this.#tolerance
      ? `if (!(${emitWithin(code, error, size, this.#tolerance, precision)})) ${same} = false;`
      : this.#judgeByDefault(code, same, error, size, DEFAULT_RELATIVE[precision]);
    code.line(`if (${error} < Infinity) { ${this.#tally(error)} ${judge} }`);
    code.line(`else { ${same} = ${a} == ${e}; ${noteNaN} }`);
    return same;
  }

  #tally(error: string): string {
    const { squares, maxError } = this;
    return `${squares} += ${error} * ${error}; if (${error} > ${maxError}) ${maxError} = ${error};`;
  }

  #judgeByDefault(code: Code, same: string, error: string, size: string, relative: number): string {
    const missed = `${error} > ${relative} * ${size}`;
    if (this.#onMiss === 'stop') return `if (${missed}) return undefined;`;
    if (this.#onMiss !== 'survey')
      return `if (${missed} && ${error} > ${this.#onMiss[this.#seen++]}) ${same} = false;`;
    const [total, count, worst] = [code.tally(), code.tally(), code.tally()];
    this.sites.push(`{ floor: ${total} / (${count} || 1), worst: ${worst} }`);
    code.line(`if (${size} < Infinity) { ${total} += ${relative} * ${size}; ${count}++; }`);
    return `if (${error} > ${worst} && ${missed}) ${worst} = ${error};`;
  }
}

function emitError(code: Code, left: Term, right: Term): string {
  const exact = left.kind === 'int' && right.kind === 'int' && (left.big || right.big);
  const difference = exact
    ? `Number(${emitBig(code, left)} - ${emitBig(code, right)})`
    : `${emitFloat(code, left)} - ${emitFloat(code, right)}`;
  return code.declare(`Math.abs(${difference})`);
}
